/* Reads a table with a row for each contig: the probabilities that `mlp predict` writes for a stage, or calls. Those
 * may be Tiara's, which have no lengths and may have no probabilities. */
#ifndef DIADEM_CONTIGS_TABLE_H
#define DIADEM_CONTIGS_TABLE_H

#include "lib/contigs/classes.h"
#include "lib/io/table.h"

typedef enum { TABLE_OF_CALLS, TABLE_OF_STAGE_1, TABLE_OF_STAGE_2 } ContigTableKind;

typedef struct {
    Table *table;
    int id, first, second, length, mixed; /* columns, or -1 */
    int outputs[FIRST_OUTPUTS + SECOND_OUTPUTS];
    bool has_probabilities; /* a caller that needs none may clear it */
} ContigTable;

/* Close rows->table in any case. */
MUST_CHECK int contig_table_open(ContigTable *rows, const char *path, ContigTableKind kind, Error *error);

/* Returns 1, 0 at the end, or -1. The id is NUL-terminated and lives until the next row. A stage's table has no calls:
 * its contigs are CLASS_SHORT or CLASS_UNKNOWN. */
MUST_CHECK int contig_table_next(ContigTable *rows, ContigCall *call, Error *error);

/* For any table's current row: a probability, a number of bases, and the two CLASS_COLUMNS. */
MUST_CHECK int probability_cell(const Table *table, int column, float *probability, Error *error);
MUST_CHECK int contig_length_cell(const Table *table, int column, size_t *length, Error *error);
MUST_CHECK int contig_class_cells(const Table *table, int first, int second, ContigCall *call, Error *error);

#endif
