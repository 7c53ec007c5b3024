/* Names contigs and regions by a read model. They are gathered in a temporary file, go through the engine as long
 * reads, and their names come back in the same order. So memory stays flat, and a model's parts can be taken in turn.
 */
#ifndef DIADEM_CONTIGS_NAMER_H
#define DIADEM_CONTIGS_NAMER_H

#include "lib/contigs/waiting.h"
#include "lib/taxa/classify.h"

/* Higher than for reads, whose stray calls a profile weeds out: a contig's name is read alone. */
#define DEFAULT_NAME_THRESHOLD 0.9

typedef struct Namer Namer;

Namer *namer_open(const char *model, ReadEngine *engine, Error *error);
void namer_close(Namer *namer);

/* Takes the contig and its regions, as far as they may turn out prokaryotic. */
MUST_CHECK int namer_ask(Namer *namer, const ContigCall *call, const Region *regions, const char *bases, bool in_graph,
                         Error *error);

/* After the last question. */
MUST_CHECK int namer_run(Namer *namer, double threshold, RunOptions run, Error *error);

/* Sets the taxa of the next contigs and their regions. The texts live as long as the namer. */
MUST_CHECK int namer_answer(Namer *namer, CalledContigs batch, bool in_graph, Error *error);

#endif
