/* The reading half of taxdump.h. */
#include <stdlib.h>
#include <unistd.h>

#include "lib/base/random.h"
#include "lib/io/input.h"
#include "lib/math/sort.h"
#include "lib/taxa/taxdump.h"

enum { MOST_FIELDS = 4, DEEPEST_NODE = 256 /* NCBI's lie under 50 deep; more is a cycle */ };

typedef struct {
    uint32_t taxid;
    uint32_t parent; /* of a merged taxid: the one that replaces it */
    uint32_t name;   /* where it starts in `names`; 0 for none */
    uint8_t rank;    /* the root for those that lineages lack */
    bool is_merged;
} DumpNode;

struct Taxdump {
    DumpNode *nodes; /* by rising taxid, once all are read */
    size_t count, capacity;
    Buffer names;
    uint64_t *by_name; /* made when it is first needed: a hash of a name, then the node's index, rising */
    size_t named_count;
};

static int by_taxid(const void *left, const void *right) {
    const uint32_t a = ((const DumpNode *)left)->taxid, b = ((const DumpNode *)right)->taxid;
    return (a > b) - (a < b);
}

static DumpNode *find_node(const Taxdump *taxdump, uint32_t taxid) {
    return bsearch(&(DumpNode){.taxid = taxid}, taxdump->nodes, taxdump->count, sizeof(DumpNode), by_taxid);
}

typedef int DumpRow(Taxdump *taxdump, char **fields, Error *error);

static int add_link(Taxdump *taxdump, char **fields, DumpNode node, Error *error) {
    if (taxid_parse(fields[0], &node.taxid, error) < 0 || taxid_parse(fields[1], &node.parent, error) < 0)
        return -1;
    taxdump->nodes = grow(taxdump->nodes, &taxdump->capacity, taxdump->count + 1, sizeof node);
    taxdump->nodes[taxdump->count++] = node;
    return 0;
}

/* Before 2025 the top rank was the superkingdom. Since then, viruses have no domain. */
static int add_node(Taxdump *taxdump, char **fields, Error *error) {
    const int rank =
        word_index(fields[2], WORDS("superkingdom", "acellular root")) >= 0 ? RANK_DOMAIN : rank_find(fields[2]);
    return add_link(taxdump, fields,
                    (DumpNode){.rank = rank >= RANK_DOMAIN && rank <= RANK_SPECIES ? (uint8_t)rank : 0}, error);
}

static int add_merged(Taxdump *taxdump, char **fields, Error *error) {
    return add_link(taxdump, fields, (DumpNode){.is_merged = true}, error);
}

static int add_name(Taxdump *taxdump, char **fields, Error *error) {
    uint32_t taxid = 0;
    if (strcmp(fields[3], "scientific name") != 0)
        return 0;
    if (taxid_parse(fields[0], &taxid, error) < 0)
        return -1;
    if (taxdump->names.length > UINT32_MAX)
        return error_set(error, "the names take over 4 GB");
    DumpNode *node = find_node(taxdump, taxid);
    if (node) {
        node->name = (uint32_t)taxdump->names.length;
        buffer_append(&taxdump->names, fields[1], strlen(fields[1]) + 1);
    }
    return 0;
}

/* Fields end in a tab and a bar, and a tab follows all but the last. */
static bool split_fields(char *line, char **fields, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char *end = strchrnul(fields[i] = line, '\t');
        if (*end ? end[1] != '|' : i + 1 < count)
            return false;
        line = *end ? end + 2 + (end[2] == '\t') : end;
        *end = '\0';
    }
    return true;
}

static char *dump_path(const char *folder, const char *name) {
    char *plain = text_printf("%s/%s", folder, name), *packed = text_printf("%s.gz", plain);
    const bool is_packed = access(plain, F_OK) < 0 && access(packed, F_OK) == 0;
    free(is_packed ? plain : packed);
    return is_packed ? packed : plain;
}

static int read_rows(Taxdump *taxdump, const char *path, size_t field_count, DumpRow *add, Error *error) {
    Input *input = input_open(path, error);
    char *line = NULL, *fields[MOST_FIELDS];
    size_t length = 0;
    int got = input ? 1 : -1;
    for (size_t number = 1; got > 0 && (got = input_line(input, &line, &length, error)) > 0; number++) {
        if (length && !split_fields(line, fields, field_count))
            got = error_set(error, "%s: line %zu: is no row of a taxdump, or is cut short", path, number);
        else if (length && add(taxdump, fields, error) < 0)
            got = error_set(error, "%s: line %zu: %s", path, number, error->message);
    }
    input_close(input);
    return got;
}

Taxdump *taxdump_read(const char *folder, Error *error) {
    Taxdump *taxdump = allocate(1, sizeof *taxdump);
    buffer_char(&taxdump->names, '\0');
    char *nodes = dump_path(folder, "nodes.dmp"), *names = dump_path(folder, "names.dmp");
    char *merged = dump_path(folder, "merged.dmp");
    int status = read_rows(taxdump, nodes, 3, add_node, error);
    if (status == 0 && taxdump->count == 0)
        status = error_set(error, "%s: is empty", nodes);
    if (status == 0 && access(merged, F_OK) == 0)
        status = read_rows(taxdump, merged, 2, add_merged, error);
    if (status == 0) {
        qsort(taxdump->nodes, taxdump->count, sizeof(DumpNode), by_taxid);
        status = read_rows(taxdump, names, MOST_FIELDS, add_name, error);
    }
    for (const DumpNode *node = taxdump->nodes; status == 0 && node < taxdump->nodes + taxdump->count; node++)
        if (node->rank != RANK_ROOT && !node->name)
            status = error_set(error, "%s: has no name for the taxid %u; is it cut short, or of another taxdump?",
                               names, node->taxid);
    free(merged);
    free(names);
    free(nodes);
    if (status == 0)
        return taxdump;
    taxdump_free(taxdump);
    return NULL;
}

void taxdump_free(Taxdump *taxdump) {
    if (!taxdump)
        return;
    free(taxdump->nodes);
    buffer_free(&taxdump->names);
    free(taxdump->by_name);
    free(taxdump);
}

uint32_t taxdump_lineage(const Taxdump *taxdump, uint32_t taxid, Lineage *lineage) {
    const DumpNode *own = NULL, *node = find_node(taxdump, taxid), *ranked[RANK_COUNT] = {0};
    for (int depth = 0; node && depth < DEEPEST_NODE; depth++) {
        own = own || node->is_merged ? own : node;
        ranked[node->rank] = node;
        node = node->parent == node->taxid ? NULL : find_node(taxdump, node->parent);
    }
    if (own && ranked[RANK_SPECIES] && ranked[RANK_SPECIES] != own && ranked[RANK_DOMAIN] &&
        same_name(taxdump->names.data + ranked[RANK_DOMAIN]->name, "Viruses"))
        ranked[RANK_STRAIN] = own;
    for (Rank rank = RANK_DOMAIN; rank <= RANK_STRAIN; rank++)
        if (ranked[rank])
            lineage_set(lineage, rank, taxdump->names.data + ranked[rank]->name, ranked[rank]->taxid);
    return own ? own->taxid : 0;
}

static uint64_t name_key(const char *name) {
    uint64_t hash = 0;
    for (; *name; name++)
        hash = hash * 31 + (unsigned char)name_fold(*name);
    return mix64(hash) << 32;
}

static void index_names(Taxdump *taxdump) {
    taxdump->by_name = allocate(taxdump->count, sizeof *taxdump->by_name);
    for (size_t i = 0; i < taxdump->count; i++)
        if (taxdump->nodes[i].rank != RANK_ROOT)
            taxdump->by_name[taxdump->named_count++] = name_key(taxdump->names.data + taxdump->nodes[i].name) | i;
    sort_keys(taxdump->by_name, taxdump->named_count);
}

/* The names that a node's lineage shares with another, or -1 if they are of different domains. */
static int agreement(const Taxdump *taxdump, const DumpNode *node, const Lineage *other) {
    Lineage own = {0};
    taxdump_lineage(taxdump, node->taxid, &own);
    int shared = 0;
    for (Rank rank = RANK_SPECIES; rank >= RANK_DOMAIN; rank--)
        if (own.names[rank] && other->names[rank])
            shared = same_name(own.names[rank], other->names[rank]) ? shared + 1 : rank == RANK_DOMAIN ? -1 : shared;
    lineage_free(&own);
    return shared;
}

uint32_t taxdump_find(Taxdump *taxdump, const char *name, Rank rank, const Lineage *lineage) {
    if (!taxdump->by_name)
        index_names(taxdump);
    const uint64_t key = name_key(name), *entry = taxdump->by_name, *const end = entry + taxdump->named_count;
    for (size_t left = taxdump->named_count; left > 0; left /= 2)
        entry += entry[left / 2] < key ? left - left / 2 : 0;
    uint32_t found = 0;
    for (int best = -1; entry < end && *entry >> 32 == key >> 32; entry++) {
        const DumpNode *node = &taxdump->nodes[(uint32_t)*entry];
        if ((rank != RANK_ROOT && node->rank != rank) || !same_name(name, taxdump->names.data + node->name))
            continue;
        const int shared = agreement(taxdump, node, lineage);
        found = shared > best ? node->taxid : shared == best ? 0 : found;
        best = shared > best ? shared : best;
    }
    return found;
}
