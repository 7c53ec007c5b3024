#include "lib/cli/read_commands.h"
#include "lib/seeds/classify.h"

static int build_main(int argc, char **argv) {
    SeedBuildOptions build = {0};
    const Command command = {
        .name = "diadem seeds build",
        .arguments = "REFERENCE",
        .about = "Builds a read model of seeds, as `diadem train` does. REFERENCE is a table with the columns\n"
                 "genome, label and, if known, lineage; or a folder of genomes named by their labels.",
        .example = "diadem seeds build -o gut.model reference.tsv",
        .output_help = "the model to write",
        .output_required = true,
        .min_arguments = 1,
        .max_arguments = 1,
        .options = (const Option[]){SEED_BUILD_OPTIONS(build), {0}},
    };
    Call call = cli_parse(&command, argc, argv);
    return run_seed_build(&call, build);
}

static int vote_main(int argc, char **argv) {
    ReadOptions reads = {.threshold = DEFAULT_THRESHOLD};
    const Command command = {
        .name = "diadem seeds vote",
        .arguments = "[R1 [R2]]",
        .about = "Classifies reads by a model's seeds, as `diadem reads` does.",
        .example = "diadem seeds vote --model gut.model s1_R1.fq.gz s1_R2.fq.gz > s1.calls.tsv",
        .max_arguments = 2,
        .options = (const Option[]){READ_OPTIONS(reads, "from `diadem train` or `seeds build`"), {0}},
    };
    Call call = cli_parse(&command, argc, argv);
    return run_read_classifier(&call, reads, seeds_classify);
}

int main(int argc, char **argv) {
    static const Subcommand commands[] = {
        {"build", "genomes to a model of seeds", build_main},
        {"vote", "reads to calls, by seeds", vote_main},
        {0},
    };
    return cli_dispatch("diadem seeds", "Classifies reads by codon-spaced seeds, checked by alignment.", commands, argc,
                        argv);
}
