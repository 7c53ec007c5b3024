/* The table with a row for each bin. */
#ifndef DIADEM_CONTIGS_BIN_CALLS_H
#define DIADEM_CONTIGS_BIN_CALLS_H

#include "lib/base/names.h"
#include "lib/contigs/classes.h"

enum { SHARE_STEPS = 10000 }; /* the table has four decimals */

typedef struct {
    ContigClass class;
    size_t length, contigs;
    int shares[CLASS_COUNT]; /* of its bases, in SHARE_STEPS */
} BinCall;

/* A zeroed one is empty. */
typedef struct {
    Names names;
    BinCall *calls; /* by the number of the name */
    size_t capacity;
} BinCalls;

/* Returns the row to fill, or NULL if the name has one. */
BinCall *bin_calls_add(BinCalls *bins, const char *name);

void bin_calls_format(const BinCalls *bins, Buffer *text);
MUST_CHECK int bin_calls_read(BinCalls *bins, const char *path, Error *error);
void bin_calls_free(BinCalls *bins);

#endif
