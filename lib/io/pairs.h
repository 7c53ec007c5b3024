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

typedef struct {
    SequenceBatch reads;
    ReadPair *pairs;
    size_t count, capacity;
} PairBatch;

typedef struct PairReader PairReader;

/* second may be NULL. In a single file, two neighbours are a pair if mates.h says so; others are single reads.
 * Two files must hold mates throughout, and not be copies of each other. A BAM must not part its mates. */
PairReader *pairs_open(const char *first, const char *second, Error *error);
void pairs_close(PairReader *reader);
double pairs_fraction(const PairReader *reader);

/* Refills batch until it holds about `bytes` of text. Returns 1, 0 if nothing was left, or -1. */
MUST_CHECK int pairs_read(PairReader *reader, PairBatch *batch, size_t bytes, Error *error);

void pair_batch_free(PairBatch *batch);

#endif
