/* Reads of a model's own genomes, for calibration: of every common length and kind, and each twice, as the genome has
 * it and as another strain would. */
#ifndef DIADEM_SEEDS_SIMULATE_H
#define DIADEM_SEEDS_SIMULATE_H

#include "lib/dna/genomes.h"
#include "lib/seeds/molecule.h"

/* Adds the two molecules of a random fragment of a genome, the genome's own first. Some come from its rRNA gene, which
 * is unlike all others and yet is all that an amplicon sample holds. Returns their rate of long-read errors. */
float simulate_molecules(Molecules *molecules, const Genomes *genomes, size_t genome, uint64_t rrna_gene,
                         Random *random);

#endif
