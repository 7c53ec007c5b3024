/* What `diadem train`, `diadem add` and `diadem seeds build` share: from a list of genomes to a model's file. */
#ifndef DIADEM_SEEDS_BUILD_H
#define DIADEM_SEEDS_BUILD_H

#include "lib/seeds/adviser.h"
#include "lib/seeds/model.h"

typedef struct {
    const char *reference; /* a table or a folder; may be NULL if there is an old model and a host */
    TextList hosts;
    size_t max_bytes; /* 0 for the old model's limit, or none */
    SeedModel *old;   /* to add to, or NULL. It gives up its taxonomy. */

    /* Optional. Once the seeds are built, it adds a network to the writer and sets *adviser, which it may leave NULL.
     */
    void *context;
    int (*add_network)(void *context, const SeedModel *model, Pool *pool, ModelWriter *writer, const Adviser **adviser,
                       Error *error);
} BuildJob;

// clang-format off
#define BUILD_OPTIONS(job)                                                                                             \
    {"host", 0, "GENOME", "a host's genome: its reads are called host, never a microbe (may be repeated)",             \
     .list = &(job).hosts},                                                                                            \
    {"max-memory", 0, "SIZE", "thin the seeds until the model fits in this, such as 8G", .bytes = &(job).max_bytes}
// clang-format on

/* Builds and calibrates a model, and writes it to call->output. */
MUST_CHECK int build_model(const BuildJob *job, const Call *call, Error *error);

#endif
