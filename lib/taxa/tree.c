/* From the labels' lineages to a tree. */
#include "lib/taxa/taxonomy.h"

#include <stdlib.h>

typedef struct {
    const char *name; /* as the lineage spells it */
    Rank rank;
    int parent, label;
    int first_child, last_child, next_sibling; /* 0 for none, since the root is nobody's child */
    int next_namesake;
} Node;

typedef struct {
    Node *nodes;
    size_t count, capacity;
    Names keys; /* rank and folded name; the value is the first node that has them */
} TreeDraft;

/* The head of the list of nodes with that rank and name; valid until the next call. */
static int *namesakes(TreeDraft *draft, Rank rank, const char *name) {
    char *key = text_printf("%d%s", rank, name);
    for (char *c = key; *c; c++)
        *c = name_fold(*c);
    int number = names_add(&draft->keys, key, NULL);
    free(key);
    return &draft->keys.values[number];
}

static int add_node(TreeDraft *draft, int parent, Rank rank, const char *name) {
    draft->nodes = grow(draft->nodes, &draft->capacity, draft->count + 1, sizeof(Node));
    Node *nodes = draft->nodes;
    int node = (int)draft->count++;
    nodes[node] = (Node){.name = name, .rank = rank, .parent = parent, .label = -1};
    if (parent < 0)
        return node;
    *(nodes[parent].last_child ? &nodes[nodes[parent].last_child].next_sibling : &nodes[parent].first_child) = node;
    nodes[parent].last_child = node;
    int *head = namesakes(draft, rank, name);
    nodes[node].next_namesake = *head;
    *head = node;
    return node;
}

/* Gaps contradict nothing, so a lineage that leaves ranks out joins one that has them. */
static bool fits(const TreeDraft *draft, int node, const Lineage *lineage) {
    for (; node != ROOT_TAXON; node = draft->nodes[node].parent) {
        const char *name = lineage->names[draft->nodes[node].rank];
        if (name && !same_name(name, draft->nodes[node].name))
            return false;
    }
    return true;
}

/* The oldest node of the lineage's name at that rank whose ancestors fit, or the root. A name like "uncultured" has
 * thousands of nodes, so an answer is remembered under the lineage down to that rank. */
static int find_node(TreeDraft *draft, const Lineage *lineage, Rank rank) {
    int newest = lineage->names[rank] ? *namesakes(draft, rank, lineage->names[rank]) : ROOT_TAXON;
    if (newest == ROOT_TAXON || !draft->nodes[newest].next_namesake)
        return fits(draft, newest, lineage) ? newest : ROOT_TAXON;
    Lineage upper = {0};
    memcpy(upper.names, lineage->names, (rank + 1) * sizeof *upper.names);
    Buffer key = {0};
    lineage_format(&upper, &key);
    int *found = namesakes(draft, RANK_ROOT, buffer_string(&key));
    buffer_free(&key);
    for (int node = *found ? ROOT_TAXON : newest; node; node = draft->nodes[node].next_namesake)
        if (fits(draft, node, lineage))
            *found = node;
    return *found;
}

/* The node of the lineage's last name. */
static int add_lineage(TreeDraft *draft, const Lineage *lineage) {
    int node = ROOT_TAXON;
    for (Rank rank = RANK_STRAIN; rank > RANK_ROOT && node == ROOT_TAXON; rank--)
        node = find_node(draft, lineage, rank);
    for (Rank rank = draft->nodes[node].rank + 1; rank <= RANK_STRAIN; rank++)
        if (lineage->names[rank])
            node = add_node(draft, node, rank, lineage->names[rank]);
    return node;
}

static int place_label(TreeDraft *draft, const Label *label) {
    if (label->host)
        return add_node(draft, ROOT_TAXON, RANK_HOST, label->name);
    int node = add_lineage(draft, &label->lineage);
    Node last = draft->nodes[node];
    if (last.rank == RANK_STRAIN)
        return last.label < 0 ? node : add_node(draft, last.parent, RANK_STRAIN, label->name);
    if (last.label < 0 && same_name(label->name, last.name))
        return node;
    if (last.rank == RANK_SPECIES)
        return add_node(draft, node, RANK_STRAIN, label->name);
    Lineage as_species = label->lineage;
    as_species.names[RANK_SPECIES] = (char *)label->name;
    int species = find_node(draft, &as_species, RANK_SPECIES);
    return species && draft->nodes[species].label < 0 ? species : add_node(draft, node, RANK_SPECIES, label->name);
}

static int named_ranks(const Lineage *lineage) {
    int count = 0;
    for (int rank = 0; rank < RANK_COUNT; rank++)
        count += lineage->names[rank] != NULL;
    return count;
}

/* Fills taxa in depth-first order, and numbers[node] with each node's taxon. */
static void number_taxa(Taxonomy *taxonomy, const TreeDraft *draft, int *numbers) {
    const Node *nodes = draft->nodes;
    for (int node = ROOT_TAXON; node >= 0;) {
        int taxon = numbers[node] = (int)taxonomy->taxon_count++;
        taxonomy->taxa[taxon] = (Taxon){.rank = nodes[node].rank,
                                        .parent = node == ROOT_TAXON ? -1 : numbers[nodes[node].parent],
                                        .label = nodes[node].label};
        taxonomy->has_rank[nodes[node].rank] = true;
        int next = nodes[node].first_child;
        for (; !next && node >= 0; node = nodes[node].parent) {
            taxonomy->taxa[numbers[node]].end = taxon + 1;
            next = nodes[node].next_sibling;
        }
        node = next ? next : -1;
    }
}

static void name_taxon(Taxonomy *taxonomy, int taxon, const char *name, const char *parent) {
    Rank rank = taxonomy->taxa[taxon].rank;
    char *unique = text_copy(name);
    for (int attempt = 1; taxonomy_find(taxonomy, rank, unique) >= 0; attempt++) {
        free(unique);
        unique = attempt == 1 ? text_printf("%s (%s)", name, parent) : text_printf("%s (%s %d)", name, parent, attempt);
    }
    int number = names_add(&taxonomy->taxon_names[rank], unique, NULL);
    taxonomy->taxon_names[rank].values[number] = taxon;
    taxonomy->taxa[taxon].name = unique;
}

void taxonomy_link(Taxonomy *taxonomy) {
    taxonomy_unlink(taxonomy);
    TreeDraft draft = {0};
    add_node(&draft, -1, RANK_ROOT, RANK_NAMES[RANK_ROOT]);
    /* The fullest lineages go first, for the others to join. */
    for (int ranks = RANK_STRAIN; ranks >= 0; ranks--)
        for (size_t i = 0; i < taxonomy->label_count; i++) {
            Label *label = &taxonomy->labels[i];
            if (named_ranks(&label->lineage) == ranks) {
                label->taxon = place_label(&draft, label);
                draft.nodes[label->taxon].label = (int)i;
            }
        }
    int *numbers = allocate(draft.count, sizeof *numbers);
    taxonomy->taxa = allocate(draft.count, sizeof(Taxon));
    number_taxa(taxonomy, &draft, numbers);

    /* Labels are named first, so that they keep their own names. */
    for (size_t i = 0; i < taxonomy->label_count; i++) {
        Label *label = &taxonomy->labels[i];
        label->taxon = numbers[label->taxon];
        name_taxon(taxonomy, label->taxon, label->name, "");
    }
    for (size_t i = 0; i < draft.count; i++) {
        const Node *node = &draft.nodes[i];
        if (node->label < 0)
            name_taxon(taxonomy, numbers[i], node->name, node->parent > 0 ? draft.nodes[node->parent].name : "root");
    }
    free(numbers);
    free(draft.nodes);
    names_free(&draft.keys);
}

void taxonomy_unlink(Taxonomy *taxonomy) {
    for (size_t i = 0; i < taxonomy->taxon_count; i++)
        free(taxonomy->taxa[i].name);
    free(taxonomy->taxa);
    taxonomy->taxa = NULL;
    taxonomy->taxon_count = 0;
    for (int rank = 0; rank < RANK_COUNT; rank++) {
        names_free(&taxonomy->taxon_names[rank]);
        taxonomy->has_rank[rank] = false;
    }
}
