/* Trains one contig network. The result depends on the seed, and not on the number of threads. */
#ifndef DIADEM_CONTIGS_TRAIN_TRAIN_H
#define DIADEM_CONTIGS_TRAIN_TRAIN_H

#include "lib/contigs/train/examples.h"
#include "lib/contigs/train/parameters.h"
#include "lib/contigs/train/search.h"
#include "lib/contigs/train/validation.h"

typedef struct {
    const SearchOptions *options;
    FeatureSpec spec;
    size_t units[2];
    double dropout, rate;
    const Stage *start;     /* or NULL; see inherit.h */
    const Stage *secondary; /* or NULL; its features must be these, with or without the frames */
} Recipe;

typedef struct {
    MlpParameters parameters; /* of the best epoch, rounded for int8; the caller frees it */
    size_t epoch;
    double f1;
    float temperatures[VALIDATION_LENGTHS][2];
} Trained;

/* The stage, without temperatures, that parameters and the recipe's secondary network make; see parameters_to_stage. */
float *recipe_stage(const Recipe *recipe, const MlpParameters *parameters, const Corpus *corpus, Stage *stage);

MUST_CHECK int mlp_train(const Recipe *recipe, const ExampleMix *mix, Trained *trained, Error *error);

#endif
