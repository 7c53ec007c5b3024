/* Cross-validation of a model on its own genomes: simulated reads are matched while their species, genus or more is
 * left out, and become the labelled observations that confidences are fitted to. */
#ifndef DIADEM_SEEDS_LEAVE_OUT_H
#define DIADEM_SEEDS_LEAVE_OUT_H

#include "lib/seeds/model.h"

/* How new a read's source is to the model. */
typedef enum { NEW_STRAIN, NEW_SPECIES, NEW_GENUS, NEW_HIGHER, NOVELTY_COUNT } Novelty;

typedef struct {
    Question question;
    bool answer;
    Novelty novelty;
    int source; /* the read's genus, or else its label's taxon */
    float features[FEATURE_COUNT];
} Observation;

typedef struct {
    Observation *items;
    size_t count, capacity;
    size_t reads[NOVELTY_COUNT]; /* tried at each novelty, whether or not they matched anything */
} Observations;

/* The result is the same at any thread count. Free `items`. */
Observations leave_out_observe(const SeedModel *model, Pool *pool);

#endif
