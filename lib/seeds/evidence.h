/* Turns a read's findings into numbers that say how well they support each taxon above its best label. */
#ifndef DIADEM_SEEDS_EVIDENCE_H
#define DIADEM_SEEDS_EVIDENCE_H

#include "lib/seeds/findings.h"

/* The order is part of the model format. A lead is the best label's score less that of
 * the best outside the taxon. */
typedef enum {
    FEATURE_CONSTANT,
    FEATURE_LOG_SCORE,
    FEATURE_LOG_EXPLAINED, /* the share of the molecule that is aligned */
    FEATURE_LOG_DENSITY,   /* the same of the windows that matched */
    FEATURE_DIVERGENCE,
    FEATURE_DIVERGENCE_SQUARED,
    FEATURE_GAPS,
    FEATURE_TRANSVERSIONS,
    FEATURE_CODING_CHANGES, /* mismatches outside the wobble position */
    FEATURE_PERIODICITY,    /* the divergence that is evolution's, not the sequencer's */
    FEATURE_GC_SHIFT,
    FEATURE_PURITY,       /* the strict score's share: another strain differs in patches, another species all along */
    FEATURE_CONSERVATION, /* how well labels of other orders match too */
    FEATURE_CONSERVED_DIVERGENCE, /* in such a gene, a few differences mean much */
    FEATURE_ALLY,                 /* how well another species inside the taxon matches */
    FEATURE_ROOT_LEAD,
    FEATURE_LOG_LEAD,
    FEATURE_HEIGHT, /* ranks above family */
    FEATURE_COUNT
} Feature;

typedef struct {
    int taxon;
    bool tied; /* a label outside the taxon matches as well */
    float features[FEATURE_COUNT];
} Step;

typedef struct {
    const Match *match;     /* within the findings */
    size_t step_count;      /* 0 if nothing matched beyond chance */
    Step steps[RANK_COUNT]; /* from the label's taxon up to the one below the root */
} Evidence;

/* The score that chance seldom reaches in a model of so many bases. */
int chance_score(uint64_t model_bases);

void evidence_gather(const Taxonomy *taxonomy, const Findings *findings, int chance, Evidence *evidence);

#endif
