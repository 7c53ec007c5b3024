/* Abundances of taxa in samples, and taxa-by-samples tables as people save them. */
#ifndef DIADEM_TAXA_MATRIX_H
#define DIADEM_TAXA_MATRIX_H

#include "lib/base/names.h"
#include "lib/io/table.h"

/* One sample. Taxa past its length are 0. */
typedef struct {
    double *values;
    size_t length, capacity;
} MatrixColumn;

/* A zeroed Matrix is empty. No value is negative. */
typedef struct {
    Names taxa, samples;
    MatrixColumn *columns;
    size_t capacity;
} Matrix;

static inline double matrix_value(const Matrix *matrix, size_t taxon, size_t sample) {
    const MatrixColumn *column = &matrix->columns[sample];
    return taxon < column->length ? column->values[taxon] : 0;
}

static inline double percent(double part, double whole) {
    return whole > 0 ? 100 * part / whole : 0;
}

/* Returns the new sample's number, or -1 if the name is taken. */
MUST_CHECK int matrix_add_sample(Matrix *matrix, const char *name, Error *error);

/* Adds value to a cell, and the taxon to the matrix if it is new. */
void matrix_add(Matrix *matrix, const char *taxon, int sample, double value);

void matrix_free(Matrix *matrix);

/* Reads a table whose first column names the taxa into an empty matrix. Columns that describe taxa (taxid, lineage) and
 * a row of totals are skipped. A table of two columns needs no header. */
MUST_CHECK int matrix_read(Matrix *matrix, Table *table, Error *error);

/* Begins the name of a species that the model lacks. */
#define UNKNOWN_PREFIX "unknown "

/* False for the rows that stand for unclassified or host reads. */
bool names_a_microbe(const char *taxon);

#endif
