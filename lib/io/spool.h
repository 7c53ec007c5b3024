/* Bytes that are written, and then read back. Beyond a few megabytes they go to a file without a
 * name, so memory stays flat and nothing is left behind. */
#ifndef DIADEM_IO_SPOOL_H
#define DIADEM_IO_SPOOL_H

#include <stdio.h>

#include "lib/base/buffer.h"

/* A zeroed spool is empty. */
typedef struct {
    const char *folder; /* for the file; NULL for TMPDIR, or else /tmp */
    FILE *file;
    Buffer held;
    size_t written, read;
} Spool;

MUST_CHECK int spool_write(Spool *spool, const void *bytes, size_t count, Error *error);

/* Takes the next `count` of the bytes that were written. No more may be written after this. */
MUST_CHECK int spool_read(Spool *spool, void *bytes, size_t count, Error *error);

/* The same from anywhere, in place of spool_read. */
MUST_CHECK int spool_read_at(Spool *spool, size_t start, void *bytes, size_t count, Error *error);

void spool_free(Spool *spool);

/* Such a file without a name, for any use: its descriptor, or -1. temporary_describe tells errno as its fault. */
MUST_CHECK int temporary_open(const char *folder, Error *error);
void temporary_describe(const char *folder, Error *error);

#endif
