/* Where contig calls end up, in `diadem merge` and `diadem contigs` alike. Each is settled by what the rest of the
 * sample says, and goes to the tables, the classes' files, the report and a summary. */
#ifndef DIADEM_CONTIGS_RESULTS_H
#define DIADEM_CONTIGS_RESULTS_H

#include "lib/contigs/bins.h"
#include "lib/contigs/depth.h"
#include "lib/contigs/graph.h"
#include "lib/contigs/namer.h"
#include "lib/contigs/report/report.h"
#include "lib/contigs/split.h"
#include "lib/contigs/summary.h"
#include "lib/contigs/waiting.h"

enum {
    RESULT_CONTIGS,
    RESULT_BINS,
    RESULT_WINDOWS,
    RESULT_REGIONS,
    RESULT_COLOURS,
    RESULT_REPORT,
    RESULT_PATHS,
    RESULT_FILES = RESULT_PATHS + CLASS_COUNT
};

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
    const char *depth;      /* or NULL: a table of depths, for the report */
    const char *read_model; /* or NULL */
    ReadEngine *read_engine;
    double read_threshold;
    RunOptions run; /* its output is among the paths */
} ResultOptions;

/* Set the options and zero the rest. */
typedef struct {
    ResultOptions options;
    const char *input;             /* for messages and the report */
    Output *outputs[RESULT_FILES]; /* by path, then by class */
    Bins *bins;                    /* owned; the caller may set it before results_open */
    Graph *graph;                  /* the same; otherwise it is made if the contigs are a graph's */
    bool always_waits, has_header;
    SampleMix mix;
    Spool waiting;
    Namer *namer;
    DepthTable depths;
    Report *report;
    ContigSummary summary;
} Results;

MUST_CHECK int results_open(Results *results, const char *input, bool model_knows_virus, Error *error);

/* Each batch goes through the first on any thread, and then through the second in order. */
void results_prepare(const Results *results, CalledContigs batch);
MUST_CHECK int results_add(Results *results, CalledContigs batch, Error *error);

/* Writes what is left, and commits every output. */
MUST_CHECK int results_finish(Results *results, Error *error);

void results_free(Results *results);

#endif
