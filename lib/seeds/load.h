/* Reads genomes into a part. What must not be matched (unknown letters, low complexity, adapters) becomes random bases,
 * so nothing downstream needs a mask. */
#ifndef DIADEM_SEEDS_LOAD_H
#define DIADEM_SEEDS_LOAD_H

#include "lib/base/progress.h"
#include "lib/seeds/plan.h"

/* Fills an empty part with the genomes of the plan's part `index`, and counts those from files in the taxonomy. A file
 * with no usable sequence is an error. */
MUST_CHECK int genomes_load(SeedPart *part, const PartPlan *plan, size_t index, Taxonomy *taxonomy,
                            const RunOptions *run, Error *error);

#endif
