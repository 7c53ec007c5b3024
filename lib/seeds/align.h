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
    /* A chance match of one seed rarely extends to this. */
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

/* Whether a gapped alignment along one could well take in the other. */
static inline bool diagonals_are_near(Diagonal a, Diagonal b) {
    return a.reversed == b.reversed && a.origin - b.origin + BLOCK_BASES / 4 <= BLOCK_BASES / 2;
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
} Segment;

/* Aligns the window's bases [from, to), where `from` is a multiple of 8. Of the counts, only the score need be set.
 * The genomes must reach GENOMES_MARGIN_BLOCKS beyond the window's middle. */
void window_align(const Window *window, const BaseBlock *genomes, Diagonal diagonal, unsigned from, unsigned to,
                  Segment *segment);

/* Sets the rest of the counts. */
void segment_count(const Window *window, const BaseBlock *genomes, Diagonal diagonal, Segment *segment);

/* Whether the bases around a seed that lies on the diagonal match better than chance, on it or next to it. This is far
 * cheaper than an alignment, and reads only the seed's block, the one before and the two after. */
bool flanks_match(const Window *window, const BaseBlock *genomes, Diagonal diagonal, unsigned seed_start);

#endif
