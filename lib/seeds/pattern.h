/* Codon-spaced seeds: the pattern 110110...11 reads two bases of each codon and skips the third, where related genomes
 * differ most. It is its own mirror image, so a seed and its reverse complement are one seed.
 * Every constant here is part of the model format. */
#ifndef DIADEM_SEEDS_PATTERN_H
#define DIADEM_SEEDS_PATTERN_H

#include "lib/dna/bases.h"

enum {
    SEED_SPAN = 26,
    SEED_BASES = 0x36db6db, /* the 18 that it reads */
    SEED_HASH_BITS = 36,
    SEED_KEEP_ALL = 1 << 16,
    SEED_SCAN_BASES = 4 * BLOCK_BASES,
};

/* A position starts a seed if it outranks those within so many codons to either side. So seeds are evenly spread, and
 * both strands and all genomes choose alike. 30%, 17% and 11% of the positions are chosen. */
enum { SEED_MIN_REACH = 1, SEED_DEFAULT_REACH = 2, SEED_MAX_REACH = 3 };

/* The hash is in the top SEED_HASH_BITS bits, and the start in the lowest 8. Those between are the user's. */
typedef uint64_t Seed;

/* Lists the seeds that start in the first `starts` positions of the blocks, at most SEED_SCAN_BASES, and returns how
 * many. Five blocks are read. `seeds` has room for SEED_SCAN_BASES. */
size_t seeds_list(unsigned reach, const BaseBlock *blocks, size_t starts, Seed *seeds);

static inline uint64_t seed_hash(Seed seed) {
    return seed >> (64 - SEED_HASH_BITS);
}

static inline unsigned seed_start(Seed seed) {
    return (uint8_t)seed;
}

/* Of SEED_KEEP_ALL seeds, `keep` survive thinning. They are spread evenly over the table. */
static inline bool seed_is_kept(Seed seed, unsigned keep) {
    return (uint32_t)seed_hash(seed) * 0x9e3779b1U >> 16 < keep;
}

/* The bases that a seed at the block's start reads, both planes in one word. */
static inline uint64_t seed_word(BaseBlock block) {
    return (block.strong & SEED_BASES) | (block.keto & SEED_BASES) << 32;
}

/* The word of the same seed on the other strand. */
static inline uint64_t seed_word_reversed(uint64_t word) {
    uint64_t mirrored = bits_reverse(word) >> (32 - SEED_SPAN);
    return mirrored >> 32 | (mirrored ^ SEED_BASES) << 32;
}

#endif
