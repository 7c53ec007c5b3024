#include "lib/cli/contig_commands.h"
#include "lib/contigs/merge.h"

int main(int argc, char **argv) {
    ResultArguments given = {0};
    const char *graph = NULL;
    const Option options[] = {
        RESULT_OPTIONS(given),
        {"graph", 0, "GFA", "the graph whose segments were classified, for their neighbours", .text = &graph},
        {0}};
    const Command command = {
        .name = "diadem merge",
        .arguments = "STAGE1.tsv STAGE2.tsv",
        .about =
            "Joins the two tables of `diadem mlp predict` and applies the cutoffs (0.2 to 0.99) and the sample's mix.",
        .example = "diadem merge -p 0.65 stage1.tsv stage2.tsv > calls.tsv",
        .min_arguments = 2,
        .max_arguments = 2,
        .options = options,
    };
    Call call = cli_parse(&command, argc, argv);
    if (given.bandage && !graph)
        cli_refuse(&call, "--bandage needs --graph");
    Results results = {.options = result_options(&call, &given)};
    int status = results_merge(&results, call.arguments[0], call.arguments[1], graph, &call.error);
    results_free(&results);
    return contigs_finish(&call, status, &results.summary);
}
