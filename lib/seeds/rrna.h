#ifndef DIADEM_SEEDS_RRNA_H
#define DIADEM_SEEDS_RRNA_H

#include "lib/dna/genomes.h"

enum { RRNA_BASES = 1450 };

/* About where a genome's first gene of 16S rRNA starts in the genomes, or 0 if it has none. */
uint64_t find_rrna_gene(const Genomes *genomes, size_t genome);

#endif
