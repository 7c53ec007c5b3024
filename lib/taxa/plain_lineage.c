#include "lib/taxa/plain_lineage.h"

#include <ctype.h>

#include "lib/base/names.h"

static bool is_one_word(const char *name) {
    return *name && !strchr(without_candidatus(name), ' ');
}

static bool is_taxon_ending_in(const char *name, const char *const *endings) {
    return is_one_word(name) && isupper((unsigned char)*name) && ending_index(name, endings) >= 0;
}

/* What the codes of nomenclature say of a name that follows one of the rank `above`; the root if nothing. */
static Rank rank_by_ending(const char *name, Rank above) {
    if (above < RANK_PHYLUM && is_taxon_ending_in(name, WORDS("ota", "phyta")))
        return RANK_PHYLUM;
    if (above < RANK_CLASS && is_taxon_ending_in(name, WORDS("mycetes", "phyceae", "opsida", "viricetes")))
        return above == RANK_PHYLUM ? RANK_CLASS : RANK_ROOT; /* or else an old name of a phylum */
    if (above < RANK_ORDER && is_taxon_ending_in(name, WORDS("ales")))
        return RANK_ORDER;
    return above < RANK_FAMILY && is_taxon_ending_in(name, WORDS("aceae", "viridae")) ? RANK_FAMILY : RANK_ROOT;
}

static bool is_kingdom(const char *name) {
    return is_taxon_ending_in(name, WORDS("ati", "viria", "virae")) ||
           word_index(name, WORDS("Fungi", "Metazoa", "Viridiplantae", "Opisthokonta")) >= 0;
}

static bool is_above_domains(const char *name) {
    return word_index(name, WORDS("root", "cellular organisms")) >= 0;
}

/* A gap is often filled with the name above it, so an ending may recur; but not miss its own place. */
static bool are_the_usual_seven(char **names, size_t count) {
    if (count != RANK_SPECIES || is_above_domains(names[0]) || is_taxon_ending_in(names[1], WORDS("ati")))
        return false;
    for (size_t i = 1; i < count; i++) {
        const Rank told = rank_by_ending(names[i], RANK_CLASS);
        if (told != RANK_ROOT && i >= RANK_ORDER - RANK_DOMAIN &&
            rank_by_ending(names[told - RANK_DOMAIN], RANK_CLASS) != told)
            return false;
    }
    return true;
}

/* Groups, clades, subclasses, suborders, subfamilies and tribes. */
static bool is_between_ranks(const char *name) {
    return !is_one_word(name) || is_kingdom(name) ||
           is_taxon_ending_in(name, WORDS("idae", "ineae", "inae", "oideae", "ieae", "ini"));
}

static bool is_species(const char *name, const char *genus) {
    const char *own = without_candidatus(name), *space = strchr(own, ' ');
    if (!space || ending_index(name, WORDS(" group", " complex", " clade", " subgroup", " sedis", " samples")) >= 0)
        return false;
    return genus && !islower((unsigned char)*name) && islower((unsigned char)space[1]);
}

static bool has_rank_later(char **names, size_t count, Rank rank) {
    for (size_t i = 0; i < count; i++)
        if (rank_by_ending(names[i], rank - 1) == rank)
            return true;
    return false;
}

/* The rank of names[0], which follows one of the rank `above`; the root to pass it over; or -1 if it is unclear.
 * Prokaryotes' lineages have few names between the ranks, so there a name's place tells what its ending does not. */
static int next_rank(char **names, size_t count, Rank above, bool is_prokaryote, bool is_complete) {
    const Rank told = rank_by_ending(names[0], above);
    if (told != RANK_ROOT)
        return (int)told;
    const bool order_follows = has_rank_later(names, count, RANK_ORDER);
    if (!is_prokaryote && above < RANK_FAMILY && !order_follows && is_taxon_ending_in(names[0], WORDS("idae")))
        return RANK_FAMILY; /* of animals; in plants and fungi it is a subclass */
    if (is_between_ranks(names[0]) || above == RANK_GENUS)
        return RANK_ROOT;
    if (above == RANK_FAMILY || (is_prokaryote && above == RANK_ORDER))
        return RANK_GENUS;
    if (!is_prokaryote)
        return RANK_ROOT;
    if (above < RANK_CLASS && (order_follows || (is_complete && above == RANK_PHYLUM)))
        return (int)above + 1;
    return is_complete ? RANK_ROOT : -1;
}

static int rank_by_names(char **names, size_t count, bool is_complete, const char *by_rank[RANK_COUNT]) {
    const bool is_prokaryote = count && word_index(names[0], WORDS("Bacteria", "Archaea")) >= 0;
    if (!is_prokaryote && (!count || word_index(names[0], WORDS("Eukaryota", "Viruses")) < 0))
        return -1;
    Rank above = RANK_DOMAIN;
    by_rank[above] = names[0];
    for (size_t i = 1; i < count && above < RANK_SPECIES; i++) {
        const int rank = is_species(names[i], by_rank[RANK_GENUS])
                             ? RANK_SPECIES
                             : next_rank(names + i, count - i, above, is_prokaryote, is_complete);
        if (rank < 0)
            return -1;
        if (rank != RANK_ROOT)
            by_rank[above = (Rank)rank] = names[i];
    }
    return above > RANK_DOMAIN || count == 1 || is_complete ? 0 : -1;
}

int rank_plain_names(char **names, size_t count, const char *by_rank[RANK_COUNT], Error *error) {
    /* GenBank ends a lineage with a full stop. It and these names show that NCBI wrote it, and left no rank out. */
    char *last = names[count - 1];
    bool is_complete = ending_index(last, WORDS(" sp.", " spp.", ".")) == 2;
    if (is_complete)
        last[strlen(last) - 1] = '\0';
    if (!is_complete && are_the_usual_seven(names, count)) {
        for (size_t i = 0; i < count; i++)
            by_rank[RANK_DOMAIN + i] = names[i];
        return 0;
    }
    for (; count && is_above_domains(*names); count--, names++)
        is_complete = true;
    is_complete |= count > 1 && is_kingdom(names[1]);
    if (rank_by_names(names, count, is_complete, by_rank) == 0)
        return 0;
    return error_set(error, "the lineage's ranks are unclear; write d__...;g__...;s__..., or exactly seven names from "
                            "domain to species");
}
