/* Turns a read's matches into numbers that say how well they support each taxon above its best label. */
#ifndef DIADEM_SEEDS_EVIDENCE_H
#define DIADEM_SEEDS_EVIDENCE_H

#include "lib/seeds/match.h"
#include "lib/taxa/taxonomy.h"

/* The order is part of the model format. A lead is the best label's score less that of the best outside the taxon. */
typedef enum {
    FEATURE_CONSTANT,
    FEATURE_LOG_SCORE,
    FEATURE_LOG_DENSITY, /* score for each base of the mates that matched */
    FEATURE_DIVERGENCE,
    FEATURE_DIVERGENCE_SQUARED,
    FEATURE_TRANSVERSIONS,
    FEATURE_CODING_CHANGES, /* mismatches outside the wobble position */
    FEATURE_GC_SHIFT,
    FEATURE_CONSERVATION, /* how well labels of other orders match too */
    FEATURE_ALLY,         /* how well another label inside the taxon matches */
    FEATURE_ROOT_LEAD,
    FEATURE_LOG_LEAD,
    FEATURE_HEIGHT, /* ranks above family */
    FEATURE_LOG_STRICT_SCORE,
    FEATURE_PURITY, /* the strict score's share: another strain differs in patches, another species all along */
    FEATURE_COUNT
} Feature;

typedef struct {
    int taxon;
    bool tied; /* a label outside the taxon matches as well */
    float features[FEATURE_COUNT];
} Step;

typedef struct {
    uint32_t label;
    uint64_t place;
    size_t step_count;      /* 0 if nothing matched beyond chance */
    Step steps[RANK_COUNT]; /* from the label's taxon up to the one below the root */
} Evidence;

/* `bases` is the length of the read, or of both mates. */
void evidence_gather(const Taxonomy *taxonomy, const Match *matches, size_t count, size_t bases, Evidence *evidence);

#endif
