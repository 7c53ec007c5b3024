#include "lib/taxa/read_truth.h"

#include <stdlib.h>

#include "lib/io/mates.h"
#include "lib/io/table.h"

enum { TAKEN = -1 };

struct ReadTruth {
    const Taxonomy *taxonomy;
    const char *path;
    Names spellings; /* of the model's taxa; the values here and below are taxa */
    Names reads;     /* of the table */
    size_t used;
    Buffer spelling;
    Buffer lone; /* the name in the last row, unless that completed a pair */
};

/* Returns whether the name is new. */
static bool enter(Names *names, const char *name, size_t length, int taxon) {
    bool is_new = false;
    size_t number = (size_t)names_add_part(names, name, length, &is_new);
    names->values[number] = taxon;
    return is_new;
}

/* Read ids cannot hold spaces, so '_' counts as one; letter case is ignored. */
static char *spell(ReadTruth *truth, const char *name, size_t length) {
    truth->spelling.length = 0;
    for (size_t i = 0; i < length; i++)
        buffer_char(&truth->spelling, name_fold(name[i]));
    return buffer_string(&truth->spelling);
}

/* Drops words from the end until a taxon is left: from a strain to its species, from that to its genus. */
static int taxon_named(ReadTruth *truth, const char *name, size_t length) {
    char *words = spell(truth, name, length);
    for (char *end = words + length; end; end = strrchr(words, ' ')) {
        *end = '\0';
        int number = names_find(&truth->spellings, words);
        if (number >= 0)
            return truth->spellings.values[number];
    }
    return ROOT_TAXON;
}

static int deepen_by_lineage(const Taxonomy *taxonomy, const char *text, int *taxon, Error *error) {
    Lineage lineage = {0};
    int status = lineage_parse(text, &lineage, error);
    for (Rank rank = RANK_DOMAIN; status == 0 && rank < RANK_COUNT; rank++) {
        int found = lineage.names[rank] ? taxonomy_find(taxonomy, rank, lineage.names[rank]) : -1;
        if (found >= 0 && rank > taxonomy->taxa[*taxon].rank)
            *taxon = found;
    }
    lineage_free(&lineage);
    return status;
}

static Sequence read_named(const char *header) {
    return (Sequence){.header = header, .header_length = strlen(header), .name_length = strcspn(header, " ")};
}

/* Rows get the ids that calls have, so neighbouring mates of one source are one read. Returns whether it is new. */
static bool enter_read(ReadTruth *truth, const char *header, int taxon) {
    const Sequence last = read_named(buffer_string(&truth->lone)), read = read_named(header);
    size_t id_length = 0;
    const bool paired = mates_relation(&last, &read, MATES_AS_NEIGHBOURS, &id_length) == MATES_PAIRED &&
                        truth->reads.values[truth->reads.count - 1] == taxon;
    const bool is_entered = paired && id_length == mates_lone_id_length(&last);
    truth->lone.length = 0;
    if (!paired) {
        buffer_text(&truth->lone, header);
        id_length = mates_lone_id_length(&read);
    } else if (!is_entered) {
        truth->reads.values[truth->reads.count - 1] = TAKEN;
        truth->used++;
    }
    return is_entered || enter(&truth->reads, header, id_length, taxon);
}

static int read_rows(ReadTruth *truth, Table *table, const char *const *required, Error *error) {
    const int id = table_column(table, required[0]), source = table_column(table, required[1]);
    const int lineage = table_column(table, "lineage");
    int got = 0;
    while ((got = table_next(table, error)) > 0) {
        const char *name = table_cell(table, source);
        if (!*table_cell(table, id) || (!*name && !*table_cell(table, lineage)))
            return table_error(table, error, "the row needs a read and its taxon");
        int taxon = taxon_named(truth, name, strlen(name));
        if (deepen_by_lineage(truth->taxonomy, table_cell(table, lineage), &taxon, error) < 0)
            return table_error(table, error, "%s", error->message);
        if (!enter_read(truth, table_cell(table, id), taxon))
            return table_error(table, error, "the read \"%s\" occurs twice", table_cell(table, id));
    }
    return got;
}

ReadTruth *read_truth_open(const char *path, const Taxonomy *taxonomy, Error *error) {
    ReadTruth *truth = allocate(1, sizeof *truth);
    *truth = (ReadTruth){.taxonomy = taxonomy, .path = path};
    /* Of namesakes, the deeper comes later and stays. */
    for (size_t t = ROOT_TAXON + 1; t < taxonomy->taxon_count; t++) {
        const size_t length = strlen(taxonomy->taxa[t].name);
        enter(&truth->spellings, spell(truth, taxonomy->taxa[t].name, length), length, (int)t);
    }
    if (!path)
        return truth;
    const char *const required[] = {"read_id|read|id", "taxon|label|species", NULL};
    Table *table = table_open(path, required, error);
    const char *const known[] = {required[0], required[1], "lineage", NULL};
    if (!table || table_check_headings(table, known, error) < 0 || read_rows(truth, table, required, error) < 0) {
        read_truth_close(truth);
        truth = NULL;
    }
    table_close(table);
    return truth;
}

void read_truth_close(ReadTruth *truth) {
    if (!truth)
        return;
    names_free(&truth->spellings);
    names_free(&truth->reads);
    buffer_free(&truth->spelling);
    buffer_free(&truth->lone);
    free(truth);
}

int read_truth_find(ReadTruth *truth, const char *id, Error *error) {
    if (!truth->path) {
        const char *bar = strchr(id, '|');
        return bar ? taxon_named(truth, id, (size_t)(bar - id))
                   : error_set(error, "the read \"%s\" is not named \"taxon|...\"; give its source with --truth", id);
    }
    const int number = names_find(&truth->reads, id);
    if (number < 0)
        return error_set(error, "the read \"%s\" is not in %s", id, truth->path);
    const int taxon = truth->reads.values[number];
    if (taxon == TAKEN)
        return error_set(error, "the read \"%s\" occurs twice", id);
    truth->reads.values[number] = TAKEN;
    truth->used++;
    return taxon;
}

size_t read_truth_unused(const ReadTruth *truth) {
    return truth->reads.count - truth->used;
}
