/* Extracts or removes the reads of some taxa, mates together. */
#ifndef DIADEM_TAXA_SPLIT_READS_H
#define DIADEM_TAXA_SPLIT_READS_H

#include "lib/base/error.h"
#include "lib/base/names.h"

typedef struct {
    const char *model, *calls;
    /* Names of taxa, each with all below it, or "unclassified". With nothing to keep, all is kept that is not removed.
     */
    TextList keep, remove;
    const char *reads[2];   /* the second may be NULL */
    const char *outputs[2]; /* if the second is NULL, mates follow each other in the first */
} ReadSplit;

/* The calls must be those of these reads, in their order. Sets how many reads or pairs there were, and were written. */
MUST_CHECK int split_reads(const ReadSplit *split, size_t *total, size_t *written, Error *error);

#endif
