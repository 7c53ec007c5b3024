/* Tells by its first bytes what a file is that a reader has refused, so that the message can say what to run instead.
 */
#ifndef DIADEM_IO_KINDS_H
#define DIADEM_IO_KINDS_H

#include <stddef.h>

enum { KIND_BYTES = 32 }; /* enough to tell */

/* A clause such as "it holds read calls, which `diadem abundance profile` takes", or NULL if the kind is unknown. */
const char *kind_advice(const char *start, size_t length);

/* For a graph's edges, which the first bytes do not always show. */
#define FASTG_ADVICE "it is a FASTG graph, which holds both strands; give `diadem contigs` the assembler's FASTA file"

#endif
