/* From a molecule's hits to its aligned places, in two steps, between which their bases are fetched from memory. */
#ifndef DIADEM_SEEDS_CANDIDATES_H
#define DIADEM_SEEDS_CANDIDATES_H

#include "lib/seeds/align.h"
#include "lib/seeds/lookup.h"

enum { NO_CANDIDATE = -1 };

typedef struct {
    Diagonal diagonal;
    uint32_t window;
    uint32_t block, start; /* of the first seed that led here, in the genomes and in the window */
    int32_t neighbour;     /* an earlier candidate on the same block, or NO_CANDIDATE */
    int32_t next;          /* for the owner to link them */
    bool taken_in;         /* by the neighbour's gapped alignment */
    bool distinctive;      /* some seed that led here is not crowded */
    Segment segment;
} Candidate;

enum { RECENT_BLOCKS = 1 << 16 };

/* A zeroed one is ready. Free `items`. */
typedef struct {
    Candidate *items;
    size_t count, capacity;
    /* By a block's hash, a candidate that may lie on it. They are numbered on from one molecule to the next, from 1, so
     * that this is never cleared, and yet no molecule's result depends on those before it. */
    uint64_t recent[RECENT_BLOCKS], numbered;
} Candidates;

/* Replaces the candidates by one for each diagonal on which a hit's seed truly lies, with matching flanks. */
void candidates_locate(Candidates *candidates, const Genomes *genomes, const Molecules *molecules,
                       const Molecule *molecule, const Hit *hits, size_t hit_count);

/* Those that are no more than chance or a short repeat gives, or that another's gaps take in, get the score 0. */
void candidates_align(Candidates *candidates, const Genomes *genomes, const Window *windows);

/* The same for one. Returns its score. */
int candidate_align(Candidate *candidate, const Genomes *genomes, const Window *window);

/* The place after the last, which lasts until the next call. */
static inline Candidate *candidates_reserve(Candidates *candidates) {
    if (candidates->count == candidates->capacity)
        candidates->items = grow(candidates->items, &candidates->capacity, candidates->count + 1, sizeof(Candidate));
    return &candidates->items[candidates->count];
}

#endif
