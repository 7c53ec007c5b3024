/* diadem add: more genomes for a read model, without its old ones and without training. */
#include <stdlib.h>

#include "lib/seeds/build.h"
#include "tools/diadem/advice.h"
#include "tools/diadem/read_commands.h"

static int keep_network(void *advice, const SeedModel *model, Pool *pool, ModelWriter *writer, const Adviser **adviser,
                        Error *error) {
    (void)model, (void)pool, (void)error;
    advice_save(advice, writer);
    *adviser = advice_adviser(advice);
    return 0;
}

static int add_to_model(BuildJob job, const char *path, const Call *call, Error *error) {
    SeedModel old = {0};
    Advice *advice = NULL;
    int status = seed_model_open(&old, path, error) < 0 ? -1 : advice_load(&advice, &old, call->threads, error);
    job.old = &old;
    job.context = advice;
    job.add_network = keep_network;
    if (status == 0)
        status = build_model(&job, call, error);
    advice_free(advice);
    seed_model_free(&old);
    return status;
}

int add_main(int argc, char **argv) {
    BuildJob job = {0};
    const char *path = NULL;
    const Option options[] = {
        {"model", 0, "MODEL", "the model to add to, which is left as it is", .text = &path, .required = true},
        BUILD_OPTIONS(job),
        {0}};
    const Command command = {
        .name = "diadem add",
        .arguments = "[MORE]",
        .about = "Adds genomes to a read model; its old genomes are not needed. MORE is a table or a folder, as for\n"
                 "`diadem train`, with new labels or the model's own. The model's --max-memory still holds, unless\n"
                 "another is given.",
        .example = "diadem add --model gut.model -o gut2.model isolates.tsv",
        .output_help = "the new model",
        .output_required = true,
        .max_arguments = 1,
        .options = options,
    };
    Call call = cli_parse(&command, argc, argv);
    if (call.argument_count == 0 && job.hosts.count == 0)
        cli_refuse(&call, "there is nothing to add: give a table or a folder of genomes, or --host");
    Error error;
    job.reference = call.argument_count ? call.arguments[0] : NULL;
    int status = add_to_model(job, path, &call, &error);
    free(job.hosts.items);
    return cli_exit_status(&call, status, &error);
}
