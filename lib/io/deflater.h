/* Turns bytes into BGZF, which is gzip, in the shared pool. The result depends only on the bytes, not on how they came.
 * Only output.c uses it. */
#ifndef DIADEM_IO_DEFLATER_H
#define DIADEM_IO_DEFLATER_H

#include <stdbool.h>
#include <stdio.h>

typedef struct Deflater Deflater;

/* Borrows the file. */
Deflater *deflater_create(FILE *file);

/* Each returns false, with errno set, if the file cannot be written. */
bool deflater_write(Deflater *deflater, const void *bytes, size_t count);
bool deflater_finish(Deflater *deflater);

/* One that was not finished has written only full blocks, and no end block, so its reader can tell. Accepts NULL. */
void deflater_free(Deflater *deflater);

#endif
