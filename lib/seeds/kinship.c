#include "lib/seeds/kinship.h"

#include <stdlib.h>

#include "lib/seeds/survey.h"

enum {
    USUAL_PROBES = 128,
    MOST_PROBES = 1 << 20, /* of all genomes together */
    STRAIN_PROBES = 4096,  /* few of a strain's are distinctive, and its share rests on how many */
    MOST_STRAIN_ALIGNMENTS = 1 << 22,
    MOST_WARNINGS = 10,
};
/* Of a genome's probes: a strain holds so many, most of them closely; and a twin so many exactly. */
static const float STRAIN_SHARED = 0.4F, TWIN_EXACT = 0.95F;
/* Species that border on each other are common, so only those that hold so much closely are said to be one. */
static const float SURELY_ONE_SPECIES = 0.75F;
/* A much smaller genome that lies within another is its plasmid or phage, not its kin. */
static const double MOST_SIZE_RATIO = 3;

static bool has_lineage(const Label *label) {
    return label->host || lineage_depth(&label->lineage) != RANK_ROOT;
}

static bool are_kin(const Taxonomy *taxonomy, const Resemblance *pair) {
    const Label *a = &taxonomy->labels[pair->label], *b = &taxonomy->labels[pair->other];
    const double ratio = (double)a->bases * (double)b->genomes / ((double)b->bases * (double)a->genomes);
    return ratio <= MOST_SIZE_RATIO && ratio >= 1 / MOST_SIZE_RATIO;
}

static bool is_one_species(const Resemblance *pair) {
    return pair->shared >= STRAIN_SHARED && 2 * pair->close >= pair->shared;
}

/* ---- Warnings ---- */

typedef struct {
    const Progress *progress;
    Names said;
} Warnings;

/* Takes the text. Both genomes of a pair give the same one. */
static void warn(Warnings *warnings, char *text) {
    bool is_new = false;
    names_add(&warnings->said, text, &is_new);
    if (is_new && warnings->said.count <= MOST_WARNINGS)
        progress_note(warnings->progress, "warning: %s", text);
    free(text);
}

/* Twins are named with the first of them alone. */
static void warn_of_pairs(const Taxonomy *taxonomy, const Resemblances *found, Warnings *warnings) {
    bool *has_twin = allocate(taxonomy->label_count, sizeof *has_twin);
    for (const Resemblance *pair = found->items; pair < found->items + found->count; pair++) {
        const size_t first = min_size(pair->label, pair->other), second = max_size(pair->label, pair->other);
        const Label *a = &taxonomy->labels[first], *b = &taxonomy->labels[second];
        const int a_species = label_species(taxonomy, first), b_species = label_species(taxonomy, second);
        const bool are_parted = has_lineage(a) && has_lineage(b) && !taxon_within(taxonomy, a_species, b_species) &&
                                !taxon_within(taxonomy, b_species, a_species);
        if (!are_kin(taxonomy, pair) || has_twin[second])
            continue;
        if ((has_twin[second] = pair->exact >= TWIN_EXACT))
            warn(warnings, text_printf("\"%s\" and \"%s\" are twins%s: hardly a read can tell their genomes apart",
                                       a->name, b->name, are_parted ? " in different species" : ""));
        else if (are_parted && pair->close >= SURELY_ONE_SPECIES)
            warn(warnings, text_printf("\"%s\" and \"%s\" are one species by their genomes, but not by their lineages",
                                       a->name, b->name));
    }
    free(has_twin);
}

static size_t labels_in(const Taxonomy *taxonomy, int clade) {
    return (size_t)(taxonomy->taxa[clade].end - clade) - (taxonomy->taxa[clade].label < 0);
}

static void warn_of_strangers(const Taxonomy *taxonomy, const Resemblances *found, Warnings *warnings) {
    bool *has_kin = allocate(taxonomy->label_count, sizeof *has_kin);
    for (const Resemblance *pair = found->items; pair < found->items + found->count; pair++)
        if (label_species(taxonomy, pair->label) == label_species(taxonomy, pair->other))
            has_kin[pair->label] = has_kin[pair->other] = true;
    for (size_t label = 0; label < taxonomy->label_count; label++) {
        const int species = label_species(taxonomy, label);
        const Label *own = &taxonomy->labels[label];
        if (!has_kin[label] && taxonomy->taxa[species].rank == RANK_SPECIES && labels_in(taxonomy, species) > 1 &&
            own->bases >= (uint64_t)USUAL_PROBES * PROBE_BASES)
            warn(warnings, text_printf("\"%s\" is unlike every other label of its species, %s", own->name,
                                       taxonomy->taxa[species].name));
    }
    free(has_kin);
}

/* ---- Groups: sets of labels, each known by its first ---- */

typedef struct {
    size_t first, size;
} Membership;

static size_t first_of(Membership *sets, size_t label) {
    while (sets[label].first != label)
        label = sets[label].first = sets[sets[label].first].first;
    return label;
}

static Membership *link_labels(const Taxonomy *taxonomy, const Resemblances *found, bool as_species) {
    Membership *sets = allocate(taxonomy->label_count, sizeof *sets);
    for (size_t label = 0; label < taxonomy->label_count; label++)
        sets[label] = (Membership){label, 1};
    for (const Resemblance *pair = found->items; pair < found->items + found->count; pair++) {
        const size_t a = first_of(sets, pair->label), b = first_of(sets, pair->other);
        if (a == b || has_lineage(&taxonomy->labels[a]) || has_lineage(&taxonomy->labels[b]) ||
            !are_kin(taxonomy, pair) || (as_species && !is_one_species(pair)))
            continue;
        sets[max_size(a, b)].first = min_size(a, b);
        sets[min_size(a, b)].size = sets[a].size + sets[b].size;
    }
    return sets;
}

/* For each set, the closest pair of one of its labels and a label with a lineage that is of its species, or NULL. */
static const Resemblance **find_anchors(const Taxonomy *taxonomy, const Resemblances *found, Membership *species) {
    const Resemblance **anchors = allocate(taxonomy->label_count, sizeof(Resemblance *));
    for (const Resemblance *pair = found->items; pair < found->items + found->count; pair++) {
        const Resemblance **held = &anchors[first_of(species, pair->label)];
        if (has_lineage(&taxonomy->labels[pair->other]) && are_kin(taxonomy, pair) && is_one_species(pair) &&
            taxonomy->taxa[label_species(taxonomy, pair->other)].rank == RANK_SPECIES &&
            (!*held || pair->close > (*held)->close))
            *held = pair;
    }
    return anchors;
}

static void name_group(Lineage *lineage, Rank rank, const Label *first, const char *suffix) {
    char *name = text_printf("%s%s", first->name, suffix);
    lineage_set(lineage, rank, name, 0);
    free(name);
}

/* Returns how many labels got a lineage. */
static size_t group_labels(Taxonomy *taxonomy, const Resemblances *found) {
    Membership *species = link_labels(taxonomy, found, true), *genera = link_labels(taxonomy, found, false);
    const Resemblance **anchors = find_anchors(taxonomy, found, species);
    size_t grouped = 0;
    for (size_t number = 0; number < taxonomy->label_count; number++) {
        Label *label = &taxonomy->labels[number];
        const size_t own = first_of(species, number), genus = first_of(genera, number);
        if (has_lineage(label))
            continue;
        if (anchors[own]) {
            label->lineage = lineage_copy(&taxonomy->labels[anchors[own]->other].lineage, RANK_SPECIES);
            name_group(&label->lineage, RANK_SPECIES, &taxonomy->labels[anchors[own]->other], "");
        } else {
            if (species[own].size > 1)
                name_group(&label->lineage, RANK_SPECIES, &taxonomy->labels[own], " group");
            if (genera[genus].size > species[own].size)
                name_group(&label->lineage, RANK_GENUS, &taxonomy->labels[genus], " cluster");
        }
        grouped += label->grouped = has_lineage(label);
    }
    free((void *)anchors);
    free(genera);
    free(species);
    return grouped;
}

void forget_groups(Taxonomy *taxonomy) {
    for (Label *label = taxonomy->labels; label < taxonomy->labels + taxonomy->label_count; label++)
        if (label->grouped) {
            lineage_free(&label->lineage);
            label->grouped = false;
        }
    taxonomy_link(taxonomy);
}

/* ---- The two surveys ---- */

static size_t usual_probes(const Taxonomy *taxonomy) {
    size_t genomes = 0;
    for (size_t label = 0; label < taxonomy->label_count; label++)
        genomes += taxonomy->labels[label].genomes;
    return min_size(USUAL_PROBES, pieces_of(MOST_PROBES, max_size(1, genomes)));
}

/* Of the species that have several labels, which may be new. A probe costs an alignment for each of those. Returns
 * whether there are any. */
static bool plan_strain_probes(const Taxonomy *taxonomy, size_t *probes) {
    size_t alignments = 0, genomes = 0;
    for (size_t label = 0; label < taxonomy->label_count; label++) {
        const int species = label_species(taxonomy, label);
        const size_t strains = taxonomy->taxa[species].rank == RANK_SPECIES ? labels_in(taxonomy, species) : 0;
        probes[label] = strains > 1;
        genomes += probes[label] * taxonomy->labels[label].genomes;
        alignments += probes[label] * taxonomy->labels[label].genomes * strains;
    }
    if (genomes == 0)
        return false;
    const size_t affordable = min_size(MOST_STRAIN_ALIGNMENTS / alignments, MOST_PROBES / genomes);
    const size_t each = max_size(usual_probes(taxonomy), min_size(STRAIN_PROBES, affordable));
    for (size_t label = 0; label < taxonomy->label_count; label++)
        probes[label] *= each;
    return true;
}

int find_kinship(SeedModel *model, const RunOptions *run, Error *error) {
    Taxonomy *taxonomy = model->taxonomy;
    size_t *probes = allocate(taxonomy->label_count, sizeof *probes);
    const size_t usual = usual_probes(taxonomy);
    for (size_t label = 0; label < taxonomy->label_count; label++)
        probes[label] = taxonomy->labels[label].host ? 0 : usual;
    Resemblances found = {0};
    int status = survey_genomes(model, probes, run->pool, &found, error);
    if (status == 0) {
        Warnings warnings = {.progress = &run->progress};
        warn_of_pairs(taxonomy, &found, &warnings);
        warn_of_strangers(taxonomy, &found, &warnings);
        if (warnings.said.count > MOST_WARNINGS)
            progress_note(&run->progress, "and %zu more such warnings", warnings.said.count - MOST_WARNINGS);
        names_free(&warnings.said);
        const size_t grouped = group_labels(taxonomy, &found);
        if (grouped) {
            taxonomy_link(taxonomy);
            progress_note(&run->progress, "%zu labels without a lineage are grouped with those that they resemble",
                          grouped);
        }
    }
    if (status == 0 && plan_strain_probes(taxonomy, probes))
        status = survey_genomes(model, probes, run->pool, NULL, error);
    free(found.items);
    free(probes);
    return status;
}
