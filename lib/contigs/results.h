/* Where contig calls end up, in `diadem merge` and `diadem contigs` alike: their table, the bins' table, the classes'
 * files and a summary. */
#ifndef DIADEM_CONTIGS_RESULTS_H
#define DIADEM_CONTIGS_RESULTS_H

#include "lib/contigs/bins.h"
#include "lib/contigs/prior.h"
#include "lib/contigs/split.h"
#include "lib/contigs/summary.h"
#include "lib/io/spool.h"

enum { RESULT_CONTIGS, RESULT_BINS, RESULT_WINDOWS, RESULT_PATHS, RESULT_FILES = RESULT_PATHS + CLASS_COUNT };

/* By default the sample's mix is used if the model has the class `virus`. Tiara's and those of format 1 lack it, and
 * keep the calls that they have always given. */
typedef enum { PRIOR_SAMPLE, PRIOR_EQUAL, PRIOR_OF_MODEL } Prior;

extern const char *const PRIOR_NAMES[];

typedef struct {
    double cutoffs[2];
    const char *bins;                /* or NULL; see bins_open */
    const char *paths[RESULT_PATHS]; /* each may be NULL; the windows are for the caller to write */
    const char *split;               /* or NULL: a folder for the classes' files */
    bool gzip;
    Prior prior;
    RunOptions run; /* its output is among the paths */
} ResultOptions;

/* Set the options and zero the rest. */
typedef struct {
    ResultOptions options;
    Output *outputs[RESULT_FILES]; /* by path, then by class */
    Bins *bins;                    /* owned; the caller may set it before results_open */
    bool has_header;
    SampleMix mix;
    Spool waiting; /* the contigs, until the mix is known */
    ContigSummary summary;
} Results;

MUST_CHECK int results_open(Results *results, bool model_knows_virus, Error *error);

/* Contigs with their own calls, and room for what becomes of them. */
typedef struct {
    const ContigCall *calls;
    const Sequence *contigs; /* needed only for the classes' files */
    size_t count;
    Buffer *rows, *classes;
} CalledContigs;

/* Each batch goes through the first on any thread, and then through the second in order. */
void results_prepare(const Results *results, CalledContigs batch);
MUST_CHECK int results_add(Results *results, CalledContigs batch, Error *error);

/* Writes what is left, and commits every output. */
MUST_CHECK int results_finish(Results *results, Error *error);

/* Opens and finishes the results, with the calls that the two tables of `mlp predict` make. */
MUST_CHECK int results_merge(Results *results, const char *stage1, const char *stage2, Error *error);

void results_free(Results *results);

#endif
