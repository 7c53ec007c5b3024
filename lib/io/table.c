#include "lib/io/table.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/base/bytes.h"
#include "lib/io/headings.h"
#include "lib/io/input.h"

/* The header must start within so many lines and bytes, and a quote must be closed within as many. */
enum { LOOKAHEAD_LINES = 100, LOOKAHEAD_BYTES = 16 << 20 };

/* Above a column for each of a million labels. split stops here, and leaves the rest of the line in the last cell. */
enum { TOO_MANY_CELLS = 2000000 };

static const char DELIMITERS[] = "\t;,";

typedef struct {
    Buffer text;
    char **cells;
    size_t count, capacity;
    size_t filled; /* cells that are not empty */
    size_t width;  /* without the empty cells at the end */
    size_t quoted_delimiters;
    bool has_odd_quote; /* one that opens a cell and stands alone, or closes one and has more text after it */
} TableRow;

struct Table {
    bool is_view; /* it owns only its row */
    Input *input;
    char *ahead[LOOKAHEAD_LINES]; /* the first lines, read to find the header */
    size_t ahead_count;
    size_t line, header_line; /* lines taken; lines before the header */
    size_t row_line;          /* where the current row starts */
    char delimiter;
    bool verbatim;
    bool ends_lines_in_cr; /* as spreadsheets on a Mac can save */
    char *after_cr;        /* then, the rest of what the input took for one line */
    TableRow header, row;
};

static void row_free(TableRow *row) {
    buffer_free(&row->text);
    free(row->cells);
}

static char *strip_spaces(char *cell, char *end) {
    while (*cell == ' ')
        cell++;
    while (end > cell && end[-1] == ' ')
        *--end = '\0';
    return cell;
}

static char *trim(char *cell) {
    char *out = cell;
    for (const char *in = cell; *in; in++) {
        bool wide = in[0] == NO_BREAK_SPACE[0] && in[1] == NO_BREAK_SPACE[1];
        *out++ = (char)(wide || *in == '\t' || *in == '\r' || *in == '\n' ? ' ' : *in);
        in += wide;
    }
    *out = '\0';
    return strip_spaces(cell, out);
}

/* Moves a quoted cell's text to *out. Returns what follows the closing quote, or NULL if there is none. */
static char *unquote(char *in, char **out) {
    for (in++; *in != '"' || in[1] == '"'; in += *in == '"' ? 2 : 1) {
        if (!*in)
            return NULL;
        *(*out)++ = *in;
    }
    return in + 1;
}

static inline void add_cell(TableRow *row, char *cell) {
    if (row->count == row->capacity)
        row->cells = grow(row->cells, &row->capacity, row->count + 1, sizeof *row->cells);
    row->cells[row->count++] = cell;
    row->filled += *cell != '\0';
    row->width = *cell ? row->count : row->width;
}

/* In place. Without quotes, all the delimiters can be found at once. */
static void split_verbatim(TableRow *row, char *line, size_t length, char delimiter) {
    row->count = row->filled = row->width = 0;
    char *cell = line;
    for (size_t start = 0; start < length; start += MASK_BYTES)
        for (uint64_t ends = bytes_equal(line + start, delimiter); ends; ends &= ends - 1) {
            char *end = line + start + __builtin_ctzll(ends);
            if (end >= line + length || row->count + 1 == TOO_MANY_CELLS)
                break;
            *end = '\0';
            add_cell(row, strip_spaces(cell, end));
            cell = end + 1;
        }
    add_cell(row, strip_spaces(cell, line + length));
}

static size_t count_of(char wanted, const char *text, size_t length) {
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += text[i] == wanted;
    return count;
}

static bool ends_cell(const char *text, char delimiter) {
    text += strspn(text, " ");
    return !*text || *text == delimiter || *text == '\n';
}

/* Returns false if the line ends inside quotes. */
static bool split(TableRow *row, const char *line, char delimiter) {
    row->text.length = row->count = row->filled = row->width = row->quoted_delimiters = 0;
    row->has_odd_quote = false;
    buffer_text(&row->text, line);
    for (char *in = buffer_string(&row->text); in;) {
        char *cell = in;
        char *out = in;
        char *quote = in + strspn(in, " ");
        if (*quote == '"') {
            bool stands_alone = ends_cell(quote + 1, delimiter);
            if (!(in = unquote(quote, &out)))
                return false;
            row->quoted_delimiters += count_of(delimiter, cell, (size_t)(out - cell));
            row->has_odd_quote |= stands_alone || !ends_cell(in, delimiter);
        }
        char *end = strchrnul(in, row->count + 1 < TOO_MANY_CELLS ? delimiter : '\0');
        size_t rest = (size_t)(end - in);
        memmove(out, in, rest);
        in = *end ? end + 1 : NULL;
        out[rest] = '\0';
        add_cell(row, trim(cell));
    }
    return true;
}

static int find_column(const TableRow *row, size_t from, const char *names) {
    for (size_t i = from; i < row->count; i++)
        if (heading_is(row->cells[i], names))
            return (int)i;
    return -1;
}

static bool is_known(const char *heading, const char *const *known) {
    for (; *known; known++)
        if (heading_is(heading, *known))
            return true;
    return false;
}

/* The first heading that is none of the known ones, but resembles one of `names`; or NULL. */
static const char *find_misspelling(const TableRow *header, const char *names, const char *const *known) {
    for (size_t i = 0; i < header->count; i++)
        if (heading_resembles(header->cells[i], names) && !is_known(header->cells[i], known))
            return header->cells[i];
    return NULL;
}

static int refuse_misspelling(const Table *table, const char *heading, const char *names, Error *error) {
    const char *meant = heading_resembles(heading, names);
    return error_set(error,
                     "%s: has no column \"%.*s\", but one named \"%s\"; correct that heading, or make it less alike",
                     table_name(table), (int)strcspn(meant, "|"), meant, heading);
}

static int read_line(Table *table, char **line, Error *error) {
    if (!table->after_cr) {
        size_t length = 0;
        int got = input_line(table->input, line, &length, error);
        if (got <= 0)
            return got;
        if (strlen(*line) != length) {
            error_format(error, "%s: is binary or UTF-16, not a text table", table_name(table));
            return input_explain_kind(table->input, "save it as UTF-8", error);
        }
        if (table->ahead_count == 0)
            table->ends_lines_in_cr = strchr(*line, '\r') != NULL;
        if (!table->ends_lines_in_cr)
            return 1;
        table->after_cr = *line;
    }
    *line = strsep(&table->after_cr, "\r");
    return 1;
}

int table_next_line(Table *table, char **line, Error *error) {
    int got = 1;
    if (table->line < table->ahead_count)
        *line = table->ahead[table->line];
    else
        got = read_line(table, line, error);
    table->line += got > 0;
    return got;
}

/* The delimiter that splits most lines. Commas and semicolons also occur inside cells, so they must lead clearly. */
static char commonest_delimiter(Table *table) {
    char best = DELIMITERS[0];
    size_t best_lines = 0;
    for (const char *delimiter = DELIMITERS; *delimiter; delimiter++) {
        size_t lines = 0;
        for (size_t line = 0; line < table->ahead_count; line++)
            lines += table->ahead[line][0] != '#' && split(&table->row, table->ahead[line], *delimiter) &&
                     table->row.filled > 1;
        if (lines > best_lines + best_lines / 2) {
            best = *delimiter;
            best_lines = lines;
        }
    }
    return best;
}

/* "#OTU ID" and "#SampleID" start headers; "# " starts a comment. A title has fewer cells than the row after it. */
static int find_first_row(Table *table, Error *error) {
    table->delimiter = commonest_delimiter(table);
    bool found = false;
    for (size_t line = 0; line < table->ahead_count; line++) {
        const char *text = table->ahead[line];
        if ((text[0] == '#' && !isalpha((unsigned char)text[1])) || !split(&table->row, text, table->delimiter) ||
            table->row.width < 2)
            continue;
        if (found && table->row.width <= table->header.width + 1)
            break;
        found = split(&table->header, text, table->delimiter);
        table->header_line = line;
    }
    if (found)
        return 0;
    error_format(error, "%s: has no row of cells separated by tabs, commas or semicolons", table_name(table));
    return table_explain_kind(table, error);
}

static int find_named_header(Table *table, const char *const *required, Error *error) {
    const char *lacking = required[0];
    size_t most_found = 0;
    for (size_t line = 0; line < table->ahead_count; line++)
        for (const char *delimiter = DELIMITERS; *delimiter; delimiter++) {
            if (!split(&table->header, table->ahead[line], *delimiter))
                continue;
            const char *missing = NULL;
            size_t found = 0;
            for (const char *const *name = required; *name; name++)
                if (find_column(&table->header, 0, *name) >= 0)
                    found++;
                else if (!missing)
                    missing = *name;
            if (!missing) {
                table->delimiter = *delimiter;
                table->header_line = line;
                return 0;
            }
            if (found > most_found) {
                most_found = found;
                lacking = missing;
                table->delimiter = *delimiter;
                table->header_line = line;
            }
        }
    bool has_header = most_found ? split(&table->header, table->ahead[table->header_line], table->delimiter)
                                 : find_first_row(table, error) == 0;
    const char *heading = has_header ? find_misspelling(&table->header, lacking, required) : NULL;
    if (heading)
        return refuse_misspelling(table, heading, lacking, error);
    error_format(error, "%s: has no column \"%.*s\"", table_name(table), (int)strcspn(lacking, "|"), lacking);
    return input_explain_kind(table->input, "is it the right kind of table?", error);
}

static int check_cell_count(const Table *table, const TableRow *row, Error *error) {
    return row->count < TOO_MANY_CELLS ? 0 : table_error(table, error, "%d cells or more", TOO_MANY_CELLS);
}

static int find_header(Table *table, const char *const *required, Error *error) {
    for (size_t bytes = 0; table->ahead_count < LOOKAHEAD_LINES && bytes < LOOKAHEAD_BYTES;) {
        char *line = NULL;
        int got = read_line(table, &line, error);
        if (got < 0)
            return -1;
        if (got == 0)
            break;
        table->ahead[table->ahead_count++] = text_copy(line);
        bytes += strlen(line);
    }
    if (table->ahead_count == 0)
        return error_set(error, "%s: is empty, without even a header", table_name(table));
    if ((required ? find_named_header(table, required, error) : find_first_row(table, error)) < 0)
        return -1;
    table->row_line = table->line = table->header_line + 1;
    if (check_cell_count(table, &table->header, error) < 0)
        return -1;
    for (size_t i = 0; i < table->header.count; i++) {
        const char *heading = table->header.cells[i];
        for (const char *const *name = required; name && *name; name++)
            if (heading_is(heading, *name) && find_column(&table->header, i + 1, heading) >= 0)
                return table_error(table, error, "two columns are named \"%s\"", heading);
    }
    return 0;
}

Table *table_open(const char *path, const char *const *required, Error *error) {
    Table *table = allocate(1, sizeof *table);
    if (!(table->input = input_open(path, error)) || find_header(table, required, error) < 0) {
        table_close(table);
        return NULL;
    }
    return table;
}

Table *table_open_written(const char *path, const char *const *required, Error *error) {
    Table *table = table_open(path, required, error);
    if (table)
        table->verbatim = table->header_line == 0 && table->delimiter == '\t' && table->ahead[0][0] != '"' &&
                          !strstr(table->ahead[0], " \t") && !strstr(table->ahead[0], "\t ");
    return table;
}

void table_close(Table *table) {
    if (!table)
        return;
    if (!table->is_view) {
        for (size_t i = 0; i < table->ahead_count; i++)
            free(table->ahead[i]);
        row_free(&table->header);
        input_close(table->input);
    }
    row_free(&table->row);
    free(table);
}

Table *table_view(const Table *table) {
    Table *view = memcpy(allocate(1, sizeof *view), table, sizeof *view);
    view->is_view = true;
    view->row = (TableRow){0};
    return view;
}

const char *table_name(const Table *table) {
    return input_name(table->input);
}

size_t table_width(const Table *table) {
    return table->header.width;
}

const char *table_heading(const Table *table, int column) {
    return table->header.cells[column];
}

bool table_heading_is(const Table *table, int column, const char *names) {
    return heading_is(table->header.cells[column], names);
}

int table_preferred_column(const Table *table, const char *names) {
    char *copy = text_copy(names);
    int column = -1;
    for (char *rest = copy; rest && column < 0;)
        column = table_column(table, strsep(&rest, "|"));
    free(copy);
    return column;
}

int table_column(const Table *table, const char *names) {
    return find_column(&table->header, 0, names);
}

int table_check_headings(const Table *table, const char *const *known, Error *error) {
    for (const char *const *names = known; *names; names++) {
        const char *heading = table_column(table, *names) < 0 ? find_misspelling(&table->header, *names, known) : NULL;
        if (heading)
            return refuse_misspelling(table, heading, *names, error);
    }
    return 0;
}

int table_explain_kind(const Table *table, Error *error) {
    return input_explain_kind(table->input, NULL, error);
}

void table_reread_header(Table *table) {
    table->line = table->header_line;
}

void table_locate_error(const Table *table, Error *error) {
    error_format(error, "%s: line %zu: %s", table_name(table), table->row_line, error->message);
}

#define STRAY_QUOTE_ADVICE "if it is a ditto or inch mark, write it out"

/* Whether the row's quotes hide delimiters by accident. Nobody puts a tab in a cell, but commas are common. */
static bool has_stray_quotes(const Table *table) {
    return table->row.quoted_delimiters && (table->delimiter == '\t' || table->row.has_odd_quote);
}

/* Splits a row whose first line ends inside quotes. */
static int split_lines(Table *table, char *line, Error *error) {
    size_t first_line = table->line;
    const size_t delimiters = count_of(table->delimiter, line, strlen(line));
    bool has_second_row = false;
    Buffer joined = {0};
    int got = 1;
    do {
        has_second_row |= joined.length && delimiters && count_of(table->delimiter, line, strlen(line)) == delimiters;
        buffer_format(&joined, "%s\n", line);
        if (split(&table->row, buffer_string(&joined), table->delimiter))
            break;
        bool too_far = table->line - first_line >= LOOKAHEAD_LINES || joined.length >= LOOKAHEAD_BYTES;
        got = too_far ? 0 : table_next_line(table, &line, error);
    } while (got > 0);
    buffer_free(&joined);
    if (got == 0)
        return table_error(table, error, "a quote is never closed; " STRAY_QUOTE_ADVICE);
    if (got > 0 && table->row.quoted_delimiters && (has_second_row || has_stray_quotes(table)))
        return table_error(table, error,
                           "a quote here and one on line %zu would make one cell of several rows; " STRAY_QUOTE_ADVICE,
                           table->line);
    return got;
}

int table_split_line(Table *table, char *line, size_t length, size_t number, Error *error) {
    TableRow *row = &table->row;
    table->row_line = number;
    if ((line[0] == '#' && !(table->verbatim && strchr(line, '\t'))) || (line[0] == ' ' && !line[strspn(line, " \t")]))
        return 0;
    if (table->verbatim)
        split_verbatim(row, line, length, table->delimiter);
    else if (!split(row, line, table->delimiter) && split_lines(table, line, error) < 0)
        return -1;
    if (check_cell_count(table, row, error) < 0)
        return -1;
    if (row->count < table->header.count && has_stray_quotes(table))
        return table_error(table, error, "two quotes would make one cell of several; " STRAY_QUOTE_ADVICE);
    if (row->width > table->header.count)
        return table_error(table, error, "%zu cells, but the header has %zu", row->width, table->header.count);
    return row->filled > 0;
}

int table_next(Table *table, Error *error) {
    char *line = NULL;
    int got = 0;
    while ((got = table_next_line(table, &line, error)) > 0) {
        size_t length = strlen(line);
        table->row.text.length = 0;
        if (table->verbatim)
            line = memcpy(buffer_reserve(&table->row.text, length + MASK_BYTES), line, length + 1);
        if ((got = table_split_line(table, line, length, table->line, error)) != 0)
            break;
    }
    return got;
}

size_t table_line_number(const Table *table) {
    return table->line;
}

void table_ignore_quotes(Table *table) {
    table->verbatim = true;
}

bool table_is_verbatim(const Table *table) {
    return table->verbatim;
}

const char *table_cell(const Table *table, int column) {
    return column >= 0 && (size_t)column < table->row.count ? table->row.cells[column] : "";
}

/* Up to this many digits, both the digits and the power of ten are exact doubles, so their quotient is rounded once. */
enum { EXACT_DIGITS = 15 };

/* Parses what programs write, digits with an optional point, several times faster than strtod and to the same value.
 * Returns what follows them, or NULL if there are none or too many. */
static const char *parse_decimal(const char *text, double *value) {
    static const double powers[EXACT_DIGITS + 1] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    uint64_t digits = 0;
    size_t whole = 0;
    size_t decimals = 0;
    for (; *text >= '0' && *text <= '9'; text++, whole++)
        digits = digits * 10 + (uint64_t)(*text - '0');
    if (*text == '.')
        for (text++; *text >= '0' && *text <= '9'; text++, decimals++)
            digits = digits * 10 + (uint64_t)(*text - '0');
    if (whole == 0 || whole + decimals > EXACT_DIGITS)
        return NULL;
    *value = (double)(int64_t)digits / powers[decimals];
    return text;
}

int table_number(const Table *table, int column, double *value, Error *error) {
    const char *cell = table_cell(table, column);
    const char *plain_end = parse_decimal(cell, value);
    if (plain_end && !*plain_end)
        return 0;
    char *end = NULL;
    *value = strtod(cell, &end);
    bool whole_cell = end != cell && !*end;
    if (*end == ',' && strlen(cell) < 64) {
        size_t before = (size_t)(end - cell);
        if (table->delimiter != ';' && cell[0] != '0' && before <= 3 && strlen(end) == 4)
            return table_error(table, error,
                               "\"%s\" is ambiguous; write decimals with a point, and no separator of thousands", cell);
        char pointed[64];
        snprintf(pointed, sizeof pointed, "%.*s.%s", (int)before, cell, end + 1);
        *value = strtod(pointed, &end);
        whole_cell = !*end;
    }
    if (!whole_cell || !isfinite(*value))
        return table_error(table, error, "\"%s\" in column \"%s\" is not a number", cell, table_heading(table, column));
    return 0;
}
