/* Chooses the seed length, the thinning and the size of a table for a set of genomes, and builds it. */
#ifndef DIADEM_SEEDS_PLAN_H
#define DIADEM_SEEDS_PLAN_H

#include "lib/seeds/table.h"

typedef struct {
    size_t bytes;    /* 0 for no limit */
    size_t reserved; /* of them, for the rest of the model */
} MemoryLimit;

/* Indexes the genomes. `old` is NULL, or the table of those before `first_new`: it is extended if it can hold the rest
 * well, and otherwise all are indexed afresh. Seeds are thinned until the table and the genomes
 * fit in the limit. Release with seed_table_free, also after a failure. */
MUST_CHECK int seed_table_build(SeedTable *table, const Genomes *genomes, const SeedTable *old, size_t first_new,
                                MemoryLimit limit, Pool *pool, Error *error);

#endif
