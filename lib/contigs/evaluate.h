/* Precision, recall and F1 of contig calls, by cutoff, length and class. */
#ifndef DIADEM_CONTIGS_EVALUATE_H
#define DIADEM_CONTIGS_EVALUATE_H

#include <stddef.h>

#include "lib/base/error.h"

enum { MAX_CONTIG_CUTOFFS = 32, MAX_LENGTHS = 32 };

typedef struct {
    const char *calls, *truth;
    const char *paths[2];               /* of the scores, and of the confusion matrix or NULL */
    double cutoffs[MAX_CONTIG_CUTOFFS]; /* besides the calls as they are */
    double lengths[MAX_LENGTHS];        /* where each range but the first begins, ascending */
    size_t cutoff_count, length_count;
} ContigScoring;

MUST_CHECK int evaluate_contigs(const ContigScoring *options, Error *error);

#endif
