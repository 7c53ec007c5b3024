/* A part of a model: some of its genomes and their table. Each is built and searched on its own. */
#ifndef DIADEM_SEEDS_PART_H
#define DIADEM_SEEDS_PART_H

#include "lib/seeds/table.h"

typedef struct {
    Genomes genomes;   /* each from the start of a block, its contigs end to end */
    uint32_t *numbers; /* of the genomes, from 0 in the order in which the model was given them */
    SeedTable table;
} SeedPart;

#endif
