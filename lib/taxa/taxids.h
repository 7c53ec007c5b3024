/* The number of every taxon in reports: its own if the model has one, or else a made-up one. */
#ifndef DIADEM_TAXA_TAXIDS_H
#define DIADEM_TAXA_TAXIDS_H

#include "lib/taxa/taxonomy.h"

enum { ROOT_TAXID = 1, CHORDATA_TAXID = 7711 };

typedef struct {
    uint32_t own;
    uint32_t unknown; /* of its unknown species; 0 if it can have none */
} TaxonIds;

/* One for each taxon, all unique, to free. They depend on the model alone. */
TaxonIds *taxids_assign(const Taxonomy *taxonomy);

/* The name of a taxon's unknown species, to free. */
char *unknown_species_name(const Taxon *taxon);

/* The taxon whose reads include those of t's unknown species. */
static inline int unknown_species_parent(const Taxonomy *taxonomy, int t) {
    return taxonomy->taxa[t].rank == RANK_SPECIES ? taxonomy->taxa[t].parent : t;
}

/* Pavian takes all but the chordates for microbes, and KrakenTools passes over what has no usual rank. So for other
 * programs a host is a species of the Chordata, unless its lineage gives another phylum. */
bool is_chordate_host(const Taxonomy *taxonomy, int taxon);

#endif
