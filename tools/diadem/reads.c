/* diadem reads: reads to calls. The seeds answer the clear ones, and the network weighs in on the doubtful. */
#include "lib/seeds/classify.h"
#include "tools/diadem/advice.h"
#include "tools/diadem/read_commands.h"
#include "tools/lstmattn/commands.h"

int reads_main(int argc, char **argv) {
    ClassifyOptions settings = {.threshold = DEFAULT_THRESHOLD};
    bool no_network = false;
    const Option options[] = {
        CLASSIFY_OPTIONS(settings), {"no-network", 0, NULL, "seeds alone: a little faster", .flag = &no_network}, {0}};
    const Command command = {
        .name = "diadem reads",
        .arguments = "[R1 [R2]]",
        .about =
            "Classifies reads (FASTA, FASTQ or unaligned BAM; single, paired or interleaved), each at the deepest\n"
            "rank that the evidence supports. Writes one row for each read or pair, in input order.",
        .example = "diadem reads --model gut.model -o s1.calls.tsv s1_R1.fq.gz s1_R2.fq.gz",
        .max_arguments = 2,
        .options = options,
    };
    Call call = cli_parse(&command, argc, argv);
    if (!no_network && model_lacks_seeds(settings.model_path)) /* an imported model, say */
        return lstmattn_predict_main(argc, argv);
    Error error;
    SeedModel model = {0};
    Advice *advice = NULL;
    bool failed = seed_model_open(&model, settings.model_path, &error) < 0 ||
                  (!no_network && advice_load(&advice, &model, call.threads, &error) < 0) ||
                  classify_reads(&model, advice_adviser(advice), settings.threshold, &call, &error) < 0;
    advice_free(advice);
    seed_model_free(&model);
    return cli_exit_status(&call, failed ? -1 : 0, &error);
}
