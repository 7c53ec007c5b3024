/* The seed engine: from genomes to the file of a model, and from reads to calls. */
#ifndef DIADEM_SEEDS_SEEDS_H
#define DIADEM_SEEDS_SEEDS_H

#include "lib/taxa/classify.h"

typedef struct {
    const char *reference; /* a table or a folder; may be NULL if there is an old model and a host */
    TextList hosts;
    const char *old_model; /* to add to, or NULL */
    size_t max_bytes;      /* 0 for the old model's limit, or none */
    RunOptions run;
} SeedBuildOptions;

typedef struct {
    size_t labels, genomes, seeds;
} SeedModelSize;

/* Load, index, calibrate. */
MUST_CHECK int seeds_build(const SeedBuildOptions *options, SeedModelSize *size, Error *error);

/* Match, evidence, confidence. */
MUST_CHECK int seeds_classify(const ReadOptions *options, RankCounts *counts, Error *error);

/* Whether the file is a sound read model without seeds. */
bool model_lacks_seeds(const char *path);

#endif
