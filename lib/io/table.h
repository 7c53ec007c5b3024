/* Tables as people save them, row by row: separated by tabs, commas or semicolons; quoted; with a title, comments and
 * empty rows; with any letter case in the header. Cells are trimmed, and a line break, tab or no-break space becomes a
 * space. */
#ifndef DIADEM_IO_TABLE_H
#define DIADEM_IO_TABLE_H

#include <stdbool.h>
#include <stddef.h>

#include "lib/base/error.h"

typedef struct Table Table;

/* The header is the first row that has all the NULL-terminated `required` columns. Each is a name or "name|other name";
 * case is ignored, and space, '_' and '-' are alike. With NULL, it is the first row of two or more cells. */
Table *table_open(const char *path, const char *const *required, Error *error);

/* The same, for a table that a program wrote. If it is still plain TSV with the header on its first line, its cells
 * are only trimmed of spaces, so that a sequence may be named "#1" or begin with a quote. */
Table *table_open_written(const char *path, const char *const *required, Error *error);

void table_close(Table *table);

const char *table_name(const Table *table);
size_t table_width(const Table *table);
const char *table_heading(const Table *table, int column);

/* The first column of that name (as in `required`), or -1. */
int table_column(const Table *table, const char *names);

/* The same, but an earlier of the names goes before an earlier column. */
int table_preferred_column(const Table *table, const char *names);

bool table_heading_is(const Table *table, int column, const char *names);

/* Fails if the table lacks one of the NULL-terminated `known` columns (each as in `required`), and has a heading that
 * is none of them but nearly matches that one, as "linage" does "lineage". List every column that has a meaning. */
MUST_CHECK int table_check_headings(const Table *table, const char *const *known, Error *error);

/* After a table has been refused: adds what it is and which tool takes it, if that is known. Returns -1. */
int table_explain_kind(const Table *table, Error *error);

/* For a table that turns out to have no header: the next row is the header's own. */
void table_reread_header(Table *table);

/* Moves to the next row. Returns 1, 0 at the end, or -1. A row with more cells than the header is an error, and so
 * are stray quotes that would join cells or rows. */
MUST_CHECK int table_next(Table *table, Error *error);

/* table_next in two steps, so that threads can share a verbatim table: one takes the lines, and each of the others
 * splits some in a view of its own, which has its own current row and is closed before the table. The first step
 * returns 1, 0 at the end, or -1. The second returns 1, 0 if the line is a comment or empty, or -1; it cuts
 * the line up in place, and may read MASK_BYTES from its end on. */
Table *table_view(const Table *table);
MUST_CHECK int table_next_line(Table *table, char **line, Error *error);
MUST_CHECK int table_split_line(Table *table, char *line, size_t length, size_t number, Error *error);

/* The number of the line that was read last. */
size_t table_line_number(const Table *table);

/* For a table by a program that never quotes: from now on, it is read as verbatim. */
void table_ignore_quotes(Table *table);

/* Whether table_open_written found the table as it was written. */
bool table_is_verbatim(const Table *table);

/* Valid until the next row. "" if the row is shorter, or column is -1. */
const char *table_cell(const Table *table, int column);

/* A finite number; a decimal comma is accepted where it cannot separate thousands. */
MUST_CHECK int table_number(const Table *table, int column, double *value, Error *error);

/* Sets "file: line N: <message>" for the current row; its value is -1. */
#define table_error(table, error, ...) (error_format(error, __VA_ARGS__), table_locate_error(table, error), -1)
void table_locate_error(const Table *table, Error *error);

#endif
