/* Counts one sample's read calls, in memory that depends on the model alone. */
#ifndef DIADEM_TAXA_TALLY_H
#define DIADEM_TAXA_TALLY_H

#include "lib/base/threads.h"
#include "lib/taxa/read_call.h"

/* The calls made at one taxon, not counting those below it. */
typedef struct {
    uint64_t reads;
    uint64_t seeded; /* those that name a seed */
    uint32_t *seeds; /* the distinct ones, up to Tally.min_seeds */
    size_t seed_count;
    uint64_t confidence[RANK_SPECIES + 1]; /* summed at each rank, in CONFIDENCE_STEPS, so in any order alike */
} TaxonTally;

typedef struct {
    const Taxonomy *taxonomy;
    double threshold;
    size_t min_seeds; /* 0 turns tally_is_pile off */
    TaxonTally *taxa; /* the root's reads are the unclassified ones */
} Tally;

Tally tally_create(const Taxonomy *taxonomy, double threshold, size_t min_seeds);
void tally_free(Tally *tally);

/* Adds a call table. */
MUST_CHECK int tally_read(Tally *tally, const char *path, Pool *pool, Error *error);

/* Whether the taxon's many reads share only a few seeds, as with a contaminant or a conserved gene. genome_size is 0 if
 * unknown. */
bool tally_is_pile(const Tally *tally, int taxon, double genome_size);

#endif
