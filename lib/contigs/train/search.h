/* Trains a network for each combination of the listed values, stores the best, and prints their ranking. */
#ifndef DIADEM_CONTIGS_TRAIN_SEARCH_H
#define DIADEM_CONTIGS_TRAIN_SEARCH_H

#include <stdbool.h>
#include <stddef.h>

#include "lib/base/progress.h"

enum { MAX_AXIS_VALUES = 16 };
enum { AXIS_K, AXIS_FIRST, AXIS_SECOND, AXIS_DROPOUT, AXIS_RATE, AXES };

/* The fields are the options of `diadem mlp train`. */
typedef struct {
    char *const *sources; /* see corpus_read */
    int source_count;
    struct {
        double values[MAX_AXIS_VALUES];
        size_t count;
    } axes[AXES];
    long stage, fragment, shortest, epochs, examples, batch, seed;
    double validation, unknown_weight, drift, errors, decoys, word_megabytes, teacher_share, ensemble_weight;
    const char *start, *teacher, *secondary; /* other models, or NULL */
    bool no_frames, stranded;
    RunOptions run; /* the output is the model's folder */
} SearchOptions;

MUST_CHECK int mlp_search(const SearchOptions *options, Error *error);

#endif
