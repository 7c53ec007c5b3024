/* The options and the closing line that the contig commands share. */
#ifndef DIADEM_CLI_CONTIG_COMMANDS_H
#define DIADEM_CLI_CONTIG_COMMANDS_H

#include "lib/cli/cli.h"
#include "lib/contigs/results.h"

typedef struct {
    const char *cutoffs, *prior, *bins, *bin_calls, *bandage;
    /* Only where the contigs are at hand: */
    const char *split, *windows, *regions, *report, *depth, *read_model;
    bool gzip;
} ResultArguments;

// clang-format off
#define MODEL_OPTION(target) {"model", 0, "DIR", "the contig model [the built-in one]", .text = (target)}
#define EXACT_OPTION(target) {"exact", 0, NULL, "compute in float throughout, several times slower", .flag = (target)}
#define DEPTH_OPTION(target) {"depth", 0, "TSV", "MetaBAT's table of depths, for the report [coverage from the headers]", .text = (target)}
#define RESULT_OPTIONS(given)                                                                                          \
    {"cutoff", 'p', "P[,P]", "the probability that a call must exceed, in both stages or in each [0.65]",              \
     .text = &(given).cutoffs},                                                                                        \
    {"prior", 0, "sample|equal", "use the sample's mix of classes, or not [sample; "    \
     "equal with Tiara's weights]", .text = &(given).prior},                                                           \
    {"bins", 0, "BINS", "call each bin of a contig-to-bin table or a folder of FASTA files", .text = &(given).bins},   \
    {"bin-calls", 0, "PATH", "write the bins' calls here, and not in place of the contigs'", .text = &(given).bin_calls}, \
    {"bandage", 0, "CSV", "also write the colours of a graph's segments, for Bandage", .text = &(given).bandage}
// clang-format on

/* The path that --model gave or, for NULL, that of the built-in model. */
const char *contig_model(const char *given);

/* Refuses the call if the arguments are wrong. */
ResultOptions result_options(const Call *call, const ResultArguments *given);

/* For the value of --organism. */
ContigClass organism_class(const Call *call, const char *name);

/* cli_finish, with a closing line. */
int contigs_finish(Call *call, int status, const ContigSummary *summary);

#endif
