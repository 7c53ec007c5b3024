/* diadem workflow multiqc */
#include <math.h>
#include <stdlib.h>

#include "lib/cli/cli.h"
#include "lib/contigs/classes.h"
#include "lib/taxa/matrix.h"
#include "lib/taxa/taxonomy.h"
#include "tools/workflow/commands.h"

/* Colours that most colour-blind readers tell apart; what has no name is grey. */
static const char *const COLOURS[] = {"#4477aa", "#ee6677", "#228833", "#ccbb44", "#66ccee",
                                      "#aa3377", "#ee7733", "#332288", "#44aa99", "#882255"};
#define OTHER_COLOUR "#777777"
#define HOST_COLOUR "#b39c86"
#define UNNAMED_COLOUR "#d5d5d5"
#define OTHER_TAXA "other taxa"

typedef struct {
    const char *id, *title, *description, *unit;
} ChartText;

static const ChartText CONTIGS = {"diadem_contigs", "Contig classes", "The bases in each class of contigs.", "Bases"};
static const ChartText READS = {"diadem_reads", "Top taxa",
                                "The reads or pairs of the commonest taxa. Those of no taxon of the table's rank "
                                "count as unclassified.",
                                "Reads"};

typedef struct {
    json_t *bars, *categories;
    size_t coloured;
} Chart;

static int add_to_category(Chart *chart, const Matrix *matrix, size_t taxon, const char *name, const char *colour) {
    char *key = page_text(name);
    int status = json_object_set_new(chart->categories, key, json_pack("{ss ss}", "name", key, "color", colour));
    for (size_t s = 0; status == 0 && s < matrix->samples.count; s++) {
        char *sample = page_text(matrix->samples.texts[s]);
        if (!json_object_get(chart->bars, sample))
            json_object_set_new(chart->bars, sample, json_object());
        json_t *bar = json_object_get(chart->bars, sample);
        json_int_t sum = json_integer_value(json_object_get(bar, key)) + llround(matrix_value(matrix, taxon, s));
        status = json_object_set_new(bar, key, json_integer(sum));
        free(sample);
    }
    free(key);
    return status;
}

/* Of a table of all ranks, only the species are shown, by their own names. */
static const char *shown_name(const char *name, bool of_all_ranks) {
    const char *bar = strrchr(name, '|'), *last = bar ? bar + 1 : name, *prefix = rank_prefix(RANK_SPECIES);
    if (!of_all_ranks || !names_a_microbe(name))
        return name;
    return strncmp(last, prefix, strlen(prefix)) == 0 ? last + strlen(prefix) : NULL;
}

/* Rows come commonest first, so the first to find no colour left begin the other taxa. */
static int add_row(Chart *chart, const Matrix *matrix, size_t taxon, bool of_all_ranks) {
    const char *name = shown_name(matrix->taxa.texts[taxon], of_all_ranks);
    if (!name)
        return 0;
    if (strcmp(name, HOST_LABEL) == 0 || strcmp(name, class_name(CLASS_SHORT)) == 0)
        return add_to_category(chart, matrix, taxon, name, HOST_COLOUR);
    if (!names_a_microbe(name) || strcmp(name, class_name(CLASS_UNKNOWN)) == 0)
        return add_to_category(chart, matrix, taxon, name, UNNAMED_COLOUR);
    if (chart->coloured == COUNT_OF(COLOURS))
        return add_to_category(chart, matrix, taxon, OTHER_TAXA, OTHER_COLOUR);
    return add_to_category(chart, matrix, taxon, name, COLOURS[chart->coloured++]);
}

static int write_chart(const Matrix *matrix, const Table *table, const char *path, Error *error) {
    const ChartText *text = table_column(table, "class") == 0 ? &CONTIGS : &READS;
    Chart chart = {.bars = json_object(), .categories = json_object()};
    json_t *page = allocated(json_pack("{ss ss ss ss s{ss ss ss sb} so so}", "id", text->id, "section_name",
                                       text->title, "description", text->description, "plot_type", "bargraph",
                                       "pconfig", "id", text->id, "title", text->title, "ylab", text->unit,
                                       "cpswitch_c_active", false, "categories", chart.categories, "data", chart.bars));
    int status = 0;
    for (size_t taxon = 0; status == 0 && taxon < matrix->taxa.count; taxon++)
        status = add_row(&chart, matrix, taxon, table_column(table, "clade_name") == 0);
    status = status < 0 ? error_set(error, "%s: is not UTF-8", table_name(table)) : json_save(path, page, error);
    json_decref(page);
    return status;
}

int workflow_multiqc_main(int argc, char **argv) {
    const Command command = {
        .name = "diadem workflow multiqc",
        .arguments = "[TABLE.tsv]",
        .about = "Turns a table of counts, from diadem abundance table --value reads or --value bases, into a bar\n"
                 "chart of the ten commonest taxa or of the classes. MultiQC finds it if it is named *_mqc.json.",
        .example = "diadem abundance table --value reads *.profile.tsv | diadem workflow multiqc -o taxa_mqc.json",
        .max_arguments = 1,
    };
    Call call = cli_parse(&command, argc, argv);
    Matrix matrix = {0};
    Table *table = table_open(cli_input(&call, 0), NULL, &call.error);
    int status = table ? matrix_read(&matrix, table, &call.error) : -1;
    if (status == 0)
        status = write_chart(&matrix, table, call.run.output, &call.error);
    matrix_free(&matrix);
    table_close(table);
    return cli_finish(&call, status);
}
