#include "lib/taxa/taxids.h"

#include <stdlib.h>

#include "lib/base/random.h"
#include "lib/taxa/matrix.h"

/* Made-up taxids lie in [1e9, 2e9): far above NCBI's, and within a signed 32-bit integer. */
enum { MADE_UP_TAXIDS = 1000000000 };

char *unknown_species_name(const Taxon *taxon) {
    return text_printf(taxon->rank == RANK_SPECIES ? UNKNOWN_PREFIX "relative of %s" : UNKNOWN_PREFIX "%s species",
                       taxon->name);
}

bool is_chordate_host(const Taxonomy *taxonomy, int taxon) {
    if (taxonomy->taxa[taxon].rank != RANK_HOST)
        return false;
    const char *phylum = taxonomy->labels[taxonomy->taxa[taxon].label].lineage.names[RANK_PHYLUM];
    return !phylum || same_name(phylum, "Chordata");
}

/* An open-addressed set, with room for all. */
typedef struct {
    uint32_t *slots;
    size_t count;
} TaxidSet;

/* Returns the taxid, or 0 if it is none or taken. */
static uint32_t claim(TaxidSet *taken, uint32_t taxid) {
    size_t slot = mix64(taxid) % taken->count;
    while (taken->slots[slot] && taken->slots[slot] != taxid)
        slot = (slot + 1) % taken->count;
    return taken->slots[slot] ? 0 : (taken->slots[slot] = taxid);
}

/* A hash of rank and name, so it is the same, but for a collision, in every model. */
static uint32_t make_up(TaxidSet *taken, Rank rank, const char *name) {
    uint64_t hash = rank;
    for (const char *c = name; *c; c++)
        hash = mix64(hash << 8 ^ hash >> 56 ^ (unsigned char)*c);
    while (!claim(taken, MADE_UP_TAXIDS + hash % MADE_UP_TAXIDS))
        hash++;
    return MADE_UP_TAXIDS + hash % MADE_UP_TAXIDS;
}

static bool may_have_unknown(const Taxonomy *taxonomy, int t) {
    const Taxon *taxon = &taxonomy->taxa[t];
    return taxon->rank >= RANK_FAMILY && taxon->rank != RANK_HOST && taxonomy->taxa[taxon->parent].rank < RANK_GENUS;
}

/* The lineages' taxids go first, since a strain is often given its species'. */
TaxonIds *taxids_assign(const Taxonomy *taxonomy) {
    const Taxon *taxa = taxonomy->taxa;
    TaxonIds *ids = allocate(taxonomy->taxon_count, sizeof *ids);
    TaxidSet taken = {.count = 4 * taxonomy->taxon_count};
    taken.slots = allocate(taken.count, sizeof *taken.slots);
    ids[ROOT_TAXON].own = claim(&taken, ROOT_TAXID);
    const Label *const end = taxonomy->labels + taxonomy->label_count;
    for (const Label *label = taxonomy->labels; label < end; label++)
        for (int t = label->taxon; t != ROOT_TAXON; t = taxa[t].parent)
            if (!ids[t].own)
                ids[t].own = claim(&taken, label->lineage.taxids[taxa[t].rank]);
    for (const Label *label = taxonomy->labels; label < end; label++)
        if (!ids[label->taxon].own)
            ids[label->taxon].own = claim(&taken, label->taxid);
    for (size_t t = 0; t < taxonomy->taxon_count; t++)
        if (!ids[t].own)
            ids[t].own = make_up(&taken, taxa[t].rank, taxa[t].name);
    for (int t = 0; t < (int)taxonomy->taxon_count; t++)
        if (may_have_unknown(taxonomy, t)) {
            char *name = unknown_species_name(&taxa[t]);
            ids[t].unknown = make_up(&taken, RANK_SPECIES, name);
            free(name);
        }
    free(taken.slots);
    return ids;
}
