/* Aligns a window of a read along one diagonal of the packed genomes: without gaps, unless the diagonals next to it
 * match too. */
#ifndef DIADEM_SEEDS_ALIGN_H
#define DIADEM_SEEDS_ALIGN_H

#include "lib/seeds/molecule.h"

enum {
    /* A match scores 1, a mismatch -1, and an unknown base 0. */
    GAP_PENALTY = 3,
    /* With this for each mismatch and gap, only stretches above 86% identity gain: those of another strain. */
    STRICT_PENALTY = 6,
    /* A chance match of one seed rarely extends to this. Of a segment that scores less, only the score is set. */
    SEGMENT_MIN_SCORE = 24,
};

/* Where a window lies: its base i faces the genomes' base origin + i or, if reversed, the complement of origin - i. */
typedef struct {
    uint64_t origin;
    bool reversed;
} Diagonal;

static inline Diagonal diagonal_moved(Diagonal diagonal, long bases) {
    return (Diagonal){diagonal.origin + (uint64_t)(diagonal.reversed ? -bases : bases), diagonal.reversed};
}

/* The 64 bases that face a window's from `start` on. */
static inline BaseBlock facing_bases(const BaseBlock *genomes, Diagonal diagonal, long start) {
    const uint64_t first = diagonal_moved(diagonal, start).origin;
    return diagonal.reversed ? bases_reverse_complement(bases_at(genomes, first - (BLOCK_BASES - 1)))
                             : bases_at(genomes, first);
}

/* What adds up over the segments of a read. */
typedef struct {
    int32_t score;
    int32_t strict_score; /* of each segment's best part, under STRICT_PENALTY */
    int32_t bases, squared_bases;
    int32_t mismatches, transversions, gaps;
    int32_t wobble_mismatches; /* those in the codon position that has most of them */
    /* The square of how many more mismatches one codon position has than the others, less what chance gives. Sequencing
     * errors therefore add nothing to it, on average. */
    int32_t periodicity;
    int32_t gc_gain; /* how many more of the bases are C or G in the read than in the genome */
} AlignmentCounts;

/* The best-scoring stretch [start, end) of a window. Its ends are found to the nearest 8 bases. */
typedef struct {
    unsigned start, end;
    int start_shift, end_shift; /* how far its ends lie ahead of the diagonal */
    AlignmentCounts counts;
    uint64_t differing[WINDOW_BLOCKS + 1]; /* the positions that do not match on the diagonal itself */
} Segment;

/* Aligns the window's bases [from, to). The genomes must reach GENOMES_MARGIN_BLOCKS to both sides of the origin, less
 * one. */
void window_align(const Window *window, const BaseBlock *genomes, Diagonal diagonal, unsigned from, unsigned to,
                  Segment *segment);

#endif
