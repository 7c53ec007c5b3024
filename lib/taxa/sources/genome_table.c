/* The table that is given as the reference. */
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/io/folder.h"
#include "lib/io/output.h"
#include "lib/taxa/sources/naming_columns.h"

/* A table that comes through a pipe has no folder, so its paths start from the working one. */
static char *beside_table(const char *table_path, const char *path) {
    const char *slash = strrchr(table_path, '/');
    bool piped = strncmp(table_path, "/dev/fd/", 8) == 0 || strcmp(table_path, "/dev/stdin") == 0 ||
                 strncmp(table_path, "/proc/self/fd/", 14) == 0;
    if (path[0] == '/' || !slash || piped)
        return text_copy(path);
    return text_printf("%.*s/%s", (int)(slash - table_path), table_path, path);
}

static bool is_file_beside(const char *table_path, const char *cell) {
    char *path = beside_table(table_path, cell);
    const bool is_file = access(path, F_OK) == 0 && !is_folder(path);
    free(path);
    return is_file;
}

/* "Genome" also heads ids, so the first row decides: a file that exists, or else what looks like a path. */
static int find_path_column(const Table *table, const char *table_path) {
    int likely = -1;
    for (int column = 0; column < (int)table_width(table); column++) {
        const char *cell = table_cell(table, column);
        if (!table_heading_is(table, column, PATH_HEADINGS))
            continue;
        if (is_file_beside(table_path, cell))
            return column;
        if (likely < 0 && (!*cell || strchr(cell, '/') || sequence_name_length(cell)))
            likely = column;
    }
    return likely;
}

static int parse_range(const char *cell, ByteRange *range, Error *error) {
    if (!*cell)
        return 0;
    char *end = NULL;
    range->start = strtoull(cell, &end, 10);
    range->end = *end == '-' ? strtoull(end + 1, &end, 10) : 0;
    return *end || range->start >= range->end ? error_set(error, "\"%s\" is not a range of bytes, such as 0-4096", cell)
                                              : 0;
}

static int add_row(Listing *listing, const Table *table, int path_column, const NamingColumns *columns, Error *error) {
    if (!*table_cell(table, path_column))
        return table_error(table, error, "the genome's path is empty");
    char *path = beside_table(listing->path, table_cell(table, path_column));
    ListedGenome *genome = listing_add(listing, path);
    free(path);
    genome->origin = row_origin(table);
    if (parse_range(table_cell(table, table_column(table, "byte_range")), &genome->range, error) < 0)
        return table_error(table, error, "%s", error->message);
    if (naming_read(&genome->naming, columns, table, error) < 0)
        return -1;
    return naming_is_empty(&genome->naming) && columns->label >= 0 && !listing->tables.count
               ? table_error(table, error, "the label is empty")
               : 0;
}

static int add_rows(Listing *listing, Table *table, int path_column, Error *error) {
    NamingColumns columns;
    int got = naming_columns_find(&columns, table, error) < 0 ? -1 : 1;
    while (got > 0)
        got = add_row(listing, table, path_column, &columns, error) < 0 ? -1 : table_next(table, error);
    return got;
}

static int list_beside(Listing *listing, const char *path, Error *error) {
    if (output_is_stream(path))
        return error_set(error, "%s: has no column of the genomes' paths; give their folder, and this with --taxonomy",
                         path);
    char *folder = beside_table(path, ".");
    int status = add_taxonomy_path(listing, path, error);
    if (status == 0 && (status = list_folder(listing, folder, error)) < 0 && listing->count == 0)
        error_format(error,
                     "%s: has no genomes' paths, and none lie beside it; give their folder, and this with --taxonomy",
                     path);
    for (size_t i = 0; i < listing->count; i++)
        listing->genomes[i].needs_name = true;
    free(folder);
    return status;
}

int list_table(Listing *listing, const char *path, Error *error) {
    if (is_json_lines(path))
        return list_beside(listing, path, error);
    Table *table = naming_table_open(path, !listing->tables.count && !listing->taxdump, error);
    if (!table)
        return is_unheaded_names(path) ? list_beside(listing, path, error) : -1;
    int status = table_next(table, error);
    const int path_column = status > 0 ? find_path_column(table, path) : -1;
    if (status == 0)
        status = error_set(error, "%s: lists no genomes", table_name(table));
    else if (status > 0)
        status = path_column < 0 ? list_beside(listing, path, error) : add_rows(listing, table, path_column, error);
    table_close(table);
    return status;
}
