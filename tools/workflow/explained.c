/* diadem workflow explained */
#include <stdlib.h>

#include "lib/cli/cli.h"
#include "lib/taxa/profile_file.h"
#include "tools/workflow/commands.h"

static const char DESCRIPTION[] =
    "The percent of each sample's reads, the host's aside, that belong to species of the model. The rest are of species "
    "that it lacks. Amplicon samples are recognised and have a rule of their own; in untested ones, every called species "
    "counts.";

/* Every row of a profile says the same of its sample. */
static int add_sample(json_t *samples, const char *path, Error *error) {
    Table *table = table_open_written(path, (const char *const[]){"library", "percent_known", NULL}, error);
    double known = 0;
    int status = table ? table_next(table, error) : -1;
    if (status == 0)
        status = error_set(error, "%s: has no rows", table_name(table));
    if (status > 0)
        status = table_number(table, table_column(table, "percent_known"), &known, error);
    if (status == 0) {
        char *name = profile_sample_name(table, path), *sample = page_text(name);
        char *library = page_text(table_cell(table, table_column(table, "library")));
        if (json_object_set_new(samples, sample, json_pack("{sf ss}", "known", known, "library", library)) < 0)
            status = error_set(error, "%s: is not UTF-8", table_name(table));
        free(library);
        free(sample);
        free(name);
    }
    table_close(table);
    return status;
}

int workflow_explained_main(int argc, char **argv) {
    const Command command = {
        .name = "diadem workflow explained",
        .arguments = "PROFILE...",
        .about = "Turns profiles of reads into a table of how much of each sample known species explain, and of\n"
                 "its kind of library. MultiQC finds it if it is named *_mqc.json.",
        .example = "diadem workflow explained -o explained_mqc.json *.profile.tsv",
        .min_arguments = 1,
        .max_arguments = -1,
    };
    Call call = cli_parse(&command, argc, argv);
    json_t *samples = json_object();
    int status = 0;
    for (int i = 0; status == 0 && i < call.argument_count; i++)
        status = add_sample(samples, call.arguments[i], &call.error);
    if (status == 0) {
        json_t *headers =
            json_pack("{s{ss ss si si ss} s{ss}}", "known", "title", "Explained by known species", "suffix", "%", "min",
                      0, "max", 100, "scale", "Blues", "library", "title", "Library");
        const TablePage table = {"diadem_explained", "Known species", DESCRIPTION, headers, samples};
        status = table_page_save(call.run.output, &table, &call.error);
    }
    json_decref(samples);
    return cli_finish(&call, status);
}
