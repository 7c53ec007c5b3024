/* Reads a reference's genomes into a model's store, each from the start of a block. What must not be matched (unknown
 * letters, low complexity, adapters, the gaps between contigs) becomes random bases, so nothing downstream needs a
 * mask. */
#ifndef DIADEM_SEEDS_LOAD_H
#define DIADEM_SEEDS_LOAD_H

#include "lib/base/progress.h"
#include "lib/base/threads.h"
#include "lib/dna/genomes.h"
#include "lib/taxa/reference.h"

/* Appends the genomes, and counts them in the taxonomy. A file with no usable sequence is an error. */
MUST_CHECK int genomes_load(Genomes *genomes, const Reference *reference, Taxonomy *taxonomy, Pool *pool,
                            const Progress *progress, Error *error);

#endif
