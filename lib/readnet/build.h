/* From a reference to the file of a trained network. */
#ifndef DIADEM_READNET_BUILD_H
#define DIADEM_READNET_BUILD_H

#include "lib/base/progress.h"
#include "lib/readnet/plan.h"
#include "lib/taxa/lineage.h"

typedef struct {
    const char *reference, *output;
    Rank rank; /* RANK_ROOT for the labels as they are */
    PlanOptions plan;
    const char *checkpoint; /* NULL for a file beside the output */
    double checkpoint_seconds;
    size_t max_memory; /* 0 for what is available */
    bool float_embedding;
    bool dry_run; /* only note the plan and its memory */
    int threads;
    Progress progress;
} NetworkBuildOptions;

MUST_CHECK int network_build(const NetworkBuildOptions *options, Error *error);

#endif
