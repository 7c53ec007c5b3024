#include "lib/contigs/train/drift.h"

#include <string.h>

#include "lib/contigs/frames.h"
#include "lib/dna/bases.h"

/* At a distance of 1: the spread of the log odds of G or C, and of each codon on its own. */
#define GC_SPREAD 0.8F
#define CODON_SPREAD 0.6F
/* At a distance of 1: the shares of the codons, and of the bases outside genes, that are drawn anew. */
#define CODON_TURNOVER 0.6F
#define SPACER_TURNOVER 0.12F

enum { CODONS = 64, LOTS = 32 };

static unsigned is_g_or_c(unsigned code) {
    return code == 1 || code == 2;
}

/* Reads, or writes, the codon whose first base on the forward strand is at `codes`. */
static unsigned codon_at(const uint8_t *codes, bool reversed) {
    return reversed ? 63U - (codes[2] << 4 | codes[1] << 2 | codes[0])
                    : (unsigned)(codes[0] << 4 | codes[1] << 2 | codes[2]);
}

static void write_codon(char *bases, bool reversed, unsigned codon) {
    for (int i = 0; i < 3; i++, codon >>= 2)
        bases[reversed ? i : 2 - i] = (reversed ? "TGCA" : "ACGT")[codon & 3];
}

/* For each amino acid, LOTS codons in the new proportions: the stretch's own usage, tilted at random. */
static void tilt_usage(float *usage, float gc_tilt, float distance, Random *random, uint8_t lots[][LOTS]) {
    float totals[AMINO_ACIDS + 1] = {0};
    for (unsigned codon = 0; codon < CODONS; codon++) {
        float gc = (float)(is_g_or_c(codon >> 4) + is_g_or_c(codon & 3));
        usage[codon] *= expf(gc_tilt * gc + CODON_SPREAD * distance * sqrtf(12) * (random_unit(random) - 0.5F));
        totals[amino_acid(codon)] += usage[codon];
    }
    float running[AMINO_ACIDS + 1] = {0};
    for (unsigned codon = 0; codon < CODONS; codon++) {
        int acid = amino_acid(codon);
        size_t first = (size_t)lrintf(LOTS * running[acid] / totals[acid]);
        running[acid] += usage[codon];
        memset(lots[acid] + first, (int)codon, (size_t)lrintf(LOTS * running[acid] / totals[acid]) - first);
    }
}

static void drift_genes(char *bases, const uint8_t *codes, const Gene *genes, size_t count, float gc_tilt,
                        float distance, Random *random) {
    float usage[CODONS];
    for (unsigned codon = 0; codon < CODONS; codon++)
        usage[codon] = 0.5F;
    for (size_t i = 0; i < count; i++)
        for (int at = genes[i].start; at < genes[i].end; at += 3)
            usage[codon_at(codes + at, genes[i].reversed)]++;
    uint8_t lots[AMINO_ACIDS + 1][LOTS];
    tilt_usage(usage, gc_tilt, distance, random, lots);
    uint32_t threshold = (uint32_t)(fminf(1, CODON_TURNOVER * distance) * 0x1p24F);
    for (size_t i = 0; i < count; i++)
        for (int at = genes[i].start; at < genes[i].end; at += 3) {
            uint64_t bits = random_next(random);
            unsigned codon = codon_at(codes + at, genes[i].reversed);
            unsigned choices[2] = {codon, lots[amino_acid(codon)][bits % LOTS]};
            write_codon(bases + at, genes[i].reversed, choices[bits >> 40 < threshold]);
        }
}

/* Each new base is that of a random place in the stretch, so the composition moves only by the tilt. */
static void drift_everywhere(char *bases, const uint8_t *codes, size_t length, float gc_tilt, float distance,
                             Random *random) {
    float acceptance[2] = {expf(-fmaxf(gc_tilt, 0)), expf(fminf(gc_tilt, 0))};
    for (size_t left = (size_t)(SPACER_TURNOVER * distance * (float)length); left > 0; left--) {
        unsigned code = codes[random_below(random, length)];
        if (random_unit(random) < acceptance[is_g_or_c(code)])
            bases[random_below(random, length)] = "ACGT"[code];
    }
}

void drift(char *bases, size_t length, float distance, Random *random) {
    uint8_t codes[MAX_FRAGMENT_BASES];
    Gene genes[MAX_OPEN_FRAMES];
    bases_encode(bases, length, codes);
    size_t count = frames_find_genes(codes, length, genes);
    float gc_tilt = GC_SPREAD * distance * random_normal(random);
    drift_everywhere(bases, codes, length, gc_tilt, distance, random);
    drift_genes(bases, codes, genes, count, gc_tilt, distance,
                random); /* writes every codon, undoing the above there */
}
