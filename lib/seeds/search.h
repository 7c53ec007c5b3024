/* Takes reads through some of a model's parts. If those do not fit in memory together they are taken in turn, and the
 * reads wait in a temporary file meanwhile, so they may come from a pipe. */
#ifndef DIADEM_SEEDS_SEARCH_H
#define DIADEM_SEEDS_SEARCH_H

#include "lib/seeds/model.h"
#include "lib/taxa/classify.h"

/* Reads with all their findings, and room for what becomes of them. */
typedef struct {
    Molecules molecules;
    Buffer names; /* each ends with a line break */
    Findings *findings;
    CallRows rows;
} SearchedReads;

typedef struct {
    const SeedModel *model;
    size_t first_part, end_part;
    void *context;
    void (*finish)(void *context, SearchedReads *reads);             /* on a worker */
    int (*write)(void *context, SearchedReads *reads, Error *error); /* in the order of the reads */
} ReadSearch;

MUST_CHECK int search_reads(const ReadSearch *search, PairReader *reader, const ReadOptions *options, Error *error);

#endif
