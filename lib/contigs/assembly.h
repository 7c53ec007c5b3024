/* From a file of contigs, or a folder of bins, to every output of `diadem contigs`. */
#ifndef DIADEM_CONTIGS_ASSEMBLY_H
#define DIADEM_CONTIGS_ASSEMBLY_H

#include "lib/contigs/classify.h"
#include "lib/contigs/results.h"

typedef struct {
    const char *input;        /* NULL to classify the folder results.bins, file by file */
    ContigOptions classifier; /* its cutoffs, windows and regions follow from the other options */
    ResultOptions results;
} AssemblyOptions;

MUST_CHECK int classify_assembly(const AssemblyOptions *options, ContigSummary *summary, Error *error);

#endif
