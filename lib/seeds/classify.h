/* Classifies files of reads with a seed model, and writes the table of calls. */
#ifndef DIADEM_SEEDS_CLASSIFY_H
#define DIADEM_SEEDS_CLASSIFY_H

#include "lib/seeds/adviser.h"
#include "lib/seeds/model.h"

#define DEFAULT_THRESHOLD 0.5

typedef struct {
    const char *model_path;
    double threshold;
} ClassifyOptions;

// clang-format off
#define CLASSIFY_OPTIONS(options)                                                                                      \
    {"model", 0, "MODEL", "a model made by `diadem train`", .text = &(options).model_path, .required = true},          \
    {"threshold", 0, "P", "call the deepest taxon whose confidence is above this [0.5]",                     \
     .real = &(options).threshold, .min = 0, .max = 1}
// clang-format on

/* Reads the call's one or two files, and writes to its output. adviser, which may be NULL, hears the doubtful reads; it
 * must serve call->threads workers. */
MUST_CHECK int classify_reads(const SeedModel *model, const Adviser *adviser, double threshold, const Call *call,
                              Error *error);

#endif
