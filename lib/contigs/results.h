/* Where contig calls end up, in `diadem merge` and `diadem contigs` alike: their table, the bins' table, a summary. */
#ifndef DIADEM_CONTIGS_RESULTS_H
#define DIADEM_CONTIGS_RESULTS_H

#include "lib/contigs/bins.h"
#include "lib/contigs/summary.h"
#include "lib/io/output.h"

enum { RESULT_CONTIGS, RESULT_BINS, RESULT_FILES };

typedef struct {
    double cutoffs[2];
    const char *bins;                /* or NULL; see bins_open */
    const char *paths[RESULT_FILES]; /* either may be NULL */
} ResultOptions;

/* Set the options and zero the rest. */
typedef struct {
    ResultOptions options;
    Output *outputs[RESULT_FILES]; /* for the caller to commit */
    Bins *bins;                    /* owned; the caller may set it before results_open */
    Buffer text;
    ContigSummary summary;
} Results;

MUST_CHECK int results_open(Results *results, Error *error);
MUST_CHECK int results_add(Results *results, const ContigCall *call, Error *error);

/* Writes what is left, ready for the commit. */
MUST_CHECK int results_finish(Results *results, Error *error);

/* Opens the results, fills them with the calls that the two tables of `mlp predict` make, and commits them. */
MUST_CHECK int results_merge(Results *results, const char *stage1, const char *stage2, Error *error);

void results_free(Results *results);

#endif
