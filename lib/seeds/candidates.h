/* From a molecule's hits to its aligned places. */
#ifndef DIADEM_SEEDS_CANDIDATES_H
#define DIADEM_SEEDS_CANDIDATES_H

#include "lib/seeds/align.h"
#include "lib/seeds/lookup.h"

typedef struct {
    Diagonal diagonal;
    uint32_t window, block; /* those of the first seed that led here */
    bool distinctive;       /* some seed that led here is not crowded */
    Segment segment;
} Candidate;

enum { RECENT_BLOCKS = 1 << 16 };

/* A zeroed one is ready. Free `items`. */
typedef struct {
    Candidate *items;
    size_t count, capacity;
    uint32_t recent[RECENT_BLOCKS]; /* by a block's hash, a candidate that may lie on it; never cleared */
} Candidates;

/* Replaces the candidates by one for each diagonal on which a hit's seed truly lies. */
void candidates_find(Candidates *candidates, const Genomes *genomes, const Window *windows, const Seed *seeds,
                     const Hit *hits, size_t hit_count);

/* Aligns the whole window, and returns whether that is more than chance or a short repeat gives. */
bool candidate_align(Candidate *candidate, const Genomes *genomes, const Window *window);

/* What candidate_align returned. */
static inline bool candidate_is_good(const Candidate *candidate) {
    return candidate->segment.counts.score > 0;
}

#endif
