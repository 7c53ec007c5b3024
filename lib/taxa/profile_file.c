#include "lib/taxa/profile_file.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "lib/taxa/taxonomy.h"

typedef struct {
    ColumnChoice choice;
    int name, rank, value, reads, lineage;
    bool counts_all; /* the value is given for unclassified and host reads too */
} Columns;

/* Of one column. */
typedef struct {
    double unclassified, host, microbes, ranked;
} Sums;

/* The last species' row, for the strains that follow it. */
typedef struct {
    double value, reads;
} SpeciesRow;

static bool is_summary(const Table *table) {
    return table_column(table, "class") == 0 && table_column(table, "percent_bases") >= 0;
}

bool is_profile(const Table *table) {
    return is_summary(table) || (table_column(table, "rank") >= 0 && table_column(table, "percent_classified") >= 0);
}

static void append(ProfileColumn *column, const char *name, double value) {
    buffer_append(&column->names, name, strlen(name) + 1);
    if (column->count == column->capacity)
        column->values = grow(column->values, &column->capacity, column->count + 1, sizeof(double));
    column->values[column->count++] = value;
}

static int read_amount(const Table *table, int at, double *value, Error *error) {
    static const double MAX_AMOUNT = 1e15; /* whole numbers are still exact, and no sample has that many bases */
    if (strcmp(table_cell(table, at), "NA") == 0)
        return table_error(table, error, "%s is unknown; its model may hold no genome sizes", table_heading(table, at));
    if (table_number(table, at, value, error) < 0)
        return -1;
    bool is_percent = strncasecmp(table_heading(table, at), "percent", strlen("percent")) == 0;
    if (*value < 0 || *value > (is_percent ? 100 : MAX_AMOUNT))
        return table_error(table, error, "%s cannot be %s", table_heading(table, at), table_cell(table, at));
    return 0;
}

static void append_level(Buffer *path, Rank rank, const char *name, const char *suffix) {
    buffer_format(path, "%s%s", path->length ? "|" : "", rank == RANK_DOMAIN ? "k__" : rank_prefix(rank));
    for (; *name; name++)
        buffer_char(path, (char)(*name == ' ' || *name == '|' ? '_' : *name));
    buffer_text(path, suffix);
}

/* Gives the value to the row's taxon, and to its ancestors from the rank `highest` on. A rank that the lineage skips
 * is named after the one above, so that each rank has all that is below it. */
static void append_lineage(ProfileColumn *column, const char *text, Rank last, Rank highest, double value) {
    char *copy = text_copy(text), *rest = copy, *name = strsep(&rest, ";");
    const char *above = NULL;
    Buffer path = {0};
    for (Rank rank = RANK_DOMAIN; name && rank <= last; rank++) {
        const size_t prefix = strlen(rank_prefix(rank));
        if (strncmp(name, rank_prefix(rank), prefix) == 0) {
            append_level(&path, rank, above = name + prefix, "");
            name = strsep(&rest, ";");
        } else if (above && rank < RANK_SPECIES) {
            append_level(&path, rank, above, "_unclassified");
        } else {
            continue;
        }
        if (rank >= highest)
            append(column, buffer_string(&path), value);
    }
    buffer_free(&path);
    free(copy);
}

static int take_row(ProfileColumn *column, const Table *table, const Columns *at, Rank rank, double value,
                    Error *error) {
    if (!*table_cell(table, at->name))
        return table_error(table, error, "the name is empty");
    if (check_cell_name(table_cell(table, at->name), error) < 0)
        return table_error(table, error, "%s", error->message);
    const bool of_all_ranks = at->choice.rank == RANK_ROOT;
    const size_t before = column->count;
    if (column->of_contigs || (value > 0 && !of_all_ranks && !at->choice.by_lineage))
        append(column, table_cell(table, at->name), value);
    else if (value > 0)
        append_lineage(column, table_cell(table, at->lineage), rank,
                       of_all_ranks && rank == RANK_SPECIES ? RANK_DOMAIN : rank, value);
    if (value > 0 && column->count == before)
        return table_error(table, error, "the lineage does not reach the row's %s", RANK_NAMES[rank]);
    return 0;
}

static int take_class(ProfileColumn *column, const Table *table, const Columns *at, Error *error) {
    double value = 0;
    return read_amount(table, at->value, &value, error) < 0 ? -1 : take_row(column, table, at, RANK_ROOT, value, error);
}

static int add_to_sums(Sums *sums, const Table *table, int at, Rank rank, bool on_top, bool chosen, Error *error) {
    double value = 0;
    if (read_amount(table, at, &value, error) < 0)
        return -1;
    if (on_top)
        *(rank == RANK_ROOT ? &sums->unclassified : rank == RANK_HOST ? &sums->host : &sums->microbes) += value;
    sums->ranked += chosen ? value : 0;
    return 0;
}

/* A strain's percentages are of all strains, so among all ranks it gets its part of its species'. */
static int take_strain(ProfileColumn *column, const Table *table, const Columns *at, SpeciesRow species, Error *error) {
    double value = 0;
    if (read_amount(table, at->counts_all ? at->value : at->reads, &value, error) < 0)
        return -1;
    if (!at->counts_all)
        value = species.reads > 0 ? species.value * value / species.reads : 0;
    return take_row(column, table, at, RANK_STRAIN, value, error);
}

static int take_taxon(ProfileColumn *column, const Table *table, const Columns *at, SpeciesRow *species, Sums *reads,
                      Sums *values, Error *error) {
    int rank = rank_find(table_cell(table, at->rank));
    if (rank < 0)
        return table_error(table, error, "\"%s\" is not a rank", table_cell(table, at->rank));
    if (at->choice.rank == RANK_ROOT && rank == RANK_STRAIN)
        return take_strain(column, table, at, *species, error);
    bool chosen = (Rank)rank == (at->choice.rank == RANK_ROOT ? RANK_SPECIES : at->choice.rank);
    bool on_top = !strchr(table_cell(table, at->lineage), ';');
    if (!chosen && !on_top)
        return 0;
    if (add_to_sums(reads, table, at->reads, (Rank)rank, on_top, chosen, error) < 0 ||
        (at->counts_all && add_to_sums(values, table, at->value, (Rank)rank, on_top, chosen, error) < 0))
        return -1;
    if (!chosen)
        return 0;
    column->ranked_rows++;
    if (read_amount(table, at->value, &species->value, error) < 0 ||
        read_amount(table, at->reads, &species->reads, error) < 0)
        return -1;
    return take_row(column, table, at, (Rank)rank, species->value, error);
}

static int find_columns(const Table *table, bool of_contigs, ColumnChoice choice, Columns *at, Error *error) {
    const char *value = choice.value;
    if (!is_profile(table))
        return error_set(error, "%s: is not a profile in TSV; make one with diadem abundance profile",
                         table_name(table));
    if (!value)
        value = of_contigs ? "percent_bases" : "percent_classified";
    *at = (Columns){.choice = choice,
                    .name = table_column(table, "taxon|class"),
                    .rank = table_column(table, "rank"),
                    .value = table_column(table, value),
                    .reads = table_column(table, "reads"),
                    .lineage = table_column(table, "lineage"),
                    .counts_all = !of_contigs && (strcmp(value, "percent_all") == 0 || strstr(value, "reads"))};
    const char *lacking = at->value < 0 ? value : at->name < 0 ? "taxon" : NULL;
    if (!of_contigs && (at->reads < 0 || at->lineage < 0))
        lacking = at->reads < 0 ? "reads" : "lineage";
    return lacking ? error_set(error, "%s: has no column \"%s\"", table_name(table), lacking) : 0;
}

int profile_column_read(ProfileColumn *column, Table *table, const char *path, ColumnChoice choice, Error *error) {
    free(column->sample);
    column->sample = NULL;
    column->count = column->names.length = column->ranked_rows = 0;
    column->of_contigs = is_summary(table);
    Columns at;
    if (find_columns(table, column->of_contigs, choice, &at, error) < 0)
        return -1;
    Sums reads = {0};
    Sums values = {0};
    SpeciesRow species = {0};
    int got = 0;
    while ((got = table_next(table, error)) > 0) {
        if (!column->sample)
            column->sample = profile_sample_name(table, path);
        if ((column->of_contigs ? take_class(column, table, &at, error)
                                : take_taxon(column, table, &at, &species, &reads, &values, error)) < 0)
            return -1;
    }
    if (got < 0)
        return -1;
    if (!column->sample)
        return error_set(error, "%s: has no rows, not even that of the unclassified reads", table_name(table));
    column->classified_reads = reads.microbes;
    column->ranked_reads = reads.ranked;
    if (values.host > 0)
        append(column, HOST_LABEL, values.host);
    if (at.counts_all)
        append(column, RANK_NAMES[RANK_ROOT], values.unclassified + fmax(0, values.microbes - values.ranked));
    return 0;
}

void profile_column_free(ProfileColumn *column) {
    free(column->sample);
    buffer_free(&column->names);
    free(column->values);
    *column = (ProfileColumn){0};
}

int matrix_add_profile(Matrix *matrix, const ProfileColumn *column, Error *error) {
    int sample = check_cell_name(column->sample, error) < 0 ? -1 : matrix_add_sample(matrix, column->sample, error);
    const char *name = column->names.data;
    for (size_t i = 0; sample >= 0 && i < column->count; i++, name += strlen(name) + 1)
        matrix_add(matrix, name, sample, column->values[i]);
    return sample < 0 ? -1 : 0;
}

/* Cuts off a last word that follows '.' or '_', or that is the whole name. */
static void cut_word(char *name, const char *const *words) {
    size_t length = strlen(name);
    for (; *words; words++) {
        size_t size = strlen(*words);
        if (length < size || strcasecmp(name + length - size, *words) != 0)
            continue;
        if (length == size || strchr("._", name[length - size - 1])) {
            name[length == size ? 0 : length - size - 1] = '\0';
            return;
        }
    }
}

char *sample_name_of(const char *path) {
    char *copy = text_copy(path);
    char *slash = strrchr(copy, '/');
    char *name = slash ? slash + 1 : copy;
    cut_word(name, (const char *const[]){"gz", NULL});
    cut_word(name, (const char *const[]){"tsv", "csv", "txt", NULL});
    cut_word(name, (const char *const[]){"profile", "calls", "summary", NULL});
    if (!*name && slash) {
        *slash = '\0';
        name = (slash = strrchr(copy, '/')) ? slash + 1 : copy;
    }
    bool unnamed = !name[strspn(name, ".")] || strcmp(path, "-") == 0;
    name = text_copy(unnamed ? "sample" : name);
    free(copy);
    return name;
}

char *profile_sample_name(const Table *table, const char *path) {
    const char *name = table_cell(table, table_column(table, "sample"));
    return *name ? text_copy(name) : sample_name_of(path);
}
