/* Tells by its first bytes what a file is that a reader has refused, so that the message can say what to run instead.
 */
#ifndef DIADEM_IO_KINDS_H
#define DIADEM_IO_KINDS_H

#include <stddef.h>

#include "lib/base/error.h"

enum { KIND_BYTES = 32 }; /* enough to tell */

/* Adds to the message what these first bytes show the file to be, with the tool that takes it; or else `fallback`,
 * unless that is NULL. Returns -1. */
int kind_explain(const char *start, size_t length, const char *fallback, Error *error);

/* For a graph's edges, which the first bytes do not always show. */
#define FASTG_ADVICE                                                                                                   \
    "it is a FASTG graph, which holds both strands; give `diadem contigs` the assembler's FASTA or GFA file"

#endif
