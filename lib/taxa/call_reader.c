/* The reading half of call_table.h. */
#include <stdlib.h>
#include <strings.h>

#include "lib/base/bytes.h"
#include "lib/io/pipeline.h"
#include "lib/io/table.h"
#include "lib/taxa/call_table.h"

static const char *const LEADING[] = {"read_id", "taxon", "rank", "confidence", NULL};
enum { BATCH_LINES = 2048 }; /* about 256 kB, which stays in a core's cache */
enum { BATCH_BYTES = 1 << 20 };
enum { GENOME, POSITION, IDENTITY, DIVERGENCE, ALIGNED, LENGTH }; /* as in PLACE_HEADINGS */
enum { ID, TAXON, RANK, CONFIDENCE, LEADING_COUNT };

struct CallReader {
    Table *table;
    const Taxonomy *taxonomy;
    int leading[LEADING_COUNT], above[RANK_COUNT], place[PLACE_COUNT]; /* columns, or -1 */
    const GenomeList *genomes;                                         /* NULL unless places are read */
    unsigned *needed; /* for each taxon, a bit for each rank at which it has an ancestor and the table a column */
};

static void find_needed_ranks(CallReader *reader) {
    const Taxon *taxa = reader->taxonomy->taxa;
    reader->needed = allocate(reader->taxonomy->taxon_count, sizeof *reader->needed);
    for (size_t t = 0; t < reader->taxonomy->taxon_count; t++) {
        int parent = taxa[t].parent;
        if (parent > ROOT_TAXON)
            reader->needed[t] = reader->needed[parent] | (unsigned)(reader->above[taxa[parent].rank] >= 0)
                                                             << taxa[parent].rank;
    }
}

CallReader *call_reader_open(const char *path, const Taxonomy *taxonomy, Error *error) {
    Table *table = table_open_written(path, LEADING, error);
    if (!table)
        return NULL;
    CallReader *reader = allocate(1, sizeof *reader);
    *reader = (CallReader){.table = table, .taxonomy = taxonomy};
    for (int i = 0; i < LEADING_COUNT; i++)
        reader->leading[i] = table_column(table, LEADING[i]);
    for (int rank = 0; rank < RANK_COUNT; rank++) {
        char *name = text_printf("%s_confidence", RANK_NAMES[rank]);
        reader->above[rank] = table_column(table, name);
        free(name);
    }
    find_needed_ranks(reader);
    return reader;
}

void call_reader_close(CallReader *reader) {
    if (!reader)
        return;
    table_close(reader->table);
    free(reader->needed);
    free(reader);
}

/* A network's label may have any of these names, but a network has no genomes. */
bool call_reader_take_places(CallReader *reader, const GenomeList *genomes) {
    bool has_all = genomes->count > 0;
    for (int i = 0; i < PLACE_COUNT; i++)
        has_all &= (reader->place[i] = table_column(reader->table, PLACE_HEADINGS[i])) >= 0;
    reader->genomes = has_all ? genomes : NULL;
    return has_all;
}

static int read_number(const Table *table, int column, double *value, Error *error) {
    if (!*table_cell(table, column))
        return table_error(table, error, "the row has no %s; is the file cut short?", table_heading(table, column));
    return table_number(table, column, value, error);
}

static int read_share(const Table *table, int column, float *share, Error *error) {
    double value = 0;
    if (read_number(table, column, &value, error) < 0)
        return -1;
    if (value < 0 || value > 1)
        return table_error(table, error, "the %s %s is not between 0 and 1", table_heading(table, column),
                           table_cell(table, column));
    *share = (float)value;
    return 0;
}

static int read_place(const CallReader *reader, const Table *table, ReadCall *call, Error *error) {
    const GenomeList *genomes = reader->genomes;
    const int *columns = reader->place;
    ReadPlace *place = &call->place;
    if (call->taxon == ROOT_TAXON && !*table_cell(table, columns[GENOME]))
        return 0;
    double genome = 0, position = 0, length = 0;
    if (read_number(table, columns[GENOME], &genome, error) < 0 ||
        read_number(table, columns[POSITION], &position, error) < 0 ||
        read_number(table, columns[LENGTH], &length, error) < 0)
        return -1;
    const bool is_listed = genome >= 1 && genome <= (double)genomes->count;
    const size_t index = is_listed ? (size_t)genome - 1 : 0;
    if (!is_listed || position < 1 || position > (double)genomes->lengths[index] ||
        !taxon_within(reader->taxonomy, reader->taxonomy->labels[genomes->labels[index]].taxon, call->taxon))
        return table_error(table, error,
                           "the model has no such place for this taxon; were the calls made with another?");
    if (length < 1 || length > UINT32_MAX)
        return table_error(table, error, "the length cannot be %s", table_cell(table, columns[LENGTH]));
    *place = (ReadPlace){(uint32_t)genome, (uint64_t)position, .length = (uint32_t)length};
    if (read_share(table, columns[IDENTITY], &place->identity, error) < 0 ||
        read_share(table, columns[DIVERGENCE], &place->divergence, error) < 0)
        return -1;
    return read_share(table, columns[ALIGNED], &place->aligned, error);
}

/* Parses the current row. Returns 1, 0 for a repeated header, or -1. */
static int parse_row(const CallReader *reader, const Table *table, ReadCall *call, Error *error) {
    const char *name = table_cell(table, reader->leading[TAXON]);
    const char *rank_name = table_cell(table, reader->leading[RANK]);
    int own_rank = rank_find(rank_name);
    if (own_rank < 0 && strcasecmp(rank_name, LEADING[RANK]) == 0)
        return 0;
    float confidence = 0;
    if (read_share(table, reader->leading[CONFIDENCE], &confidence, error) < 0)
        return -1;
    call->taxon = own_rank > RANK_ROOT ? taxonomy_find(reader->taxonomy, (Rank)own_rank, name) : own_rank;
    if (call->taxon < 0 && strcasecmp(name, RANK_NAMES[RANK_ROOT]) == 0)
        call->taxon = ROOT_TAXON;
    if (call->taxon < 0)
        return table_error(table, error, "the model has no %s \"%s\"; were the calls made with another model?",
                           rank_name, name);
    for (int rank = 0; rank < RANK_COUNT; rank++)
        call->confidence[rank] = confidence; /* which a rank without a column keeps */
    for (unsigned ranks = reader->needed[call->taxon]; ranks; ranks &= ranks - 1) {
        int rank = __builtin_ctz(ranks);
        if (read_share(table, reader->above[rank], &call->confidence[rank], error) < 0)
            return -1;
    }
    call->seed = call->place.genome = 0;
    return reader->genomes && read_place(reader, table, call, error) < 0 ? -1 : 1;
}

int call_reader_next(CallReader *reader, const char **id, ReadCall *call, Error *error) {
    int got = 0;
    while ((got = table_next(reader->table, error)) > 0)
        if ((got = parse_row(reader, reader->table, call, error)) != 0)
            break;
    *id = table_cell(reader->table, reader->leading[ID]);
    return got;
}

typedef struct {
    CallReader *reader;
    CallVisitor *visit;
    void *context;
} Visit;

typedef struct {
    Table *view;
    Buffer text;
    size_t starts[BATCH_LINES + 1];
    size_t count, first_number;
} Lines;

static int read_lines(void *context, void *batch, Error *error) {
    Table *table = ((Visit *)context)->reader->table;
    Lines *lines = batch;
    if (!lines->view)
        lines->view = table_view(table);
    lines->text.length = lines->count = 0;
    lines->first_number = table_line_number(table) + 1;
    char *line = NULL;
    int got = 0;
    while (lines->count < BATCH_LINES && lines->text.length < BATCH_BYTES &&
           (got = table_next_line(table, &line, error)) > 0) {
        lines->starts[lines->count++] = lines->text.length;
        buffer_append(&lines->text, line, strlen(line) + 1);
    }
    lines->starts[lines->count] = lines->text.length;
    buffer_reserve(&lines->text, MASK_BYTES);
    return got < 0 ? -1 : lines->count > 0;
}

static int visit_lines(void *context, void *batch, int worker, Error *error) {
    const Visit *visit = context;
    Lines *lines = batch;
    ReadCall call;
    int got = 0;
    for (size_t i = 0; i < lines->count && got >= 0; i++) {
        got = table_split_line(lines->view, lines->text.data + lines->starts[i],
                               lines->starts[i + 1] - lines->starts[i] - 1, lines->first_number + i, error);
        if (got > 0 && (got = parse_row(visit->reader, lines->view, &call, error)) > 0)
            visit->visit(visit->context, &call, worker);
    }
    return got < 0 ? -1 : 0;
}

static void release_lines(void *batch) {
    table_close(((Lines *)batch)->view);
    buffer_free(&((Lines *)batch)->text);
}

int call_reader_visit(CallReader *reader, Pool *pool, CallVisitor *visit, void *context, Error *error) {
    Visit state = {reader, visit, context};
    Pipeline pipeline = {&state, sizeof(Lines), read_lines, visit_lines, NULL, release_lines, NULL};
    if (table_is_verbatim(reader->table)) /* otherwise a quoted row may span lines */
        return pipeline_run(pool, &pipeline, error);
    const char *id = NULL;
    ReadCall call;
    int got = 0;
    while ((got = call_reader_next(reader, &id, &call, error)) > 0)
        visit(context, &call, 0);
    return got;
}
