/* diadem seeds: the seed part of read classification on its own. */
#include <stdlib.h>

#include "lib/seeds/build.h"
#include "lib/seeds/classify.h"

static int build_main(int argc, char **argv) {
    BuildJob job = {0};
    const Option options[] = {BUILD_OPTIONS(job), {0}};
    const Command command = {
        .name = "diadem seeds build",
        .arguments = "REFERENCE",
        .about = "Builds a read model of seeds alone, as `diadem train --no-network` does. REFERENCE is a table with\n"
                 "the columns genome, label and, if known, lineage; or a folder of genomes named by their labels.",
        .example = "diadem seeds build -o gut.model reference.tsv",
        .output_help = "the model to write",
        .output_required = true,
        .min_arguments = 1,
        .max_arguments = 1,
        .options = options,
    };
    Call call = cli_parse(&command, argc, argv);
    Error error;
    job.reference = call.arguments[0];
    int status = build_model(&job, &call, &error);
    free(job.hosts.items);
    return cli_exit_status(&call, status, &error);
}

static int vote_main(int argc, char **argv) {
    ClassifyOptions settings = {.threshold = DEFAULT_THRESHOLD};
    const Option options[] = {CLASSIFY_OPTIONS(settings), {0}};
    const Command command = {
        .name = "diadem seeds vote",
        .arguments = "[R1 [R2]]",
        .about = "Classifies reads by a model's seeds alone, as `diadem reads --no-network` does.",
        .example = "diadem seeds vote --model gut.model s1_R1.fq.gz s1_R2.fq.gz > s1.calls.tsv",
        .max_arguments = 2,
        .options = options,
    };
    Call call = cli_parse(&command, argc, argv);
    Error error;
    SeedModel model = {0};
    bool failed = seed_model_open(&model, settings.model_path, &error) < 0 ||
                  classify_reads(&model, NULL, settings.threshold, &call, &error) < 0;
    seed_model_free(&model);
    return cli_exit_status(&call, failed ? -1 : 0, &error);
}

int main(int argc, char **argv) {
    static const Subcommand commands[] = {
        {"build", "genomes to a model of seeds", build_main},
        {"vote", "reads to calls, by seeds alone", vote_main},
        {0},
    };
    return cli_dispatch("diadem seeds", "Classifies reads by codon-spaced seeds, checked by alignment.", commands, argc,
                        argv);
}
