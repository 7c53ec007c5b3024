/* From what the sources say of each genome to its lineage and its label. */
#include <ctype.h>
#include <stdlib.h>

#include "lib/taxa/sources/listing.h"
#include "lib/taxa/taxdump.h"

typedef struct {
    Listing *listing;
    Taxonomy *taxonomy;
    Taxdump *taxdump; /* or NULL */
    Names folded;     /* the labels' names as name_fold gives them; the values are labels */
    size_t old_labels;
    bool *is_disputed; /* by label: its genomes have several taxids */
} Labeller;

/* NCBI gives these the rank of species, but each holds many: "Lachnospiraceae bacterium", "Bacteroides sp.". */
static bool is_catch_all(const char *species) {
    return strncmp(species, "uncultured ", strlen("uncultured ")) == 0 ||
           strncmp(species, "unidentified", strlen("unidentified")) == 0 ||
           ending_index(species, WORDS(" sp.", " bacterium", " archaeon", " metagenome")) >= 0;
}

/* Without a taxdump, a genus and a species can still be read off "Escherichia coli str. K-12". A virus is named
 * after its host or its disease, and a symbiont after its host. */
static void read_binomial(Naming *naming) {
    const char *name = naming->organism, *genus = without_candidatus(name), *space = strchr(genus, ' ');
    if (!space || !isupper((unsigned char)*genus) || strcasestr(name, "virus") || strcasestr(name, "phage") ||
        strstr(name, "symbiont") || strstr(name, "viroid"))
        return;
    const size_t epithet = strspn(space + 1, "abcdefghijklmnopqrstuvwxyz");
    const char *end = space + 1 + epithet;
    char *upper = allocated(strndup(name, (size_t)(space - name))),
         *whole = allocated(strndup(name, (size_t)(end - name)));
    if (!is_catch_all(whole) && epithet) {
        lineage_set(&naming->lineage, RANK_GENUS, upper, 0);
        if (!*end || *end == ' ' || *end == ',')
            lineage_set(&naming->lineage, RANK_SPECIES, whole,
                        naming->species_taxid ? naming->species_taxid
                        : *end                ? 0
                                              : naming->taxid);
    }
    free(whole);
    free(upper);
}

static void find_taxids(Taxdump *taxdump, Lineage *lineage) {
    for (Rank rank = RANK_DOMAIN; rank <= RANK_SPECIES; rank++)
        if (lineage->names[rank] && !lineage->taxids[rank])
            lineage->taxids[rank] = taxdump_find(taxdump, lineage->names[rank], rank, lineage);
}

/* Returns whether the taxdump knows the genome: by a taxid, or else by its label. */
static bool look_up(Taxdump *taxdump, ListedGenome *genome) {
    Naming *naming = &genome->naming;
    const uint32_t taxid =
        naming->taxid || naming->species_taxid
            ? naming->taxid
            : taxdump_find(taxdump, naming->label ? naming->label : genome->name, RANK_ROOT, &naming->lineage);
    const uint32_t current = taxdump_lineage(taxdump, taxid, &naming->lineage);
    if (current && !naming->label && !naming->taxid && lineage_depth(&naming->lineage) < RANK_SPECIES)
        naming->label = text_copy(genome->name);
    naming->taxid = current ? current : naming->taxid;
    return current || taxdump_lineage(taxdump, naming->species_taxid, &naming->lineage);
}

static void complete_lineage(Labeller *labeller, ListedGenome *genome) {
    Naming *naming = &genome->naming;
    const bool is_host = naming->label && strcasecmp(naming->label, HOST_LABEL) == 0;
    if (lineage_depth(&naming->lineage) != RANK_ROOT) {
        if (labeller->taxdump)
            find_taxids(labeller->taxdump, &naming->lineage);
        if (naming->lineage.names[RANK_SPECIES] && !naming->lineage.taxids[RANK_SPECIES])
            naming->lineage.taxids[RANK_SPECIES] = naming->species_taxid;
        return;
    }
    if ((labeller->taxdump && look_up(labeller->taxdump, genome)) || is_host)
        return;
    if (labeller->taxdump)
        listing_omit(labeller->listing, "not in the taxdump, and so without higher ranks", genome->name);
    else if (!naming->label && (naming->taxid || naming->organism))
        listing_omit(labeller->listing, "without higher ranks, which need a taxdump with --taxonomy", genome->name);
    if (naming->organism && !naming->label)
        read_binomial(naming);
}

/* The species if there is one. Otherwise the genome stands for a species of its own, as Kraken2's sequences of a
 * higher taxon stand for that. */
static char *derive_label(ListedGenome *genome) {
    Naming *naming = &genome->naming;
    Lineage *lineage = &naming->lineage;
    const char *species = lineage->names[RANK_SPECIES], *own = genome->accession ? genome->accession : genome->name;
    const Rank depth = lineage_depth(lineage);
    if (depth == RANK_STRAIN)
        return text_copy(lineage->names[depth]);
    if (species && !is_catch_all(species))
        return text_copy(species);
    if (species) {
        char *label = text_printf("%s %s", species, own);
        lineage_cut(lineage, RANK_GENUS);
        naming->taxid = 0;
        return label;
    }
    if (genome->is_in_library && lineage->taxids[depth])
        return text_copy(lineage->names[depth]);
    if (genome->is_in_library)
        return text_printf("taxid %u", naming->taxid);
    if (naming->organism && !lineage->taxids[depth] && !is_catch_all(naming->organism))
        return text_copy(naming->organism);
    if (naming->organism)
        naming->taxid = 0;
    return text_copy(naming->representative ? naming->representative : naming_is_empty(naming) ? genome->name : own);
}

/* A label that is a name in its own lineage is that taxon, whatever strain its genome is of. */
static void fit_to_label(Naming *naming) {
    for (Rank rank = RANK_STRAIN; rank >= RANK_DOMAIN; rank--) {
        const char *name = naming->lineage.names[rank];
        if (!name || !same_name(name, naming->label) ||
            (naming->is_one_text && rank != lineage_depth(&naming->lineage)))
            continue;
        if (naming->lineage.taxids[rank] || rank < lineage_depth(&naming->lineage) || naming->organism)
            naming->taxid = naming->lineage.taxids[rank];
        lineage_cut(&naming->lineage, rank);
        return;
    }
}

static int folded_number(Labeller *labeller, const char *name, bool *is_new) {
    char *folded = text_copy(name);
    for (char *c = folded; *c; c++)
        *c = name_fold(*c);
    const int number = names_add(&labeller->folded, folded, is_new);
    free(folded);
    return number;
}

/* "Escherichia_coli" joins "Escherichia coli". Stored models may hold both, so an exact match goes first. */
static const char *known_spelling(Labeller *labeller, const char *name) {
    const Taxonomy *taxonomy = labeller->taxonomy;
    bool is_new = false;
    const int number = folded_number(labeller, name, &is_new), exact = taxonomy_find_label(taxonomy, name);
    if (is_new)
        labeller->folded.values[number] = exact >= 0 ? exact : (int)taxonomy->label_count;
    if (is_new || exact >= 0)
        return name;
    const char *known = taxonomy->labels[labeller->folded.values[number]].name;
    char *item = text_printf("%s as %s", name, known);
    listing_omit(labeller->listing, "taken for a label that is spelt otherwise", item);
    free(item);
    return known;
}

/* Strains' taxids under one label are none of them the label's. A stored label keeps its own. */
static void settle_taxid(Labeller *labeller, size_t number, uint32_t given) {
    Label *label = &labeller->taxonomy->labels[number];
    if (given && label->taxid != given && number >= labeller->old_labels && !labeller->is_disputed[number]) {
        labeller->is_disputed[number] = true;
        listing_omit(labeller->listing,
                     "given a made-up taxid, as its genomes' differ; a taxdump would give their species'", label->name);
    }
    if (labeller->is_disputed[number])
        label->taxid = 0;
}

static int label_genome(Labeller *labeller, ListedGenome *genome, Error *error) {
    Naming *naming = &genome->naming;
    complete_lineage(labeller, genome);
    if (!naming->label)
        naming->label = derive_label(genome);
    fit_to_label(naming);
    genome->label_number = taxonomy_add_label(labeller->taxonomy, known_spelling(labeller, naming->label),
                                              &naming->lineage, naming->taxid, false, error);
    if (genome->label_number < 0) {
        blame_genome(genome, error);
        return -1;
    }
    settle_taxid(labeller, (size_t)genome->label_number, naming->taxid);
    naming_free(naming);
    return 0;
}

int label_genomes(Listing *listing, Taxonomy *taxonomy, Error *error) {
    Labeller labeller = {listing, taxonomy, .old_labels = taxonomy->label_count};
    if (listing->taxdump && !(labeller.taxdump = taxdump_read(listing->taxdump, error)))
        return -1;
    if (listing->taxdump)
        names_add(&listing->reference->name_files, listing->taxdump, NULL);
    labeller.is_disputed = allocate(taxonomy->label_count + listing->count, sizeof(bool));
    for (size_t i = 0; i < taxonomy->label_count; i++)
        known_spelling(&labeller, taxonomy->labels[i].name);
    size_t used = 0;
    int status = 0;
    for (size_t i = 0; status == 0 && i < listing->count; i++)
        if (!listing->genomes[i].is_left_out) {
            status = label_genome(&labeller, &listing->genomes[i], error);
            used++;
        }
    if (status == 0 && used == 0)
        status = error_set(error,
                           "%s: holds no genome that has a name; those in subfolders need --taxonomy, and a Kraken2 "
                           "library needs taxids in its headers or seqid2taxid.map",
                           listing->path);
    free(labeller.is_disputed);
    names_free(&labeller.folded);
    taxdump_free(labeller.taxdump);
    return status;
}
