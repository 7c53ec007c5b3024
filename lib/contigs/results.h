/* Where contig calls end up, in `diadem merge` and `diadem contigs` alike: their table, the bins' table, a summary. */
#ifndef DIADEM_REPORT_H
#define DIADEM_REPORT_H

#include "lib/cli/cli.h"
#include "lib/contigs/bins.h"
#include "lib/io/output.h"

typedef struct {
    const char *cutoffs, *bins, *bin_calls;
} ReportOptions;

#define REPORT_OPTIONS(given)                                                                                          \
    {"cutoff", 'p', "P[,P]", "the probability that a call must exceed, in both stages or in each [0.65]",              \
     .text = &(given).cutoffs},                                                                                        \
        {"bins", 0, "BINS", "call each bin of a contig-to-bin table or a folder of FASTA files",                       \
         .text = &(given).bins},                                                                                       \
    {                                                                                                                  \
        "bin-calls", 0, "PATH", "write the bins' calls here, and not in place of the contigs'",                        \
            .text = &(given).bin_calls                                                                                 \
    }

enum { REPORT_CONTIGS, REPORT_BINS, REPORT_OUTPUTS };

typedef struct {
    double cutoffs[2];
    const char *paths[REPORT_OUTPUTS];
    Output *outputs[REPORT_OUTPUTS]; /* either may be NULL; for the caller to commit */
    Bins *bins;                      /* owned; the caller may set it before report_open */
    Buffer text;
    uint64_t contigs[CLASS_COUNT], bases;
} Report;

/* Refuses the call if the options are wrong. */
Report report_create(const Call *call, const ReportOptions *options);

MUST_CHECK int report_open(Report *report, const ReportOptions *options, Error *error);
MUST_CHECK int report_add(Report *report, const ContigCall *call, Error *error);

/* Writes what is left, ready for the commit. */
MUST_CHECK int report_finish(Report *report, Error *error);

/* The closing line. */
void report_summarise(const Report *report, const Call *call);

void report_free(Report *report);

#endif
