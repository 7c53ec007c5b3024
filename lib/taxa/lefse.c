#include "lib/taxa/lefse.h"

#include <stdio.h>
#include <stdlib.h>

#include "lib/io/output.h"
#include "lib/taxa/metadata.h"
#include "lib/taxa/profile_file.h"
#include "lib/taxa/safe_names.h"

enum { MAX_FACTORS = 3, NUMBER_BYTES = 32 };
enum { LEFSE_INPUT, NAME_MAP, RESULT_COUNT };

typedef struct {
    Buffer texts[RESULT_COUNT];
    size_t renamed;
} Export;

/* The quote keeps a spreadsheet from taking the original for a formula. */
static void map_name(Export *export, const char *safe, const char *original, const char *kind) {
    const char *quote = strchr("=+-@\"", *original) ? "'" : "";
    buffer_format(&export->texts[NAME_MAP], "%s\t%s%s\t%s\n", safe, quote, original, kind);
    export->renamed += strcmp(safe, original) != 0;
}

/* level_of is NULL if each sample is a level of its own. */
static void append_levels(Export *export, const char *kind, const Names *levels, const int *level_of, size_t samples) {
    Buffer *text = &export->texts[LEFSE_INPUT];
    Names safe = safe_names(levels, false);
    buffer_text(text, kind);
    for (size_t s = 0; s < samples; s++)
        buffer_format(text, "\t%s", safe.texts[level_of ? (size_t)level_of[s] : s]);
    buffer_char(text, '\n');
    for (size_t i = 0; i < safe.count; i++)
        map_name(export, safe.texts[i], levels->texts[i], kind);
    names_free(&safe);
}

/* Returns how many there were. */
static size_t append_features(Export *export, const Matrix *matrix) {
    Buffer *text = &export->texts[LEFSE_INPUT];
    Names safe = safe_features(&matrix->taxa);
    size_t count = 0;
    for (size_t t = 0; t < matrix->taxa.count; t++) {
        if (!names_a_microbe(matrix->taxa.texts[t]))
            continue;
        buffer_text(text, safe.texts[t]);
        for (size_t s = 0; s < matrix->samples.count; s++) {
            double value = matrix_value(matrix, t, s);
            if (value == 0)
                buffer_text(text, "\t0");
            else
                text->length += (size_t)snprintf(buffer_reserve(text, NUMBER_BYTES), NUMBER_BYTES, "\t%.12g", value);
        }
        buffer_char(text, '\n');
        map_name(export, safe.texts[t], matrix->taxa.texts[t], "taxon");
        count++;
    }
    names_free(&safe);
    return count;
}

static int append_factors(Export *export, const LefseOptions *options, const Names *samples, Error *error) {
    const char *const kinds[MAX_FACTORS] = {"class", "subclass", "subject"};
    const char *const headings[MAX_FACTORS] = {options->class, options->subclass, options->subject};
    Factor factors[MAX_FACTORS] = {{0}};
    size_t count = 0;
    for (size_t i = 0; i < MAX_FACTORS; i++)
        if (headings[i])
            factors[count++].heading = headings[i];
    int status = metadata_read(options->metadata, samples, factors, count, error);
    if (status == 0 && factors[0].levels.count < 2)
        status = error_set(error, "%s: every sample's %s is \"%s\", but LEfSe compares two classes or more",
                           options->metadata, options->class, factors[0].levels.texts[0]);
    const Factor *factor = factors;
    for (size_t i = 0; status == 0 && i < MAX_FACTORS; i++)
        if (headings[i]) {
            append_levels(export, kinds[i], &factor->levels, factor->level_of, samples->count);
            factor++;
        }
    if (status == 0 && !options->subject)
        append_levels(export, "subject", samples, NULL, samples->count);
    for (size_t i = 0; i < count; i++)
        factor_free(&factors[i]);
    return status;
}

static int make_export(Export *export, const LefseOptions *options, const char *path, Error *error) {
    Table *table = table_open(path, NULL, error);
    if (!table)
        return -1;
    Matrix matrix = {0};
    buffer_text(&export->texts[NAME_MAP], "lefse_name\tname\tkind\n");
    int status = is_profile(table) ? error_set(error,
                                               "%s: is one sample's profile; join the profiles with diadem "
                                               "abundance table",
                                               table_name(table))
                                   : matrix_read(&matrix, table, error);
    if (status == 0)
        status = append_factors(export, options, &matrix.samples, error);
    if (status == 0 && append_features(export, &matrix) == 0)
        status = error_set(error, "%s: has no taxa to compare", table_name(table));
    matrix_free(&matrix);
    table_close(table);
    return status;
}

int lefse_export(const LefseOptions *options, Error *error) {
    bool has_no_place =
        output_is_stream(options->run.output) || strncmp(options->run.output, "/dev/", strlen("/dev/")) == 0;
    char *beside = has_no_place ? NULL : text_printf("%s.names.tsv", options->run.output);
    const char *map = options->map ? options->map : beside;
    Export export = {0};
    int status = make_export(&export, options, options->table, error);
    if (status == 0)
        status = output_save((const char *[]){options->run.output, map}, export.texts, RESULT_COUNT, error);
    if (status == 0 && export.renamed && !map)
        progress_note(&options->run.progress, "%zu names were changed to suit LEfSe; --map FILE lists the originals",
                      export.renamed);
    for (int i = 0; i < RESULT_COUNT; i++)
        buffer_free(&export.texts[i]);
    free(beside);
    return status;
}
