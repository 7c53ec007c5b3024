/* Tables that know genomes by file name or accession. They may be far longer than the list of genomes, so each row is
 * looked up as it is read. */
#include <jansson.h>
#include <stdlib.h>

#include "lib/io/folder.h"
#include "lib/io/input.h"
#include "lib/io/output.h"
#include "lib/taxa/sources/naming_columns.h"

/* An assembly's other copies and versions are the same organism, but its own row is preferred. */
typedef enum { FIT_NONE, FIT_OTHER_COPY, FIT_EXACT } RowFit;

typedef struct {
    RowFit fit;
    size_t table;               /* that it has its row from */
    bool has_label, is_settled; /* by the reference table, which goes before all */
} NamedState;

typedef struct {
    Listing *listing;
    Names keys;    /* names and accessions' numbers; the values are genomes */
    Names doubled; /* the keys of two genomes; the values are the second */
    NamedState *states;
    size_t table, used_rows;
} NameMatcher;

static void add_key(NameMatcher *matcher, const char *key, size_t length, size_t genome) {
    bool is_new = false;
    Names *names = names_find_part(&matcher->keys, key, length) < 0 ? &matcher->keys : &matcher->doubled;
    const int number = names_add_part(names, key, length, &is_new);
    if (is_new)
        names->values[number] = (int)genome;
}

static void index_genomes(NameMatcher *matcher) {
    const Listing *listing = matcher->listing;
    for (size_t i = 0; i < listing->count; i++) {
        const ListedGenome *genome = &listing->genomes[i];
        matcher->states[i].has_label = genome->naming.label != NULL;
        matcher->states[i].is_settled = lineage_depth(&genome->naming.lineage) != RANK_ROOT || genome->naming.taxid;
        if (genome->is_left_out || genome->is_in_library)
            continue;
        add_key(matcher, genome->name, strlen(genome->name), i);
        if (genome->accession)
            add_key(matcher, genome->accession + ACCESSION_NUMBER_START, ACCESSION_DIGITS, i);
    }
}

/* Sets *genome to the one that has the key, or leaves it. */
static int find_by_key(const NameMatcher *matcher, const char *key, size_t length, int *genome, Error *error) {
    const int first = names_find_part(&matcher->keys, key, length),
              second = names_find_part(&matcher->doubled, key, length);
    if (first >= 0)
        *genome = matcher->keys.values[first];
    if (second < 0)
        return 0;
    return error_set(
        error, "this row fits both %s and %s; remove or rename one, or join the pieces of one genome with cat",
        matcher->listing->genomes[*genome].path, matcher->listing->genomes[matcher->doubled.values[second]].path);
}

/* Returns a RowFit, or -1. An id may still have its file's extensions. */
static int find_genome(const NameMatcher *matcher, const char *id, int *genome, Error *error) {
    *genome = -1;
    const char *name = basename(id);
    if (find_by_key(matcher, id, strlen(id), genome, error) < 0)
        return -1;
    if (*genome < 0 && sequence_name_length(name) &&
        find_by_key(matcher, name, sequence_name_length(name), genome, error) < 0)
        return -1;
    char *accession = *genome < 0 ? accession_at(id) : NULL;
    int fit = *genome < 0 ? FIT_NONE : FIT_EXACT;
    if (accession && find_by_key(matcher, accession + ACCESSION_NUMBER_START, ACCESSION_DIGITS, genome, error) < 0)
        fit = -1;
    else if (accession && *genome >= 0) {
        const char *own = matcher->listing->genomes[*genome].accession;
        fit = own && strcmp(accession, own) == 0 ? FIT_EXACT : FIT_OTHER_COPY;
    }
    free(accession);
    return fit;
}

static bool same_text(const char *a, const char *b) {
    return a && b ? same_name(a, b) : a == b;
}

static bool contradicts(const Naming *a, const Naming *b) {
    bool same = a->taxid == b->taxid;
    for (int rank = 0; rank < RANK_COUNT; rank++)
        same &= same_text(a->lineage.names[rank], b->lineage.names[rank]);
    return !same || (b->label && !same_text(a->label, b->label));
}

/* The first table that knows a genome names it. Takes the origin, and what it uses of the naming. */
static int offer(NameMatcher *matcher, int number, RowFit fit, Naming *naming, char *origin, Error *error) {
    ListedGenome *genome = &matcher->listing->genomes[number];
    NamedState *state = &matcher->states[number];
    const bool is_same_table = state->fit != FIT_NONE && state->table == matcher->table;
    int status = 0;
    matcher->used_rows++;
    if (is_same_table && fit == FIT_EXACT && state->fit == FIT_EXACT && contradicts(&genome->naming, naming)) {
        status = error_set(error, "%s: says something else of %s than %s", origin, genome->path, genome->origin);
    } else if (!state->is_settled && (state->fit == FIT_NONE || (is_same_table && fit > state->fit))) {
        const Naming before = genome->naming;
        genome->naming = *naming;
        *naming = before;
        if (state->has_label) {
            naming->label = genome->naming.label;
            genome->naming.label = before.label;
        }
        free(genome->origin);
        genome->origin = text_copy(origin);
        state->fit = fit;
        state->table = matcher->table;
    }
    free(origin);
    return status;
}

/* Returns a RowFit, or -1. */
static int match_row(NameMatcher *matcher, const char *id, int *genome, Error *error) {
    const int fit = find_genome(matcher, id, genome, error);
    if (fit == FIT_NONE)
        listing_omit(matcher->listing, "named, but not among the genomes", id);
    return fit;
}

static int take_row(NameMatcher *matcher, const Table *table, int id_column, const NamingColumns *columns,
                    Error *error) {
    int genome = -1;
    const int fit = match_row(matcher, table_cell(table, id_column), &genome, error);
    if (fit <= FIT_NONE)
        return fit < 0 ? table_error(table, error, "%s", error->message) : 0;
    Naming naming = {0};
    int status = naming_read(&naming, columns, table, error);
    if (status == 0)
        status = offer(matcher, genome, (RowFit)fit, &naming, row_origin(table), error);
    naming_free(&naming);
    return status;
}

/* As GTDB's are. It is opened a second time, so it cannot be a pipe. */
static Table *open_unheaded(const char *path, NamingColumns *columns) {
    Error ignored;
    Table *table = output_is_stream(path) ? NULL : table_open(path, NULL, &ignored);
    if (table && naming_columns_guess(columns, table_heading(table, 1))) {
        table_reread_header(table);
        return table;
    }
    table_close(table);
    return NULL;
}

bool is_unheaded_names(const char *path) {
    NamingColumns columns;
    Table *table = open_unheaded(path, &columns);
    const bool has_ids = table && !sequence_name_length(basename(table_heading(table, 0)));
    table_close(table);
    return has_ids;
}

static int read_table(NameMatcher *matcher, const char *path, Error *error) {
    NamingColumns columns;
    Table *table = naming_table_open(path, true, error);
    const bool has_header = table != NULL;
    if (!has_header && !(table = open_unheaded(path, &columns)))
        return -1;
    const int id = has_header ? table_preferred_column(table, GENOME_ID_HEADINGS "|" PATH_HEADINGS) : 0;
    int got = table_next(table, error);
    if (got > 0 && has_header && naming_columns_find(&columns, table, error) < 0)
        got = -1;
    while (got > 0)
        got = take_row(matcher, table, id, &columns, error) < 0 ? -1 : table_next(table, error);
    table_close(table);
    return got;
}

/* The downloaded report has "taxId", and that of `datasets summary` "tax_id". */
static json_t *either_key(const json_t *object, const char *key, const char *other) {
    return json_object_get(object, json_object_get(object, key) ? key : other);
}

/* Takes the origin. */
static int take_record(NameMatcher *matcher, const char *line, char *origin, Error *error) {
    json_t *record = json_loads(line, 0, NULL);
    const json_t *organism = json_object_get(record, "organism");
    const char *accession = json_string_value(json_object_get(record, "accession"));
    const char *name = json_string_value(either_key(organism, "organismName", "organism_name"));
    const json_int_t taxid = json_integer_value(either_key(organism, "taxId", "tax_id"));
    int genome = -1;
    int status = accession && name && taxid > 0 && taxid <= UINT32_MAX
                     ? match_row(matcher, accession, &genome, error)
                     : error_set(error, "is no genome's record with an accession and an organism, or is cut short");
    if (status > FIT_NONE) {
        Naming naming = {.taxid = (uint32_t)taxid, .organism = text_copy(name)};
        status = offer(matcher, genome, (RowFit)status, &naming, text_copy(origin), error);
        naming_free(&naming);
    } else if (status < 0) {
        error_format(error, "%s: %s", origin, error->message);
    }
    free(origin);
    json_decref(record);
    return status;
}

static int read_json_lines(NameMatcher *matcher, const char *path, Error *error) {
    Input *input = input_open(path, error);
    char *line = NULL;
    size_t length = 0;
    int got = input ? 1 : -1;
    for (size_t number = 1; got > 0 && (got = input_line(input, &line, &length, error)) > 0; number++)
        if (length && take_record(matcher, line, text_printf("%s: line %zu", path, number), error) < 0)
            got = -1;
    input_close(input);
    return got;
}

static int use_table(NameMatcher *matcher, Error *error) {
    Listing *listing = matcher->listing;
    const char *path = listing->tables.texts[matcher->table];
    matcher->used_rows = 0;
    if ((is_json_lines(path) ? read_json_lines : read_table)(matcher, path, error) < 0)
        return -1;
    if (matcher->used_rows)
        names_add(&listing->reference->name_files, path, NULL);
    return 0;
}

static void settle_unnamed(const NameMatcher *matcher) {
    Listing *listing = matcher->listing;
    for (size_t i = 0; i < listing->count; i++) {
        ListedGenome *genome = &listing->genomes[i];
        if (genome->is_left_out || genome->is_in_library || matcher->states[i].fit != FIT_NONE ||
            matcher->states[i].is_settled)
            continue;
        if ((genome->is_left_out = genome->needs_name))
            listing_omit(listing,
                         listing->tables.count ? "left out, as no table names it"
                                               : "left out, as it is in a subfolder and no table names it",
                         genome->path);
        else if (listing->tables.count)
            listing_omit(listing, "used without a lineage, as no table names it", genome->path);
    }
}

/* Of several tables, one may well name nothing, as GTDB's of archaea does beside a folder of bacteria. */
static int check_some_named(const NameMatcher *matcher, Error *error) {
    const Listing *listing = matcher->listing;
    for (size_t i = 0; i < listing->count; i++)
        if (matcher->states[i].fit != FIT_NONE || matcher->states[i].is_settled)
            return 0;
    for (size_t i = 0; listing->count && i < listing->tables.count; i++)
        if (listing->tables.values[i])
            return error_set(error,
                             "%s: names none of the genomes, which it must know by file name or accession, as \"%s\"",
                             listing->tables.texts[i], listing->genomes[0].name);
    return 0;
}

int name_genomes(Listing *listing, Error *error) {
    NameMatcher matcher = {.listing = listing, .states = allocate(listing->count, sizeof(NamedState))};
    index_genomes(&matcher);
    int status = 0;
    for (; status == 0 && matcher.keys.count && matcher.table < listing->tables.count; matcher.table++)
        status = use_table(&matcher, error);
    if (status == 0)
        status = check_some_named(&matcher, error);
    settle_unnamed(&matcher);
    names_free(&matcher.keys);
    names_free(&matcher.doubled);
    free(matcher.states);
    return status;
}
