#include "lib/cli/read_commands.h"

#include <inttypes.h>
#include <stdlib.h>

int run_seed_build(Call *call, SeedBuildOptions options) {
    options.reference = call->argument_count ? call->arguments[0] : NULL;
    options.run = call->run;
    SeedModelSize size;
    int status = seeds_build(&options, &size, &call->error);
    if (status == 0)
        cli_done(call, "%zu labels, %zu genomes, %zu seeds", size.labels, size.genomes, size.seeds);
    free(options.hosts.items);
    return cli_finish(call, status);
}

int seed_build_main(const char *name, int argc, char **argv) {
    SeedBuildOptions build = {0};
    const Command command = {
        .name = name,
        .arguments = "REFERENCE",
        .about = "Makes a read model from genomes. REFERENCE is a table with the columns genome (a path, relative to\n"
                 "the table), label and, if known, lineage and taxid; or a folder of genomes named by their labels.\n"
                 "With lineages, reads of species that are not in the reference can be called to their genus.",
        .example = "diadem train --host GRCh38.fa.gz -o gut.model reference.tsv",
        .output_help = "the model to write",
        .output_required = true,
        .min_arguments = 1,
        .max_arguments = 1,
        .options = (const Option[]){SEED_BUILD_OPTIONS(build), {0}},
    };
    Call call = cli_parse(&command, argc, argv);
    return run_seed_build(&call, build);
}

int run_read_classifier(Call *call, ReadOptions options, int (*engine)(const ReadOptions *, RankCounts *, Error *)) {
    options.reads[0] = cli_input(call, 0);
    options.reads[1] = call->argument_count > 1 ? call->arguments[1] : NULL;
    options.run = call->run;
    RankCounts counts;
    if (engine(&options, &counts, &call->error) < 0)
        return cli_finish(call, -1);
    Buffer shares = {0};
    for (int rank = RANK_COUNT - 1; rank >= 0; rank--)
        if (counts.at_rank[rank])
            buffer_format(&shares, ", %.1f%% %s", 100.0 * (double)counts.at_rank[rank] / (double)counts.total,
                          RANK_NAMES[rank]);
    cli_done(call, "%" PRIu64 " reads or pairs%s", counts.total, buffer_string(&shares));
    buffer_free(&shares);
    return cli_finish(call, 0);
}
