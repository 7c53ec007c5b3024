/* A read model of seeds, in memory and in its file. docs/reads.md lists the tensors. */
#ifndef DIADEM_SEEDS_MODEL_H
#define DIADEM_SEEDS_MODEL_H

#include "lib/seeds/confidence.h"

typedef struct {
    ModelFile *file; /* which the arrays point into; NULL if they were built here, and are owned */
    Taxonomy *taxonomy;
    Genomes genomes;
    SeedTable table;
    Calibration calibration;
    size_t max_bytes; /* the limit that it was built under, or 0 */
} SeedModel;

/* Maps a model and checks it. Call seed_model_free even after a failure. */
MUST_CHECK int seed_model_open(SeedModel *model, const char *path, Error *error);

/* Sets model->calibration, by fitting it to reads of the model's own genomes. */
void calibrate(SeedModel *model, Pool *pool);

/* Writes the model to an uncompressed output, and commits it. */
MUST_CHECK int seed_model_save(const SeedModel *model, Output *output, Error *error);

void seed_model_free(SeedModel *model);

#endif
