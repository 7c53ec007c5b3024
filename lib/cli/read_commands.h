/* What the commands that build read models, or run them, have in common. Each function returns the exit status. */
#ifndef DIADEM_CLI_READ_COMMANDS_H
#define DIADEM_CLI_READ_COMMANDS_H

#include "lib/cli/cli.h"
#include "lib/seeds/seeds.h"
#include "lib/taxa/classify.h"

/* A build's options, as they are typed. */
typedef struct {
    SeedBuildOptions options;
    const char *density;
    long part;
} SeedBuildCall;

// clang-format off
#define SEED_INDEX_OPTIONS(build)                                                                                      \
    {"density", 0, "NAME", "of the seeds: low, normal or high, for 0.8, 1.0 or 1.6 bytes a base [normal]",             \
     .text = &(build).density},                                                                                        \
    {"part-size", 0, "SIZE", "about how many bases a part of the model holds [2G]",                                    \
     .bytes = &(build).options.settings.part_bases},                                                                   \
    {"max-memory", 0, "SIZE", "thin the seeds until the whole model fits in this, such as 8G",                         \
     .bytes = &(build).options.settings.max_bytes}

#define TAXONOMY_OPTION(source)                                                                                        \
    {"taxonomy", 0, "PATH", "a table of the genomes' names, or a taxdump's folder (may be repeated)",                  \
     .list = &(source).taxonomies}

#define SEED_BUILD_OPTIONS(build)                                                                                      \
    TAXONOMY_OPTION((build).options.reference),                                                                        \
    {"host", 0, "GENOME", "a host's genome: its reads are called host, never a microbe (may be repeated)",             \
     .list = &(build).options.hosts},                                                                                  \
    SEED_INDEX_OPTIONS(build)

#define MODEL_OPTION(reads, model_help) {"model", 0, "MODEL", model_help, .text = &(reads).model, .required = true}

#define READ_OPTIONS(reads, model_help)                                                                                \
    MODEL_OPTION(reads, model_help),                                                                                   \
    {"threshold", 0, "P", "call the deepest taxon whose confidence is above this [0.5]", .real = &(reads).threshold,   \
     .max = 1}

#define DEVICE_OPTION(name)                                                                                            \
    {"device", 0, "NAME", "where a network runs: cpu, or cuda for an NVIDIA GPU [cpu]", .text = &(name)}

#define TURNS_OPTION(reads)                                                                                            \
    {"max-memory", 0, "SIZE", "take the model's parts in turn to stay within this [what is free]",                     \
     .bytes = &(reads).max_bytes}
// clang-format on

/* `diadem train` or, with the option --part, `diadem seeds build`. */
int seed_build_main(const char *name, bool with_part, int argc, char **argv);

/* Both take the value of --device, which may be NULL. The path of the GPU's back end is the caller's to free; the CPU
 * has none. */
bool device_is_gpu(const Call *call, const char *device);
char *gpu_library_for(const Call *call, const char *device);

/* For the value of a table's --rank, which may be "all". */
Rank table_rank(const Call *call, const char *rank);

/* Refuses the call if --part-size is too large. */
void check_part_size(const Call *call, size_t part_bases);

/* Each completes the options from the call, runs the engine, and prints the closing line. */
int run_seed_build(Call *call, SeedBuildCall build);
int run_read_classifier(Call *call, ReadOptions options, const char *device, ReadEngine *engine);

/* Takes the reads' files, the output and the threads from the call. */
void complete_read_options(const Call *call, ReadOptions *options);

/* The closing lines alone, for an engine's status. */
int finish_seed_build(Call *call, int status, const SeedModelSize *size);
int finish_read_calls(Call *call, int status, const RankCounts *counts);

#endif
