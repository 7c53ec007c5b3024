#include "lib/taxa/matrix.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/memory.h"
#include "lib/io/headings.h"

int matrix_add_sample(Matrix *matrix, const char *name, Error *error) {
    bool is_new = false;
    int sample = names_add(&matrix->samples, name, &is_new);
    if (!is_new)
        return error_set(error, "two samples are named \"%s\"", name);
    matrix->columns = grow(matrix->columns, &matrix->capacity, matrix->samples.count, sizeof(MatrixColumn));
    matrix->columns[sample] = (MatrixColumn){0};
    return sample;
}

static double *cell_of(MatrixColumn *column, size_t taxon) {
    if (taxon >= column->capacity)
        column->values = grow(column->values, &column->capacity, taxon + 1, sizeof(double));
    while (column->length <= taxon)
        column->values[column->length++] = 0;
    return &column->values[taxon];
}

void matrix_add(Matrix *matrix, const char *taxon, int sample, double value) {
    *cell_of(&matrix->columns[sample], (size_t)names_add(&matrix->taxa, taxon, NULL)) += value;
}

void matrix_free(Matrix *matrix) {
    for (size_t i = 0; i < matrix->samples.count; i++)
        free(matrix->columns[i].values);
    free(matrix->columns);
    names_free(&matrix->taxa);
    names_free(&matrix->samples);
    *matrix = (Matrix){0};
}

bool names_a_microbe(const char *taxon) {
    return word_index(taxon, (const char *const[]){"unclassified", "unassigned", "unmapped", "unknown", "host", NULL}) <
           0;
}

static bool describes_taxa(const char *heading) {
    return word_index(heading, (const char *const[]){"taxid", "tax_id", "ncbi_tax_id", "taxonomy_id", "taxonomy_lvl",
                                                     "rank", "lineage", "taxonomy", NULL}) >= 0;
}

static bool is_number(const char *cell) {
    const char *end = cell + (*cell == '+' || *cell == '-');
    const size_t digits = strspn(end, "0123456789.,");
    if (strcspn(end, "0123456789") >= digits)
        return false;
    end += digits;
    if (*end != 'e' && *end != 'E')
        return !*end;
    end += 1 + (end[1] == '+' || end[1] == '-');
    return *end && !end[strspn(end, "0123456789")];
}

/* A sample may be named "101", so a number in the first row does not show that the header is missing. */
static bool lacks_header(const Table *table) {
    static const char taxon_headings[] =
        "taxon|taxa|taxon_name|clade|clade_name|name|organism|label|feature|feature_id|id|otu|otu_id|asv|sample|"
        "sample_id|taxonomy|lineage|domain|kingdom|phylum|class|order|family|genus|species|strain";
    return table_width(table) == 2 && is_number(table_heading(table, 1)) && *table_heading(table, 0) &&
           !heading_is(table_heading(table, 0), taxon_headings);
}

/* Fills samples with the sample of each column, or -1. */
static int read_header(Matrix *matrix, Table *table, int *samples, Error *error) {
    if (lacks_header(table)) {
        table_reread_header(table);
        return samples[1] = matrix_add_sample(matrix, "sample", error);
    }
    for (int column = 1; column < (int)table_width(table); column++) {
        const char *heading = table_heading(table, column);
        samples[column] = -1;
        if (*heading && !describes_taxa(heading) && (samples[column] = matrix_add_sample(matrix, heading, error)) < 0)
            return error_set(error, "%s: %s", table_name(table), error->message);
    }
    return matrix->samples.count ? 0 : error_set(error, "%s: has no column for a sample", table_name(table));
}

static int read_row(Matrix *matrix, const Table *table, const int *samples, Error *error) {
    const char *name = table_cell(table, 0);
    if (word_index(name, (const char *const[]){"total", "totals", "sum", "grand total", NULL}) >= 0)
        return 0;
    if (!*name)
        return table_error(table, error, "the first cell, the taxon's name, is empty");
    bool is_new = false;
    int taxon = names_add(&matrix->taxa, name, &is_new);
    if (!is_new)
        return table_error(table, error, "\"%s\" has a second row", name);
    for (int column = 1; column < (int)table_width(table); column++) {
        if (!*table_heading(table, column) && *table_cell(table, column))
            return table_error(table, error, "column %d holds \"%s\" but has no heading", column + 1,
                               table_cell(table, column));
        if (samples[column] < 0)
            continue;
        double *value = cell_of(&matrix->columns[samples[column]], (size_t)taxon);
        if (table_number(table, column, value, error) < 0)
            return -1;
        if (*value < 0)
            return table_error(table, error, "the abundance %s is negative", table_cell(table, column));
    }
    return 0;
}

int matrix_read(Matrix *matrix, Table *table, Error *error) {
    int *samples = allocate(table_width(table), sizeof *samples);
    int status = read_header(matrix, table, samples, error);
    while (status == 0 && (status = table_next(table, error)) > 0)
        status = read_row(matrix, table, samples, error);
    free(samples);
    return status < 0 ? table_explain_kind(table, error) : status;
}
