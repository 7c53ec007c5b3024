#include "lib/cli/read_commands.h"

#include <inttypes.h>
#include <stdlib.h>

#include "lib/cli/install.h"

int finish_seed_build(Call *call, int status, const SeedModelSize *size) {
    if (status == 0)
        cli_done(call, "%zu labels, %zu genomes, %zu seeds in %zu part%s", size->labels, size->genomes, size->seeds,
                 size->parts, size->parts == 1 ? "" : "s");
    return cli_finish(call, status);
}

bool device_is_gpu(const Call *call, const char *device) {
    return device && cli_choice(call, "device", device, (const char *const[]){"cpu", "cuda", NULL}) > 0;
}

char *gpu_library_for(const Call *call, const char *device) {
    return device_is_gpu(call, device) ? install_program("diadem-cuda.so") : NULL;
}

Rank table_rank(const Call *call, const char *rank) {
    const char *choices[RANK_HOST + 1] = {[RANK_ROOT] = "all"};
    memcpy(choices + RANK_DOMAIN, LINEAGE_RANKS, RANK_STRAIN * sizeof *choices);
    return (Rank)cli_choice(call, "rank", rank, choices);
}

void check_part_size(const Call *call, size_t part_bases) {
    if (part_bases > MAX_PART_BASES)
        cli_refuse(call, "--part-size may be at most %ldG", MAX_PART_BASES >> 30);
}

int run_seed_build(Call *call, SeedBuildCall build) {
    SeedBuildOptions *options = &build.options;
    options->reference.path = call->argument_count ? call->arguments[0] : NULL;
    options->only_part = (size_t)build.part;
    options->run = call->run;
    if (options->reference.taxonomies.count && !options->reference.path)
        cli_refuse(call, "--taxonomy names the genomes that are added, but there are none");
    check_part_size(call, options->settings.part_bases);
    if (build.density)
        options->settings.reach =
            SEED_MIN_REACH +
            (unsigned)cli_choice(call, "density", build.density, (const char *const[]){"high", "normal", "low", NULL});
    SeedModelSize size;
    int status = seeds_build(options, &size, &call->error);
    free(options->hosts.items);
    free(options->reference.taxonomies.items);
    return finish_seed_build(call, status, &size);
}

int seed_build_main(const char *name, bool with_part, int argc, char **argv) {
    SeedBuildCall build = {0};
    const Option part = {
        "part",          0, "N", "build only this part, for `diadem seeds join`", .integer = &build.part, .min = 1,
        .max = INT32_MAX};
    const Command command = {
        .name = name,
        .arguments = "REFERENCE",
        .about = "Makes a read model from genomes. REFERENCE is a table with the columns genome (a path, relative to\n"
                 "the table), label and, if known, lineage and taxid; or a folder of genomes named by their labels;\n"
                 "or a folder from GTDB-Tk, GTDB, NCBI, MGnify or kraken2-build, whose own files of names are used.\n"
                 "With lineages, reads of species that are not in the reference can be called to their genus.",
        .example = "diadem train --host GRCh38.fa.gz -o gut.model reference.tsv\n"
                   "  diadem train --taxonomy gtdbtk.bac120.summary.tsv -o mags.model bins",
        .output_help = "the model to write",
        .output_required = true,
        .min_arguments = 1,
        .max_arguments = 1,
        .options = (const Option[]){SEED_BUILD_OPTIONS(build), with_part ? part : (Option){0}, {0}},
    };
    Call call = cli_parse(&command, argc, argv);
    return run_seed_build(&call, build);
}

void complete_read_options(const Call *call, ReadOptions *options) {
    options->reads[0] = cli_input(call, 0);
    options->reads[1] = call->argument_count > 1 ? call->arguments[1] : NULL;
    options->run = call->run;
}

int finish_read_calls(Call *call, int status, const RankCounts *counts) {
    if (status < 0)
        return cli_finish(call, -1);
    Buffer shares = {0};
    for (int rank = RANK_COUNT - 1; rank >= 0; rank--)
        if (counts->at_rank[rank])
            buffer_format(&shares, ", %.1f%% %s", 100.0 * (double)counts->at_rank[rank] / (double)counts->total,
                          RANK_NAMES[rank]);
    cli_done(call, "%" PRIu64 " reads or pairs%s", counts->total, buffer_string(&shares));
    buffer_free(&shares);
    return cli_finish(call, 0);
}

int run_read_classifier(Call *call, ReadOptions options, const char *device, ReadEngine *engine) {
    complete_read_options(call, &options);
    char *library = gpu_library_for(call, device);
    options.gpu_library = library;
    RankCounts counts;
    const int status = engine(&options, &counts, &call->error);
    free(library);
    return finish_read_calls(call, status, &counts);
}
