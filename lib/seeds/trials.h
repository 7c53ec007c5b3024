/* Reads of known origin, made from a model's own genomes, and what the model makes of them. */
#ifndef DIADEM_SEEDS_TRIALS_H
#define DIADEM_SEEDS_TRIALS_H

#include "lib/seeds/adviser.h"
#include "lib/seeds/model.h"

/* What a read stands for: another strain of a known species, or a genome whose species, genus or more is left out. */
typedef enum { SCENE_STRAIN, SCENE_NEW_SPECIES, SCENE_NEW_GENUS, SCENE_NEW_HIGHER, SCENE_COUNT } Scene;

typedef struct {
    Question question;
    bool answer;
    Scene scene;
    int source;   /* the read's genus, or else its label's taxon */
    bool advised; /* FEATURE_NETWORK is set */
    float features[FEATURE_COUNT];
} Trial;

typedef struct {
    Trial *items;
    size_t count, capacity;
    size_t reads[SCENE_COUNT]; /* tried in each scene, whether or not they matched anything */
} Trials;

/* adviser may be NULL. The result is the same at any thread count. Free `items`. */
Trials trials_run(const SeedModel *model, const Adviser *adviser, Pool *pool);

#endif
