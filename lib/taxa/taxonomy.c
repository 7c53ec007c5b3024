#include "lib/taxa/taxonomy.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

enum { SHARE_STEPS = 1000000 };
static const char TENSOR[] = "taxonomy";

Taxonomy *taxonomy_create(void) {
    return allocate(1, sizeof(Taxonomy));
}

void taxonomy_free(Taxonomy *taxonomy) {
    if (!taxonomy)
        return;
    taxonomy_unlink(taxonomy);
    for (size_t i = 0; i < taxonomy->label_count; i++)
        lineage_free(&taxonomy->labels[i].lineage);
    free(taxonomy->labels);
    names_free(&taxonomy->label_names);
    free(taxonomy);
}

static int check_name(const char *name, Error *error) {
    if (!*name)
        return error_set(error, "the label is empty");
    if (strcasecmp(name, RANK_NAMES[RANK_ROOT]) == 0 || strcasecmp(name, "root") == 0)
        return error_set(error, "\"%s\" cannot be a label, because results use that word", name);
    return check_cell_name(name, error);
}

static int merge_lineage(Label *label, const Lineage *lineage, Error *error) {
    Lineage *known = &label->lineage;
    for (int rank = 0; rank < RANK_COUNT; rank++) {
        const char *given = lineage->names[rank];
        if (!given)
            continue;
        if (known->names[rank] && !same_name(known->names[rank], given))
            return error_set(error, "the label \"%s\" is in the %s \"%s\" here, but in \"%s\" before", label->name,
                             RANK_NAMES[rank], given, known->names[rank]);
        if (check_cell_name(given, error) < 0)
            return -1;
        known->names[rank] = known->names[rank] ? known->names[rank] : text_copy(given);
        known->taxids[rank] = known->taxids[rank] ? known->taxids[rank] : lineage->taxids[rank];
    }
    return 0;
}

int taxonomy_add_label(Taxonomy *taxonomy, const char *name, const Lineage *lineage, uint32_t taxid, bool host,
                       Error *error) {
    if (check_name(name, error) < 0)
        return -1;
    host |= strcasecmp(name, HOST_LABEL) == 0;
    bool is_new = false;
    int number = names_add(&taxonomy->label_names, name, &is_new);
    if (is_new) {
        taxonomy->labels = grow(taxonomy->labels, &taxonomy->label_capacity, (size_t)number + 1, sizeof(Label));
        taxonomy->labels[taxonomy->label_count++] = (Label){.name = taxonomy->label_names.texts[number], .host = host};
    }
    Label *label = &taxonomy->labels[number];
    if (label->host != host)
        return error_set(error, "the label \"%s\" is given both to a host and to a microbe", name);
    label->taxid = label->taxid ? label->taxid : taxid;
    return merge_lineage(label, lineage, error) < 0 ? -1 : number;
}

int taxonomy_add(Taxonomy *taxonomy, const char *name, const char *lineage, uint32_t taxid, bool host, Error *error) {
    Lineage parsed = {0};
    const int number = lineage_parse(lineage, &parsed, error) < 0
                           ? -1
                           : taxonomy_add_label(taxonomy, name, &parsed, taxid, host, error);
    lineage_free(&parsed);
    return number;
}

void taxonomy_count_genome(Taxonomy *taxonomy, int label, uint64_t bases) {
    taxonomy->labels[label].genomes++;
    taxonomy->labels[label].bases += bases;
}

int taxonomy_find_label(const Taxonomy *taxonomy, const char *name) {
    return names_find(&taxonomy->label_names, name);
}

int taxonomy_find(const Taxonomy *taxonomy, Rank rank, const char *name) {
    int number = names_find(&taxonomy->taxon_names[rank], name);
    return number < 0 ? -1 : taxonomy->taxon_names[rank].values[number];
}

int taxon_at_rank(const Taxonomy *taxonomy, int taxon, Rank rank) {
    while (taxonomy->taxa[taxon].rank > rank)
        taxon = taxonomy->taxa[taxon].parent;
    return taxonomy->taxa[taxon].rank == rank ? taxon : -1;
}

/* Makes a label of `collapsed` from a taxon of `taxonomy`, with the taxids of a label below it. */
static int add_taxon_as_label(Taxonomy *collapsed, const Taxonomy *taxonomy, int taxon, const Label *below,
                              Error *error) {
    const Taxon *taxa = taxonomy->taxa;
    if (taxonomy_find_label(collapsed, taxa[taxon].name) >= 0)
        return error_set(error, "\"%s\" would be the name of two labels", taxa[taxon].name);
    bool host = taxa[taxon].rank == RANK_HOST;
    Lineage lineage = {0};
    for (int t = taxon; t != ROOT_TAXON && !host; t = taxa[t].parent) {
        lineage.names[taxa[t].rank] = taxa[t].name;
        lineage.taxids[taxa[t].rank] = below->lineage.taxids[taxa[t].rank];
    }
    uint32_t taxid = taxa[taxon].label < 0 ? 0 : taxonomy->labels[taxa[taxon].label].taxid;
    return taxonomy_add_label(collapsed, taxa[taxon].name, &lineage, taxid, host, error);
}

Taxonomy *taxonomy_collapse(const Taxonomy *taxonomy, Rank rank, int *new_labels, Error *error) {
    if (!taxonomy->has_rank[rank]) {
        error_format(error, "no label has a %s in its lineage", RANK_NAMES[rank]);
        return NULL;
    }
    Taxonomy *collapsed = taxonomy_create();
    int *made = allocate(taxonomy->taxon_count, sizeof *made); /* each taxon's new label, plus one */
    for (size_t i = 0; i < taxonomy->label_count; i++) {
        const Label *label = &taxonomy->labels[i];
        int ancestor = taxon_at_rank(taxonomy, label->taxon, rank);
        int taxon = ancestor < 0 ? label->taxon : ancestor;
        if (!made[taxon] && !(made[taxon] = add_taxon_as_label(collapsed, taxonomy, taxon, label, error) + 1)) {
            taxonomy_free(collapsed);
            free(made);
            return NULL;
        }
        new_labels[i] = made[taxon] - 1;
        collapsed->labels[new_labels[i]].genomes += label->genomes;
        collapsed->labels[new_labels[i]].bases += label->bases;
    }
    free(made);
    taxonomy_link(collapsed);
    return collapsed;
}

void taxonomy_save(const Taxonomy *taxonomy, ModelWriter *writer) {
    Buffer text = {0};
    for (size_t i = 0; i < taxonomy->label_count; i++) {
        const Label *label = &taxonomy->labels[i];
        buffer_format(&text, "%s\t", label->name);
        lineage_format(&label->lineage, &text);
        buffer_format(&text, "\t%" PRIu32 "\t%" PRIu64 "\t%" PRIu64 "\t%d\t%d", label->taxid, label->genomes,
                      label->bases, label->host, label->grouped);
        const Overlap *overlap = &label->overlap;
        buffer_format(&text, "\t%ld\t%ld\t%ld\t", lroundf(overlap->label_ties * SHARE_STEPS),
                      lroundf(overlap->species_ties * SHARE_STEPS), lroundf(overlap->resemblance * SHARE_STEPS));
        lineage_format_taxids(&label->lineage, &text);
        buffer_char(&text, '\n');
    }
    model_writer_give(writer, TENSOR, TENSOR_U8, SHAPE(text.length), text.data);
}

static bool take_number(char **rest, uint64_t max, uint64_t *value) {
    const char *field = strsep(rest, "\t");
    if (!field || !isdigit((unsigned char)*field))
        return false;
    char *end = NULL;
    errno = 0;
    *value = strtoull(field, &end, 10);
    return !*end && !errno && *value <= max;
}

static bool take_survey(char **rest, Label *label) {
    uint64_t value = 0;
    float *shares[] = {&label->overlap.label_ties, &label->overlap.species_ties, &label->overlap.resemblance};
    bool sound = take_number(rest, 1, &value);
    label->grouped = value;
    for (size_t i = 0; sound && i < COUNT_OF(shares); i++) {
        sound = take_number(rest, SHARE_STEPS, &value);
        *shares[i] = (float)value / SHARE_STEPS;
    }
    return sound;
}

/* Further fields are left for later releases. */
static int load_label(Taxonomy *taxonomy, char *line, Error *error) {
    const char *name = strsep(&line, "\t");
    const char *lineage = strsep(&line, "\t");
    uint64_t taxid = 0;
    uint64_t genomes = 0;
    uint64_t bases = 0;
    uint64_t host = 0;
    if (!lineage || !take_number(&line, UINT32_MAX, &taxid) || !take_number(&line, UINT64_MAX, &genomes) ||
        !take_number(&line, UINT64_MAX, &bases) || !take_number(&line, 1, &host))
        return error_set(error, "the label \"%s\" lacks a field", name);
    if (taxonomy_find_label(taxonomy, name) >= 0)
        return error_set(error, "the label \"%s\" occurs twice", name);
    int number = taxonomy_add(taxonomy, name, lineage, (uint32_t)taxid, host, error);
    if (number < 0)
        return -1;
    taxonomy->labels[number].genomes = genomes;
    taxonomy->labels[number].bases = bases;
    if (line && !take_survey(&line, &taxonomy->labels[number]))
        return error_set(error, "the label \"%s\" lacks a field", name);
    return line ? lineage_parse_taxids(strsep(&line, "\t"), &taxonomy->labels[number].lineage, error) : 0;
}

Taxonomy *taxonomy_load(const ModelFile *model, Error *error) {
    Shape *shape = SHAPE(ANY_SIZE);
    const char *stored = model_tensor(model, TENSOR, TENSOR_U8, shape, error);
    if (!stored)
        return NULL;
    char *text = allocated(strndup(stored, shape->size[0]));
    Taxonomy *taxonomy = taxonomy_create();
    int status = *text ? 0 : error_set(error, "it has no labels");
    for (char *rest = text; status == 0 && rest && *rest;)
        status = load_label(taxonomy, strsep(&rest, "\n"), error);
    free(text);
    if (status < 0) {
        model_blame(model, error);
        taxonomy_free(taxonomy);
        return NULL;
    }
    taxonomy_link(taxonomy);
    return taxonomy;
}

Taxonomy *taxonomy_load_path(const char *model_path, Error *error) {
    ModelFile *model = model_open(model_path, "reads", error);
    Taxonomy *taxonomy = model ? taxonomy_load(model, error) : NULL;
    model_close(model);
    return taxonomy;
}
