#include "lib/taxa/cohort.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/threads.h"
#include "lib/io/guard.h"
#include "lib/io/output.h"
#include "lib/io/pipeline.h"

enum { PERCENT_DECIMALS = 6, WRITE_BYTES = 1 << 20 };

typedef struct {
    const CohortOptions *options;
    int next_path;
    Matrix matrix;
    bool of_contigs;
    double classified_reads;
    size_t ranked_rows;
    size_t vague_samples; /* those with most of their classified reads above the rank */
} Cohort;

typedef struct {
    const char *path;
    ProfileColumn column;
} LoadedProfile;

static int next_profile(void *context, void *batch, Error *error) {
    (void)error;
    Cohort *cohort = context;
    if (cohort->next_path == cohort->options->profile_count)
        return 0;
    ((LoadedProfile *)batch)->path = cohort->options->profiles[cohort->next_path++];
    return 1;
}

static int read_profile(void *context, void *batch, int worker, Error *error) {
    (void)worker;
    const Cohort *cohort = context;
    LoadedProfile *profile = batch;
    Table *table = table_open_written(profile->path, WORDS("percent_classified|percent_bases"), error);
    const int status =
        table ? profile_column_read(&profile->column, table, profile->path, cohort->options->column, error) : -1;
    table_close(table);
    return status;
}

static int add_profile(void *context, void *batch, Error *error) {
    Cohort *cohort = context;
    const LoadedProfile *profile = batch;
    const ProfileColumn *column = &profile->column;
    const char *name = input_display_name(profile->path);
    if (cohort->matrix.samples.count && cohort->of_contigs != column->of_contigs)
        return error_set(error, "%s: profiles of reads and summaries of contigs cannot share a table", name);
    if (matrix_add_profile(&cohort->matrix, column, error) < 0)
        return error_set(error, "%s: %s (a sample is named by its file, or by profile's --sample)", name,
                         error->message);
    cohort->of_contigs = column->of_contigs;
    cohort->classified_reads += column->classified_reads;
    cohort->ranked_rows += column->ranked_rows;
    cohort->vague_samples += 2 * column->ranked_reads < column->classified_reads;
    return 0;
}

static void release_profile(void *batch) {
    profile_column_free(&((LoadedProfile *)batch)->column);
}

typedef struct {
    size_t taxon;
    const char *name;
    bool last;    /* unclassified and host reads */
    size_t depth; /* of a lineage */
    double total;
} CohortRow;

static int by_abundance(const void *left, const void *right) {
    const CohortRow *a = left;
    const CohortRow *b = right;
    if (a->last != b->last)
        return a->last - b->last;
    if (a->depth != b->depth)
        return a->depth < b->depth ? -1 : 1;
    return a->total == b->total ? strcmp(a->name, b->name) : a->total > b->total ? -1 : 1;
}

/* Contig classes keep their order. */
static CohortRow *order_rows(const Cohort *cohort) {
    const Matrix *matrix = &cohort->matrix;
    CohortRow *rows = allocate(matrix->taxa.count, sizeof *rows);
    for (size_t t = 0; t < matrix->taxa.count; t++)
        rows[t] = (CohortRow){t, matrix->taxa.texts[t], !names_a_microbe(matrix->taxa.texts[t]), 0, 0};
    for (size_t t = 0; cohort->options->column.rank == RANK_ROOT && t < matrix->taxa.count; t++)
        for (const char *c = rows[t].name; (c = strchr(c, '|')); c++)
            rows[t].depth++;
    for (size_t s = 0; s < matrix->samples.count; s++)
        for (size_t t = 0; t < matrix->taxa.count; t++)
            rows[t].total += matrix_value(matrix, t, s);
    if (!cohort->of_contigs)
        qsort(rows, matrix->taxa.count, sizeof *rows, by_abundance);
    return rows;
}

static void append_row(const Matrix *matrix, const CohortRow *row, bool whole, Buffer *text) {
    buffer_text(text, row->name);
    for (size_t s = 0; s < matrix->samples.count; s++) {
        double value = matrix_value(matrix, row->taxon, s);
        buffer_char(text, '\t');
        if (whole || value == 0)
            buffer_unsigned(text, (uint64_t)llround(value));
        else
            buffer_fixed(text, value, PERCENT_DECIMALS);
    }
    buffer_char(text, '\n');
}

static int write_table(const Cohort *cohort, Error *error) {
    Output *output = output_open(cohort->options->run.output, error);
    if (!output)
        return -1;
    const Matrix *matrix = &cohort->matrix;
    Buffer text = {0};
    buffer_text(&text, cohort->of_contigs                          ? "class"
                       : cohort->options->column.rank == RANK_ROOT ? "clade_name"
                                                                   : "taxon");
    for (size_t s = 0; s < matrix->samples.count; s++)
        buffer_format(&text, "\t%s", matrix->samples.texts[s]);
    buffer_char(&text, '\n');
    CohortRow *rows = order_rows(cohort);
    const char *value = cohort->options->column.value;
    int status = 0;
    for (size_t t = 0; status == 0 && t < matrix->taxa.count; t++) {
        append_row(matrix, &rows[t], value && !strstr(value, "percent"), &text);
        if (text.length >= WRITE_BYTES)
            status = output_drain(output, &text, error);
    }
    if (status == 0 && (status = output_drain(output, &text, error)) == 0)
        status = output_commit(output, error);
    free(rows);
    buffer_free(&text);
    output_free(output);
    return status;
}

int cohort_table(const CohortOptions *options, Error *error) {
    Cohort cohort = {.options = options};
    Pipeline pipeline = {&cohort,     sizeof(LoadedProfile), next_profile, read_profile,
                         add_profile, release_profile,       NULL};
    int status = pipeline_run(options->run.pool, &pipeline, error);
    const char *rank = RANK_NAMES[options->column.rank == RANK_ROOT ? RANK_SPECIES : options->column.rank];
    if (status == 0 && cohort.classified_reads > 0 && cohort.ranked_rows == 0)
        status = error_set(error, "no profile has a %s, though reads are classified; choose another --rank", rank);
    if (status == 0 && cohort.vague_samples)
        progress_note(&options->run.progress,
                      "in %zu of %zu samples, most classified reads have no %s; a higher --rank shows them",
                      cohort.vague_samples, cohort.matrix.samples.count, rank);
    if (status == 0)
        status = write_table(&cohort, error);
    matrix_free(&cohort.matrix);
    return status;
}
