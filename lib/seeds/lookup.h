/* Looks molecules' seeds up in a table. Nearly every look-up misses the cache, so several molecules are under way at
 * once, each waiting for another piece of memory. */
#ifndef DIADEM_SEEDS_LOOKUP_H
#define DIADEM_SEEDS_LOOKUP_H

#include "lib/seeds/molecule.h"
#include "lib/seeds/table.h"

/* A block that may hold a seed. In a damaged table, it may lie outside the genomes. */
typedef struct {
    uint32_t block;
    uint16_t seed; /* among its molecule's */
    bool crowded;  /* the seed has so many hits that some strains may be missing from them */
} Hit;

enum { MOLECULES_UNDER_WAY = 4 };

typedef struct {
    Buffer probes, picked, hits;
    size_t probe_count, picked_count;
} LookupStage;

/* Scratch memory. A zeroed one is ready. */
typedef struct {
    LookupStage stages[MOLECULES_UNDER_WAY];
} Lookups;

/* Visits each molecule that has hits, in order. They are sorted by seed, and then by block. */
typedef void HitVisitor(void *context, size_t molecule, const Hit *hits, size_t count);
void look_up_seeds(Lookups *lookups, const SeedTable *table, const BaseBlock *genomes, const Molecules *molecules,
                   HitVisitor *visit, void *context);

void lookups_free(Lookups *lookups);

#endif
