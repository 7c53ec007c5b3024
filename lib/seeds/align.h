/* Ungapped alignment of a piece of a read along one diagonal of the packed genomes. */
#ifndef DIADEM_SEEDS_ALIGN_H
#define DIADEM_SEEDS_ALIGN_H

#include <stdbool.h>

#include "lib/dna/bases.h"

enum { WINDOW_BLOCKS = 4, WINDOW_BASES = WINDOW_BLOCKS * BLOCK_BASES };

/* A chance match of one seed rarely extends to this. Of a segment that scores less, only the score is set. */
enum { SEGMENT_MIN_SCORE = 24 };

/* With this, only stretches above 86% identity gain: those that another strain would have. */
enum { STRICT_PENALTY = 6 };

/* A short read, or a piece of a long one. */
typedef struct {
    BaseBlock blocks[WINDOW_BLOCKS + 1];
    uint64_t known[WINDOW_BLOCKS + 1]; /* the positions that hold A, C, G or T */
    unsigned length;
} Window;

/* Where a window lies: its base i faces the genomes' base origin + i or, if reversed, the complement of origin - i. */
typedef struct {
    uint64_t origin;
    bool reversed;
} Diagonal;

/* The best-scoring stretch [start, end) of a window. A match scores 1, a mismatch -1 and an unknown base 0. */
typedef struct {
    unsigned start, end;
    int score;
    unsigned strict_score; /* of its best part if a mismatch scores -STRICT_PENALTY */
    unsigned mismatches;
    unsigned wobble_mismatches; /* those in the codon position that has most of them */
    unsigned transversions;
    int gc_gain; /* how many more of the bases are C or G in the read than in the genome */
} Segment;

/* Packs letters[0..length), at most WINDOW_BASES of them. */
void window_pack(const char *letters, size_t length, Window *window);

/* Aligns the window's bases [from, to). Ends are found to the nearest 8 bases, so `from` is a multiple of 8.
 * The genomes must reach WINDOW_BASES + BLOCK_BASES bases from the origin in the diagonal's direction. */
void window_align(const Window *window, const BaseBlock *genomes, Diagonal diagonal, unsigned from, unsigned to,
                  Segment *segment);

#endif
