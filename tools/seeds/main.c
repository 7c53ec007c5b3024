#include "lib/cli/read_commands.h"
#include "lib/seeds/seeds.h"

static int build_main(int argc, char **argv) {
    return seed_build_main("diadem seeds build", argc, argv);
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
