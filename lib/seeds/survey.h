/* Measures what a model's genomes have in common, by matching probes of each against all. */
#ifndef DIADEM_SEEDS_SURVEY_H
#define DIADEM_SEEDS_SURVEY_H

#include "lib/seeds/model.h"

/* The shares of one genome's probes that another label holds: at all, as a strain would, and exactly. */
typedef struct {
    uint32_t genome; /* its number */
    uint32_t label, other;
    float shared, close, exact;
} Resemblance;

typedef struct {
    Resemblance *items; /* by genome, and then by the other label */
    size_t count, capacity;
} Resemblances;

/* Draws up to probes[label] from each genome, and sets the overlap of every label that has any. Appends to `found`,
 * unless it is NULL, where a good part of a genome is shared. The result depends on neither the parts nor the threads.
 */
MUST_CHECK int survey_genomes(const SeedModel *model, const size_t *probes, Pool *pool, Resemblances *found,
                              Error *error);

#endif
