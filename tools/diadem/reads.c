/* diadem train, add and reads. */
#include "lib/cli/read_commands.h"
#include "lib/readnet/readnet.h"
#include "lib/seeds/seeds.h"
#include "tools/diadem/commands.h"

ReadEngine *read_engine_for(const char *model) {
    return model_lacks_seeds(model) ? network_classify : seeds_classify;
}

int train_main(int argc, char **argv) {
    return seed_build_main("diadem train", false, argc, argv);
}

int add_main(int argc, char **argv) {
    SeedBuildCall build = {0};
    const Option options[] = {{"model", 0, "MODEL", "the model to add to, which is left as it is",
                               .text = &build.options.old_model, .required = true},
                              SEED_BUILD_OPTIONS(build),
                              {0}};
    const Command command = {
        .name = "diadem add",
        .arguments = "[MORE]",
        .about = "Adds genomes to a read model; its old genomes are not needed. MORE is a table, a folder or a\n"
                 "download, as for `diadem train`, with new labels or the model's own. The model's settings still\n"
                 "hold, unless others are given.",
        .example = "diadem add --model gut.model -o gut2.model isolates.tsv",
        .output_help = "the new model",
        .output_required = true,
        .max_arguments = 1,
        .options = options,
    };
    Call call = cli_parse(&command, argc, argv);
    if (call.argument_count == 0 && build.options.hosts.count == 0)
        cli_refuse(&call, "there is nothing to add: give a table or a folder of genomes, or --host");
    return run_seed_build(&call, build);
}

int reads_main(int argc, char **argv) {
    ReadOptions reads = {.threshold = DEFAULT_THRESHOLD};
    const char *device = NULL;
    const Command command = {
        .name = "diadem reads",
        .arguments = "[R1 [R2]]",
        .about =
            "Classifies reads (FASTA, FASTQ or unaligned BAM; single, paired or interleaved), each at the deepest\n"
            "rank that the evidence supports. Writes one row for each read or pair, in input order.",
        .example = "diadem reads --model gut.model -o s1.calls.tsv s1_R1.fq.gz s1_R2.fq.gz",
        .max_arguments = 2,
        .options = (const Option[]){READ_OPTIONS(reads, "from `diadem train`, `lstmattn train` or `import`"),
                                    TURNS_OPTION(reads),
                                    DEVICE_OPTION(device),
                                    {0}},
    };
    Call call = cli_parse(&command, argc, argv);
    return run_read_classifier(&call, reads, device, read_engine_for(reads.model));
}
