/* The calls that the two tables of `mlp predict` make. */
#ifndef DIADEM_CONTIGS_MERGE_H
#define DIADEM_CONTIGS_MERGE_H

#include "lib/contigs/results.h"

/* Opens and finishes the results. `graph` is the GFA file whose segments the rows are, or NULL. */
MUST_CHECK int results_merge(Results *results, const char *stage1, const char *stage2, const char *graph, Error *error);

#endif
