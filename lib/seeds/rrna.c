#include "lib/seeds/rrna.h"

#include "lib/math/cpu.h"

/* The primer 515F, which binds in bacteria and archaea, and where it lies in the gene. */
static const char RRNA_PRIMER[] = "GTGNCAGCNGCCGCGGTAA";
enum { PRIMER_BASES = sizeof RRNA_PRIMER - 1, BASES_BEFORE_PRIMER = 480 };

/* The starts of the primer in a block, on one strand. */
ALWAYS_INLINE uint64_t primer_starts(const BaseBlock *pair, bool reversed) {
    uint64_t differs = 0;
#pragma GCC unroll 32
    for (unsigned i = 0; i < PRIMER_BASES; i++) {
        const char letter = RRNA_PRIMER[reversed ? PRIMER_BASES - 1 - i : i];
        const uint64_t bits = base_bits(letter) ^ (reversed ? 2 : 0);
        const BaseBlock there = bases_at(pair, i);
        differs |= letter == 'N' ? 0 : (there.strong ^ -(bits & 1)) | (there.keto ^ -(bits >> 1));
    }
    return ~differs;
}

VECTORISED(find_primer, (const BaseBlock *blocks, uint64_t first, uint64_t end, uint64_t *gene),
           (blocks, first, end, gene)) {
    enum { STRIDE = 16 }; /* blocks that are searched at once */
    for (uint64_t b = first; b + STRIDE <= end; b += STRIDE) {
        uint64_t any = 0;
#pragma GCC unroll 1
        for (size_t i = 0; i < STRIDE; i++)
            any |= primer_starts(blocks + b + i, false) | primer_starts(blocks + b + i, true);
        for (uint64_t at = b; any; at++) {
            const uint64_t forward = primer_starts(blocks + at, false),
                           either = forward | primer_starts(blocks + at, true);
            if (either) {
                *gene = at * BLOCK_BASES - (forward ? BASES_BEFORE_PRIMER : RRNA_BASES - BASES_BEFORE_PRIMER);
                return;
            }
        }
    }
}

uint64_t find_rrna_gene(const Genomes *genomes, size_t genome) {
    uint64_t gene = 0;
    if (genomes_length(genomes, genome) > (size_t)2 * RRNA_BASES)
        find_primer(genomes->blocks, blocks_for(genomes->starts[genome] + RRNA_BASES),
                    (genomes->starts[genome + 1] - RRNA_BASES) / BLOCK_BASES, &gene);
    return gene;
}
