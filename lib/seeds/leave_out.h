/* Cross-validation of a model on its own genomes: simulated reads are matched while their species, genus or more is
 * left out, and become the labelled observations that confidences are fitted to. */
#ifndef DIADEM_SEEDS_LEAVE_OUT_H
#define DIADEM_SEEDS_LEAVE_OUT_H

#include "lib/seeds/model.h"

/* How new a read's source is to the model. */
typedef enum { NEW_STRAIN, NEW_SPECIES, NEW_GENUS, NEW_HIGHER, NOVELTY_COUNT } Novelty;

typedef struct {
    Question question;
    bool answer;
    Novelty novelty;
    int source;     /* the read's genus, or else its label's taxon */
    float position; /* of its length among the knots */
    float errors;   /* the rate of a long read's */
    float features[FEATURE_COUNT];
} Observation;

typedef struct {
    Observation *items;
    size_t count, capacity;
    size_t reads[NOVELTY_COUNT]; /* tried at each novelty, whether or not they matched anything */
} Observations;

/* Observes about so many fragments. The parts are taken in turn, and the result is the same at any thread count. Free
 * `items` in any case. */
MUST_CHECK int leave_out_observe(const SeedModel *model, size_t fragments, Pool *pool, Observations *observations,
                                 Error *error);

/* Whether the taxon's genus holds more than the taxon's species. */
static inline bool has_sister_species(const Taxonomy *taxonomy, int taxon) {
    int species = taxon_up_to(taxonomy, taxon, RANK_SPECIES), genus = taxon_up_to(taxonomy, taxon, RANK_GENUS);
    return taxonomy->taxa[genus].end - genus > taxonomy->taxa[species].end - species + 1;
}

#endif
