/* From a list of genomes to the file of a model of seeds: load, index, calibrate. */
#ifndef DIADEM_SEEDS_BUILD_H
#define DIADEM_SEEDS_BUILD_H

#include "lib/base/names.h"
#include "lib/base/progress.h"

typedef struct {
    const char *reference; /* a table or a folder; may be NULL if there is an old model and a host */
    TextList hosts;
    const char *old_model; /* to add to, or NULL */
    size_t max_bytes;      /* 0 for the old model's limit, or none */
    const char *output;
    int threads;
    Progress progress;
} SeedBuildOptions;

typedef struct {
    size_t labels, genomes, seeds;
} SeedModelSize;

MUST_CHECK int seeds_build(const SeedBuildOptions *options, SeedModelSize *size, Error *error);

#endif
