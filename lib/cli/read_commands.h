/* What the commands that build read models, or run them, have in common. Each function returns the exit status. */
#ifndef DIADEM_CLI_READ_COMMANDS_H
#define DIADEM_CLI_READ_COMMANDS_H

#include "lib/cli/cli.h"
#include "lib/seeds/seeds.h"
#include "lib/taxa/classify.h"

// clang-format off
#define SEED_BUILD_OPTIONS(build)                                                                                      \
    {"host", 0, "GENOME", "a host's genome: its reads are called host, never a microbe (may be repeated)",             \
     .list = &(build).hosts},                                                                                          \
    {"max-memory", 0, "SIZE", "thin the seeds until the model fits in this, such as 8G", .bytes = &(build).max_bytes}

#define READ_OPTIONS(reads, model_help)                                                                                \
    {"model", 0, "MODEL", model_help, .text = &(reads).model, .required = true},                                       \
    {"threshold", 0, "P", "call the deepest taxon whose confidence is above this [0.5]", .real = &(reads).threshold,   \
     .max = 1}
// clang-format on

/* `diadem train`, which is also `diadem seeds build`. */
int seed_build_main(const char *name, int argc, char **argv);

/* Each completes the options from the call, runs the engine, and prints the closing line. */
int run_seed_build(Call *call, SeedBuildOptions options);
int run_read_classifier(Call *call, ReadOptions options, int (*engine)(const ReadOptions *, RankCounts *, Error *));

#endif
