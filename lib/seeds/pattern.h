/* Codon-spaced seeds: the pattern 110110...11 reads two bases of each codon and skips the third, where related genomes
 * differ most. It is its own mirror image, so a seed and its reverse complement are one seed.
 * Every constant here is part of the model format. */
#ifndef DIADEM_SEEDS_PATTERN_H
#define DIADEM_SEEDS_PATTERN_H

#include <stdbool.h>

#include "lib/dna/bases.h"

enum {
    SEED_MIN_CODONS = 9,
    SEED_MAX_CODONS = 11, /* a span of 32 bases: both planes fit in one word */
    SEED_SPACING = 4,     /* on average one position in this many starts a seed, before thinning */
    SEED_KEEP_ALL = 1 << 16,
};

typedef struct {
    unsigned codons;
    unsigned keep; /* of SEED_KEEP_ALL seeds, this many survive thinning */
} SeedPattern;

typedef struct {
    uint64_t hash;
    bool reversed; /* the hash was taken from the other strand */
} Seed;

static inline unsigned seed_span(SeedPattern pattern) {
    return 3 * pattern.codons - 1;
}

/* For each of 64 starts, the parity of one plane at an offset into the seed and at its mirror image. */
static inline uint64_t mirrored_parity(uint64_t first, uint64_t second, unsigned offset, unsigned span) {
    return bits_from(first, second, offset) ^ bits_from(first, second, span - 1 - offset);
}

/* A mask of the positions of pair[0] that start a seed, which may run on into pair[1]. Two parities of the seed's own
 * bases decide, so both strands and all genomes choose alike, and 64 positions cost a few word operations. */
static inline uint64_t seed_starts(SeedPattern pattern, const BaseBlock pair[2]) {
    static const unsigned strong_offsets[] = {0, 4, 9}, keto_offsets[] = {1, 6, 10};
    uint64_t strong = 0, keto = 0;
    for (int i = 0; i < 3; i++) {
        strong ^= mirrored_parity(pair[0].strong, pair[1].strong, strong_offsets[i], seed_span(pattern));
        keto ^= mirrored_parity(pair[0].keto, pair[1].keto, keto_offsets[i], seed_span(pattern));
    }
    return strong & keto;
}

/* The seed that starts `offset` (0 to 63) bases into pair[0]. */
static inline Seed seed_at(SeedPattern pattern, const BaseBlock pair[2], unsigned offset) {
    const uint64_t read_bases = UINT64_C(0xdb6db6db) & low_bits(seed_span(pattern));
    uint64_t forward = (bits_from(pair[0].strong, pair[1].strong, offset) & read_bases) |
                       (bits_from(pair[0].keto, pair[1].keto, offset) & read_bases) << 32;
    uint64_t mirrored = bits_reverse(forward) >> (32 - seed_span(pattern));
    uint64_t reverse = mirrored >> 32 | (mirrored ^ read_bases) << 32;
    uint64_t hash = (reverse < forward ? reverse : forward) * 0x9e3779b97f4a7c15;
    hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93;
    return (Seed){hash, reverse < forward};
}

/* Thinning looks at bits of the hash that the table uses neither for the bucket nor for the tag. */
static inline bool seed_is_kept(SeedPattern pattern, Seed seed) {
    return (uint16_t)seed.hash < pattern.keep;
}

#endif
