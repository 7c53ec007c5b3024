/* Sorts bins into a folder for each class, and cleans each as an organism of that class. */
#ifndef DIADEM_CONTIGS_SORT_BINS_H
#define DIADEM_CONTIGS_SORT_BINS_H

#include "lib/base/progress.h"
#include "lib/contigs/clean.h"

typedef struct {
    CleanOptions cleaning;
    const char *bins; /* as for bins_open */
    const char *bin_calls;
    bool gzip;
    RunOptions run; /* its output is the folder, which must be new or empty */
} BinSortOptions;

/* Writes CLASS/BIN.fa, removed/BIN.fa where anything is, and unbinned.fa if there is an assembly. The counts are of the
 * binned contigs. */
MUST_CHECK int sort_bins(const BinSortOptions *options, CleanCounts *counts, Error *error);

#endif
