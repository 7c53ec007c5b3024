/* Two pipes that are read in step, but may have one writer: it opens them in its own order, and fills one while the
 * reader waits for the other. A thread passes both on, so that neither side waits for ever. Only block_reader.c uses
 * it. */
#ifndef DIADEM_IO_RELAY_H
#define DIADEM_IO_RELAY_H

#include <stdbool.h>

#include "lib/base/error.h"

/* Whether both paths ("-" is standard input) are pipes. */
bool relay_is_needed(const char *const paths[2]);

/* Gives a descriptor to read in place of each path. The thread ends when both are closed or at their end. What one pipe
 * brings while the other is silent waits in a temporary file; if that cannot be written, the process ends (fatal). */
MUST_CHECK int relay_open(const char *const paths[2], int descriptors[2], Error *error);

#endif
