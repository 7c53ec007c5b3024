#include "lib/contigs/frames.h"

#include <stdio.h>
#include <string.h>

#include "lib/base/bytes.h"
#include "lib/math/cpu.h"

enum {
    TAA = 48,
    TAG = 50,
    TGA = 56,
    LONG_GENE_BASES = 300,
    BASES_PER_LENGTH_COUNT = 64, /* keeps the length columns in the range of the others */
    READ_THROUGH_PERCENT_GC = 45,
    PADDING = 64,
    STOPS_AT_A_TIME = 5,
    LANES = 32 /* the list of open frames is padded with empty ones to whole vectors */
};

static const char AMINO_ACID_LETTERS[] = "ACDEFGHIKLMNPQRSTVWY";

/* The standard code, for codons in the order AAA, AAC, ... TTT. */
enum { A, C, D, E, F, G, H, I, K, L, M, N, P, Q, R, S, T, V, W, Y, STOP };
static const uint8_t AMINO_ACID[64] = {K, N, K, N, T,    T, T,    T, R, S, R, S, I,    I, M, I, Q, H, Q, H, P, P,
                                       P, P, R, R, R,    R, L,    L, L, L, E, D, E,    D, A, A, A, A, G, G, G, G,
                                       V, V, V, V, STOP, Y, STOP, Y, S, S, S, S, STOP, C, W, C, L, F, L, F};

/* The stretches without a stop codon in all six frames, by their place on the forward strand. */
typedef struct {
    uint16_t start[MAX_OPEN_FRAMES + LANES], end[MAX_OPEN_FRAMES + LANES];
    bool is_gene[MAX_OPEN_FRAMES];
    size_t count, forward_count; /* those of the forward strand come first */
} OpenFrames;

typedef struct {
    size_t length;
    uint8_t strands[2][MAX_FRAGMENT_BASES + PADDING]; /* the codon at each position */
    OpenFrames standard, read_through;                /* the latter do not stop at TGA */
} Reading;

/* The codon that starts at each position of either strand. */
VECTORISED(spell_codons, (const uint8_t *codes, size_t count, uint8_t *restrict forward, uint8_t *restrict reverse),
           (codes, count, forward, reverse)) {
    for (size_t i = 0; i < count; i++)
        forward[i] = (uint8_t)(codes[i] * 16 + codes[i + 1] * 4 + codes[i + 2]);
    for (size_t i = 0; i < count; i++) {
        uint8_t codon = forward[count - 1 - i];
        reverse[i] = (uint8_t)(63 - ((codon & 3) << 4 | (codon & 12) | codon >> 4));
    }
}

/* Lists where the stop codons are. Positions are written a few at a time whether they exist or not, which spares the
 * CPU a branch that it could not predict. */
VECTORISED(list_stops, (const uint8_t *codons, size_t count, uint16_t *restrict stops, size_t *stop_count),
           (codons, count, stops, stop_count)) {
    uint8_t is_stop[MAX_FRAGMENT_BASES + 2 * PADDING];
    for (size_t i = 0; i < count; i++)
        is_stop[i] = (codons[i] == TAA) | (codons[i] == TAG) | (codons[i] == TGA);
    memset(is_stop + count, 0, PADDING);
    size_t found = 0;
    for (size_t word = 0; word < count; word += MASK_BYTES) {
        uint64_t bits = bytes_equal(is_stop + word, 1);
        uint16_t *out = stops + found;
        found += (size_t)__builtin_popcountll(bits);
        do
            for (int i = 0; i < STOPS_AT_A_TIME; i++, bits &= bits - 1)
                *out++ = (uint16_t)(word + (size_t)__builtin_ctzll(bits | 1ULL << 63));
        while (bits);
    }
    *stop_count = found;
}

/* Four bins for each doubling, weighted by length. `wanted` spares the caller a branch that could not be predicted. */
static void count_length(uint32_t *bins, int bases, bool wanted) {
    int doublings = __builtin_clz(MIN_OPEN_BASES) - __builtin_clz((unsigned)bases);
    int bin = 4 * doublings + (bases >> doublings) / (MIN_OPEN_BASES / 4) % 4;
    bins[bin < FRAME_LENGTH_BINS ? bin : FRAME_LENGTH_BINS - 1] += wanted * (uint32_t)(bases / BASES_PER_LENGTH_COUNT);
}

static void find_open_frames(Reading *reading, bool reversed) {
    uint8_t *codons = reading->strands[reversed];
    int length = (int)reading->length;
    /* A stop in every frame just past the end closes the frames that run off it. */
    memset(codons + length - 2, TAA, 3);
    uint16_t stops[MAX_FRAGMENT_BASES + PADDING];
    size_t stop_count = 0;
    list_stops(codons, (size_t)length + 1, stops, &stop_count);

    /* Every stretch is written, and kept only if it is long: a branch here could not be predicted. */
    OpenFrames *open = &reading->standard, *through = &reading->read_through;
    int open_since[3] = {0, 1, 2};
    int through_since[3] = {0, 1, 2};
    size_t found = open->forward_count = open->count;
    size_t found_through = through->forward_count = through->count;
    for (size_t i = 0; i < stop_count; i++) {
        int stop = stops[i];
        unsigned frame = (unsigned)stop % 3;
        open->start[found] = (uint16_t)open_since[frame];
        open->end[found] = (uint16_t)stop;
        found += stop - open_since[frame] >= MIN_OPEN_BASES;
        open_since[frame] = stop + 3;
        int ends_through = -(codons[stop] != TGA);
        int bases = (stop - through_since[frame]) & ends_through;
        through->start[found_through] = (uint16_t)through_since[frame];
        through->end[found_through] = (uint16_t)stop;
        found_through += bases >= MIN_OPEN_BASES;
        through_since[frame] += (bases + 3) & ends_through;
    }
    open->count = found;
    through->count = found_through;
}

/* An open frame is taken for a gene unless a longer one covers its middle. */
VECTORISED(mark_genes, (const OpenFrames *open, bool *restrict is_gene), (open, is_gene)) {
    const uint16_t *start = open->start, *end = open->end;
    size_t padded_count = (open->count + LANES - 1) / LANES * LANES;
    for (size_t i = 0; i < open->count; i++) {
        uint16_t bases = end[i] - start[i], covered = 0;
        uint16_t before_middle = (uint16_t)((start[i] + end[i]) / 2),
                 after_middle = (uint16_t)((start[i] + end[i] + 1) / 2);
        for (size_t other = 0; other < padded_count; other++)
            covered |= ((uint16_t)(end[other] - start[other]) > bases) & (start[other] < after_middle) &
                       (before_middle < end[other]);
        is_gene[i] = !covered;
    }
}

static void count_gene(const uint8_t *codons, int bases, uint32_t *restrict counts) {
    count_length(counts + GENE_LENGTH, bases, true);
    if (bases < LONG_GENE_BASES) {
        for (int i = 0; i < bases; i += 3)
            counts[SHORT_GENE_CODON + codons[i]]++;
        return;
    }
    size_t codon = codons[0];
    size_t acid = AMINO_ACID[codon];
#pragma GCC unroll 4
    for (int i = 3; i < bases; i += 3) {
        size_t next = codons[i];
        size_t next_acid = AMINO_ACID[next];
        counts[CODON_AND_NEXT_BASE + (codon << 2 | next >> 4)]++;
        counts[AMINO_ACID_PAIR + acid * AMINO_ACIDS + next_acid]++;
        codon = next;
        acid = next_acid;
    }
}

/* Gives the reverse strand's frames their places on the forward one, and marks the genes. */
static void choose_genes(OpenFrames *open, size_t length) {
    for (size_t i = open->forward_count; i < open->count; i++) {
        uint16_t start = open->start[i];
        open->start[i] = (uint16_t)(length - open->end[i]);
        open->end[i] = (uint16_t)(length - start);
    }
    memset(open->start + open->count, 0, LANES * sizeof *open->start);
    memset(open->end + open->count, 0, LANES * sizeof *open->end);
    mark_genes(open, open->is_gene);
}

static void scan(const uint8_t *codes, size_t length, Reading *reading) {
    reading->length = length;
    reading->standard.count = reading->read_through.count = 0;
    reading->standard.forward_count = reading->read_through.forward_count = 0;
    if (length < MIN_OPEN_BASES)
        return;
    spell_codons(codes, length - 2, reading->strands[0], reading->strands[1]);
    find_open_frames(reading, false);
    find_open_frames(reading, true);
    choose_genes(&reading->standard, length);
}

static const uint8_t *codons_of(const Reading *reading, const OpenFrames *open, size_t frame) {
    return frame < open->forward_count ? reading->strands[0] + open->start[frame]
                                       : reading->strands[1] + reading->length - open->end[frame];
}

VECTORISED(count_g_and_c, (const uint8_t *codes, size_t length, size_t *count), (codes, length, count)) {
    uint16_t sum = 0;
    for (size_t i = 0; i < length; i++)
        sum += (uint8_t)(codes[i] - 1) < 2;
    *count = sum;
}

/* Genes that read TGA as an amino acid are nearly all rich in A and T, and only there are the other two stops common
 * enough to mark the frames that are no genes. */
static size_t list_words(const uint8_t *codes, Reading *reading, bool varied_only, uint32_t *words) {
    size_t strong = 0, count = 0;
    count_g_and_c(codes, reading->length, &strong);
    OpenFrames *open = &reading->standard;
    if (100 * strong < READ_THROUGH_PERCENT_GC * reading->length)
        choose_genes(open = &reading->read_through, reading->length);
    for (size_t i = 0; i < open->count; i++)
        if (open->is_gene[i])
            count +=
                words_of_gene(codons_of(reading, open, i), open->end[i] - open->start[i], varied_only, words + count);
    return count;
}

void frames_count(const uint8_t *codes, size_t length, WordLookups *lookups, uint32_t *counts) {
    Reading reading;
    scan(codes, length, &reading);
    if (lookups->table.slots)
        lookups->count += list_words(codes, &reading, false, lookups->words + lookups->count);
    const OpenFrames *open = &reading.standard, *through = &reading.read_through;
    for (size_t i = 0; i < through->count; i++) {
        int bases = through->end[i] - through->start[i];
        count_length(counts + READ_THROUGH_LENGTH, bases, bases >= LONG_GENE_BASES);
    }
    for (size_t i = 0; i < open->count; i++) {
        int bases = open->end[i] - open->start[i];
        count_length(counts + OPEN_FRAME_LENGTH, bases, true);
        if (open->is_gene[i])
            count_gene(codons_of(&reading, open, i), bases, counts);
    }
}

size_t frames_find_words(const uint8_t *codes, size_t length, uint32_t *words) {
    Reading reading;
    scan(codes, length, &reading);
    return list_words(codes, &reading, true, words);
}

size_t frames_find_genes(const uint8_t *codes, size_t length, Gene genes[MAX_OPEN_FRAMES]) {
    Reading reading;
    scan(codes, length, &reading);
    const OpenFrames *open = &reading.standard;
    size_t count = 0;
    for (size_t i = 0; i < open->count; i++)
        if (open->is_gene[i])
            genes[count++] = (Gene){open->start[i], open->end[i], i >= open->forward_count};
    return count;
}

int amino_acid(unsigned codon) {
    return AMINO_ACID[codon];
}

void frames_column_name(size_t column, char *name, size_t size) {
    static const char bases[] = "ACGT";
    static const char *const length_groups[] = {"gene_length", "open_length", "read_through_length"};
    if (column >= GENE_LENGTH) {
        size_t bin = (column - GENE_LENGTH) % FRAME_LENGTH_BINS;
        snprintf(name, size, "%s:%zu", length_groups[(column - GENE_LENGTH) / FRAME_LENGTH_BINS],
                 (MIN_OPEN_BASES + bin % 4 * (MIN_OPEN_BASES / 4)) << bin / 4);
    } else if (column >= SHORT_GENE_CODON) {
        size_t codon = column - SHORT_GENE_CODON;
        snprintf(name, size, "short_gene:%c%c%c", bases[codon >> 4], bases[codon >> 2 & 3], bases[codon & 3]);
    } else if (column >= AMINO_ACID_PAIR) {
        size_t pair = column - AMINO_ACID_PAIR;
        snprintf(name, size, "peptide:%c%c", AMINO_ACID_LETTERS[pair / AMINO_ACIDS],
                 AMINO_ACID_LETTERS[pair % AMINO_ACIDS]);
    } else {
        snprintf(name, size, "codon:%c%c%c.%c", bases[column >> 6], bases[column >> 4 & 3], bases[column >> 2 & 3],
                 bases[column & 3]);
    }
}
