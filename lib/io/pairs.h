/* Sequencing reads, single or in pairs: from two files, or from one in which mates follow each other. */
#ifndef DIADEM_IO_PAIRS_H
#define DIADEM_IO_PAIRS_H

#include "lib/io/sequences.h"

/* One read, or the two of a pair. */
typedef struct {
    const Sequence *mates; /* mate_count records, next to each other */
    size_t mate_count;
    size_t id_length; /* of the name that the mates share: the start of mates[0].header, without "/1" */
} ReadPair;

/* A zeroed batch is empty. */
typedef struct {
    ReadPair *pairs; /* once it is parsed */
    size_t count;
    /* Its own: */
    SequenceBatch files[2];
    Sequence *mates; /* of two files, side by side */
    size_t capacity, mate_capacity;
    bool has_two_files, is_parsed;
} PairBatch;

typedef struct PairReader PairReader;

/* second may be NULL. In a single file, two neighbours are a pair if mates.h says so; others are single reads.
 * Two files must hold mates throughout, and not be copies of each other. A BAM must not part its mates. */
PairReader *pairs_open(const char *first, const char *second, Error *error);
void pairs_close(PairReader *reader);

/* Refills batch with about `bytes` of text, which only moves blocks. Returns 1, 0 if nothing was left, or -1. */
MUST_CHECK int pairs_take(PairReader *reader, PairBatch *batch, size_t bytes, Error *error);

/* On any thread, while the reader is open. There may be no pairs. */
MUST_CHECK int pairs_parse(PairBatch *batch, Error *error);

/* Passes each parsed batch to visit, as sequences_each does each record. */
typedef int PairVisitor(void *context, const PairBatch *batch, Error *error);
MUST_CHECK int pairs_each(PairReader *reader, size_t bytes, PairVisitor *visit, void *context, Error *error);

/* The share of the input that is read with a batch, or -1 for a pipe. */
static inline double pair_batch_fraction(const PairBatch *batch) {
    return batch->files[0].fraction;
}

void pair_batch_free(PairBatch *batch);

#endif
