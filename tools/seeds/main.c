#include <inttypes.h>

#include "lib/cli/read_commands.h"
#include "lib/seeds/seeds.h"

static int build_main(int argc, char **argv) {
    return seed_build_main("diadem seeds build", true, argc, argv);
}

static TextList arguments_of(const Call *call) {
    return (TextList){(const char **)call->arguments, (size_t)call->argument_count};
}

static int join_main(int argc, char **argv) {
    const Command command = {
        .name = "diadem seeds join",
        .arguments = "PART...",
        .about = "Joins all the files from `diadem seeds build --part` into the model that one build would make.",
        .example = "diadem seeds join -o gut.model 1.part 2.part 3.part",
        .output_help = "the model to write",
        .output_required = true,
        .min_arguments = 1,
        .max_arguments = -1,
    };
    Call call = cli_parse(&command, argc, argv);
    SeedModelSize size;
    return finish_seed_build(&call, seeds_join(arguments_of(&call), &call.run, &size, &call.error), &size);
}

static int convert_main(int argc, char **argv) {
    SeedBuildCall build = {.options.afresh = true};
    const Command command = {
        .name = "diadem seeds convert",
        .arguments = "",
        .about = "Indexes a model's genomes afresh: to bring one of format 1 up to date, or to change its settings.\n"
                 "Those that are not given stay as they are.",
        .example = "diadem seeds convert --model old.model -o gut.model",
        .output_help = "the new model",
        .output_required = true,
        .options = (const Option[]){{"model", 0, "MODEL", "the model to convert, which is left as it is",
                                     .text = &build.options.old_model, .required = true},
                                    SEED_INDEX_OPTIONS(build),
                                    {0}},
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
        .options =
            (const Option[]){READ_OPTIONS(reads, "from `diadem train` or `seeds build`"), TURNS_OPTION(reads), {0}},
    };
    Call call = cli_parse(&command, argc, argv);
    return run_read_classifier(&call, reads, NULL, seeds_classify);
}

static int match_main(int argc, char **argv) {
    ReadOptions reads = {0};
    long part = 0;
    const Command command = {
        .name = "diadem seeds match",
        .arguments = "[R1 [R2]]",
        .about = "Matches reads to a part of a model, and writes a binary evidence stream for `diadem seeds call`.",
        .example = "diadem seeds match --part 2 --model gut.model s1_R1.fq.gz s1_R2.fq.gz > 2.evidence",
        .max_arguments = 2,
        .options =
            (const Option[]){MODEL_OPTION(reads, "from `diadem train` or `seeds build`"),
                             {"part", 0, "N", "the part, from 1 [all]", .integer = &part, .min = 1, .max = INT32_MAX},
                             TURNS_OPTION(reads),
                             {0}},
    };
    Call call = cli_parse(&command, argc, argv);
    complete_read_options(&call, &reads);
    uint64_t count = 0;
    int status = seeds_match(&reads, (size_t)part, &count, &call.error);
    if (status == 0)
        cli_done(&call, "%" PRIu64 " reads or pairs", count);
    return cli_finish(&call, status);
}

static int call_main(int argc, char **argv) {
    ReadOptions reads = {.threshold = DEFAULT_THRESHOLD};
    const Command command = {
        .name = "diadem seeds call",
        .arguments = "[EVIDENCE...]",
        .about = "Makes the calls of `diadem reads` from the evidence streams of all a model's parts, in any order.",
        .example = "diadem seeds call --model gut.model 1.evidence 2.evidence > s1.calls.tsv",
        .max_arguments = -1,
        .options = (const Option[]){READ_OPTIONS(reads, "the one that the reads were matched to"), {0}},
    };
    Call call = cli_parse(&command, argc, argv);
    complete_read_options(&call, &reads);
    RankCounts counts;
    const TextList streams = call.argument_count ? arguments_of(&call) : (TextList){reads.reads, 1};
    return finish_read_calls(&call, seeds_call(&reads, streams, &counts, &call.error), &counts);
}

static int fit_main(int argc, char **argv) {
    ReadOptions reads = {0};
    const Command command = {
        .name = "diadem seeds fit",
        .arguments = "",
        .about =
            "Fits the built-in confidence weights to a model's genomes alone, and writes them as C. It is the last\n"
            "step of `make read-weights`.",
        .example = "diadem seeds fit --model fit.model -o lib/seeds/default_weights.c",
        .options = (const Option[]){MODEL_OPTION(reads, "of many genera, and with lineages"), {0}},
    };
    Call call = cli_parse(&command, argc, argv);
    return cli_finish(&call, seeds_fit_defaults(reads.model, &call.run, &call.error));
}

int main(int argc, char **argv) {
    static const Subcommand commands[] = {
        {"build", "genomes to a model of seeds", build_main},
        {"join", "parts that were built apart to a model", join_main},
        {"convert", "a model to today's format, or to other settings", convert_main},
        {"vote", "reads to calls, by seeds", vote_main},
        {"match", "reads to the evidence in a part of a model", match_main},
        {"call", "the parts' evidence to calls", call_main},
        {"fit", "a model to built-in weights, for developers", fit_main},
        {0},
    };
    return cli_dispatch("diadem seeds", "Classifies reads by codon-spaced seeds, checked by alignment.", commands, argc,
                        argv);
}
