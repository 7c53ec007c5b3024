#include "lib/taxa/metadata.h"

#include <stdlib.h>

#include "lib/base/buffer.h"
#include "lib/io/table.h"
#include "lib/taxa/lineage.h"

enum { NO_LEVEL = -1, MAX_SAMPLES_NAMED = 5 };

#define SAMPLE_HEADINGS "sample|sample_id|sampleid|sample_name|samplename|id"

static int sample_column(const Table *table) {
    const int column = table_preferred_column(table, SAMPLE_HEADINGS);
    return column < 0 ? 0 : column;
}

/* "None" is left out: it is a common name for the untreated group. */
static bool is_missing(const char *cell) {
    return word_index(cell, (const char *const[]){"", "NA", "N/A", "#N/A", "NaN", "NULL", "?", NULL}) >= 0;
}

/* "Healthy", "healthy" and "healthy." are probably one class, mistyped. */
static bool look_alike(const char *a, const char *b) {
    for (; *a && name_fold(*a) == name_fold(*b); a++)
        b++;
    return !a[strspn(a, ".,;")] && !b[strspn(b, ".,;")];
}

static int take_level(Factor *factor, const Table *table, const char *name, int sample, Error *error) {
    const char *cell = table_cell(table, table_column(table, factor->heading));
    if (is_missing(cell))
        return table_error(table, error, "the sample \"%s\" has no %s", name, factor->heading);
    int level = names_add(&factor->levels, cell, NULL);
    for (size_t other = 0; other < factor->levels.count; other++)
        if ((int)other != level && look_alike(cell, factor->levels.texts[other]))
            return table_error(
                table, error, "\"%s\" and \"%s\" differ only in letter case or punctuation; spell them alike, or apart",
                cell, factor->levels.texts[other]);
    if (factor->level_of[sample] != NO_LEVEL && factor->level_of[sample] != level)
        return table_error(table, error, "the sample \"%s\" has a second row, with another %s", name, factor->heading);
    factor->level_of[sample] = level;
    return 0;
}

static int check_all_found(const Table *table, const Names *samples, const Factor *factor, Error *error) {
    Buffer names = {0};
    size_t missing = 0;
    for (size_t s = 0; s < samples->count; s++)
        if (factor->level_of[s] == NO_LEVEL && ++missing <= MAX_SAMPLES_NAMED)
            buffer_format(&names, "%s\"%s\"", missing > 1 ? ", " : "", samples->texts[s]);
    if (missing > MAX_SAMPLES_NAMED)
        buffer_format(&names, " and %zu more", missing - MAX_SAMPLES_NAMED);
    /* With none found, the first column was probably taken for want of a mistyped heading. */
    if (missing && (missing < samples->count || table_check_headings(table, WORDS(SAMPLE_HEADINGS), error) == 0))
        error_format(error, "%s: its column \"%s\" lacks the sample%s %s", table_name(table),
                     table_heading(table, sample_column(table)), missing > 1 ? "s" : "", buffer_string(&names));
    buffer_free(&names);
    return missing ? -1 : 0;
}

int metadata_read(const char *path, const Names *samples, Factor *factors, size_t count, Error *error) {
    const char **required = allocate(count + 1, sizeof *required);
    for (size_t f = 0; f < count; f++) {
        required[f] = factors[f].heading;
        factors[f].level_of = allocate(samples->count, sizeof(int));
        for (size_t s = 0; s < samples->count; s++)
            factors[f].level_of[s] = NO_LEVEL;
    }
    Table *table = table_open(path, required, error);
    free(required);
    if (!table)
        return -1;
    int column = sample_column(table);
    int status = 0;
    while (status == 0 && (status = table_next(table, error)) > 0) {
        int sample = names_find(samples, table_cell(table, column));
        status = 0;
        for (size_t f = 0; status == 0 && sample >= 0 && f < count; f++)
            status = take_level(&factors[f], table, samples->texts[sample], sample, error);
    }
    if (status == 0)
        status = check_all_found(table, samples, &factors[0], error);
    table_close(table);
    return status;
}

void factor_free(Factor *factor) {
    names_free(&factor->levels);
    free(factor->level_of);
}
