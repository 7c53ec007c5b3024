/* The weighting of counts: each column by its inverse document frequency, each fragment to unit Euclidean length. */
#ifndef DIADEM_CONTIGS_TFIDF_H
#define DIADEM_CONTIGS_TFIDF_H

#include "lib/contigs/stream.h"

/* Sets the fragment's norm, from its k-mer columns alone. */
void tfidf_weigh(const FeatureSpec *spec, const float *idf, Fragment *fragment);

/* In how many fragments each column is above zero. */
typedef struct {
    size_t columns;
    uint64_t fragments, *holding;
} Frequencies;

/* Free `holding` when done. */
Frequencies frequencies_create(size_t columns);

/* A fragment without k-mers is not counted. */
void frequencies_add(Frequencies *frequencies, const Fragment *fragment);

/* ln((fragments + 1) / (holding + 1)) + 1 for each column. The caller frees it. */
float *frequencies_idf(const Frequencies *frequencies);

/* The idf of a whole stream, for the caller to free; or NULL. */
float *tfidf_fit(StreamReader *reader, Error *error);

/* Copies the stream's records, with their norms, to a new stream for that stage. */
MUST_CHECK int tfidf_apply(StreamReader *reader, int stage, const float *idf, const char *path, Error *error);

#endif
