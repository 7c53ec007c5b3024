/* Names sequences by a read model. They are gathered in a temporary file, go through the engine as long reads, and
 * their names come back in the same order. So memory stays flat, and a model's parts can be taken in turn. */
#ifndef DIADEM_CONTIGS_NAMER_H
#define DIADEM_CONTIGS_NAMER_H

#include "lib/contigs/classes.h"
#include "lib/taxa/classify.h"

typedef struct Namer Namer;

Namer *namer_open(const char *model, ReadEngine *engine, Error *error);
void namer_close(Namer *namer);

MUST_CHECK int namer_ask(Namer *namer, const char *bases, size_t length, Error *error);

/* After the last question. */
MUST_CHECK int namer_run(Namer *namer, RunOptions run, Error *error);

/* The next answer, whose texts live as long as the namer. */
MUST_CHECK int namer_answer(Namer *namer, NamedTaxon *taxon, Error *error);

#endif
