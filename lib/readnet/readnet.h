/* The DeepMicrobes engine: from genomes to the file of a trained network, and from reads to calls. */
#ifndef DIADEM_READNET_READNET_H
#define DIADEM_READNET_READNET_H

#include "lib/readnet/plan.h"
#include "lib/taxa/classify.h"
#include "lib/taxa/reference.h"

typedef struct {
    ReferenceSource reference;
    Rank rank; /* RANK_ROOT for the labels as they are */
    PlanOptions plan;
    const char *checkpoint; /* NULL for a file beside the output */
    double checkpoint_seconds;
    size_t max_memory;       /* 0 for what is available */
    const char *gpu_library; /* as for device_open() */
    bool float_embedding;
    bool dry_run; /* only note the plan and its memory */
    RunOptions run;
} NetworkBuildOptions;

MUST_CHECK int network_build(const NetworkBuildOptions *options, Error *error);

MUST_CHECK int network_classify(const ReadOptions *options, RankCounts *counts, Error *error);

#endif
