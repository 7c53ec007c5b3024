#include "lib/cli/read_commands.h"

#include <inttypes.h>
#include <stdlib.h>

int run_seed_build(const Call *call, SeedBuildOptions options) {
    options.reference = call->argument_count ? call->arguments[0] : NULL;
    options.output = call->output;
    options.threads = call->threads;
    options.progress = call->progress;
    Error error;
    SeedModelSize size;
    int status = seeds_build(&options, &size, &error);
    if (status == 0)
        cli_done(call, "%zu labels, %zu genomes, %zu seeds", size.labels, size.genomes, size.seeds);
    free(options.hosts.items);
    return cli_exit_status(call, status, &error);
}

int run_read_classifier(const Call *call, ReadOptions options,
                        int (*engine)(const ReadOptions *, RankCounts *, Error *)) {
    options.reads[0] = cli_input(call, 0);
    options.reads[1] = call->argument_count > 1 ? call->arguments[1] : NULL;
    options.output = call->output;
    options.threads = call->threads;
    options.progress = call->progress;
    Error error;
    RankCounts counts;
    if (engine(&options, &counts, &error) < 0)
        return cli_exit_status(call, -1, &error);
    Buffer shares = {0};
    for (int rank = RANK_COUNT - 1; rank >= 0; rank--)
        if (counts.at_rank[rank])
            buffer_format(&shares, ", %.1f%% %s", 100.0 * (double)counts.at_rank[rank] / (double)counts.total,
                          RANK_NAMES[rank]);
    cli_done(call, "%" PRIu64 " reads or pairs%s", counts.total, buffer_string(&shares));
    buffer_free(&shares);
    return EXIT_SUCCESS;
}
