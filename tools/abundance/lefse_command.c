/* diadem abundance lefse */
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "lib/cli/cli.h"
#include "lib/taxa/metadata.h"
#include "lib/taxa/profile_file.h"
#include "lib/taxa/safe_names.h"
#include "tools/abundance/commands.h"
#include "tools/abundance/save.h"

enum { MAX_FACTORS = 3, NUMBER_BYTES = 32 };
enum { LEFSE_INPUT, NAME_MAP, RESULT_COUNT };

typedef struct {
    const char *metadata, *class, *subclass, *subject, *map;
} Settings;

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
    Names safe = safe_names(&matrix->taxa, true);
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

static int append_factors(Export *export, const Settings *settings, const Names *samples, Error *error) {
    const char *const kinds[MAX_FACTORS] = {"class", "subclass", "subject"};
    const char *const headings[MAX_FACTORS] = {settings->class, settings->subclass, settings->subject};
    Factor factors[MAX_FACTORS] = {{0}};
    size_t count = 0;
    for (size_t i = 0; i < MAX_FACTORS; i++)
        if (headings[i])
            factors[count++].heading = headings[i];
    int status = metadata_read(settings->metadata, samples, factors, count, error);
    if (status == 0 && factors[0].levels.count < 2)
        status = error_set(error, "%s: every sample's %s is \"%s\", but LEfSe compares two classes or more",
                           settings->metadata, settings->class, factors[0].levels.texts[0]);
    const Factor *factor = factors;
    for (size_t i = 0; status == 0 && i < MAX_FACTORS; i++)
        if (headings[i]) {
            append_levels(export, kinds[i], &factor->levels, factor->level_of, samples->count);
            factor++;
        }
    if (status == 0 && !settings->subject)
        append_levels(export, "subject", samples, NULL, samples->count);
    for (size_t i = 0; i < count; i++)
        factor_free(&factors[i]);
    return status;
}

static int make_export(Export *export, const Settings *settings, const char *path, Error *error) {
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
        status = append_factors(export, settings, &matrix.samples, error);
    if (status == 0 && append_features(export, &matrix) == 0)
        status = error_set(error, "%s: has no taxa to compare", table_name(table));
    matrix_free(&matrix);
    table_close(table);
    return status;
}

/* The map goes beside an output that is a file. NULL if there is no place for it. */
static char *map_path(const Settings *settings, const char *output) {
    struct stat status;
    if (settings->map)
        return text_copy(settings->map);
    if (strcmp(output, "-") == 0 || strncmp(output, "/dev/", strlen("/dev/")) == 0 ||
        (stat(output, &status) == 0 && !S_ISREG(status.st_mode)))
        return NULL;
    return text_printf("%s.names.tsv", output);
}

int abundance_lefse_main(int argc, char **argv) {
    Settings settings = {0};
    const Option options[] = {
        {"metadata", 0, "SAMPLES.tsv", "a sheet with a row for each sample", .text = &settings.metadata,
         .required = true},
        {"class", 0, "COLUMN", "the sheet's column of the groups to compare", .text = &settings.class,
         .required = true},
        {"subclass", 0, "COLUMN", "its column of the groups within those", .text = &settings.subclass},
        {"subject", 0, "COLUMN", "its column of subjects (default: each sample is one)", .text = &settings.subject},
        {"map", 0, "FILE", "where to list the original names (default with -o OUT: OUT.names.tsv)",
         .text = &settings.map},
        {0},
    };
    const Command command = {
        .name = "diadem abundance lefse",
        .arguments = "[TABLE.tsv]",
        .about =
            "Writes LEfSe's input from a table of taxa by samples: rows for class, subclass if given, and subject,\n"
            "then the taxa, under names that LEfSe cannot confuse. Unclassified and host rows are left out.\n"
            "Go on with: lefse_format_input.py OUT lefse.in -c 1 -u 2 -o 1000000 (with a subclass: -c 1 -s 2 -u 3).",
        .example = "diadem abundance lefse --metadata samples.tsv --class diagnosis -o lefse.tsv species.tsv",
        .max_arguments = 1,
        .options = options,
    };
    Call call = cli_parse(&command, argc, argv);
    Error error;
    Export export = {0};
    char *map = map_path(&settings, call.output);
    int status = make_export(&export, &settings, cli_input(&call, 0), &error);
    if (status == 0)
        status = save_texts((const char *const[]){call.output, map}, export.texts, RESULT_COUNT, &error);
    if (status == 0 && export.renamed && !map)
        cli_note(&call, "%zu names were changed to suit LEfSe; --map FILE lists the originals", export.renamed);
    for (int i = 0; i < RESULT_COUNT; i++)
        buffer_free(&export.texts[i]);
    free(map);
    return cli_exit_status(&call, status, &error);
}
