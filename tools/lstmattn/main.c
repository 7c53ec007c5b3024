#include <limits.h>
#include <stdlib.h>

#include "lib/cli/read_commands.h"
#include "lib/readnet/readnet.h"

/* A reference only raises k, so a huge one brings out every conflict among the options. */
static void refuse_conflicts(const Call *call, const PlanOptions *options) {
    if (options->pooling && (options->lstm >= 0 || options->attention >= 0 || options->heads >= 0))
        cli_refuse(call, "--pool has no LSTM or attention to size");
    if (options->codon_gaps && options->k < 0)
        cli_refuse(call, "--codon-gaps needs -k");
    const ReadModel reads = plan_reads(options);
    if (reads.min_length > reads.max_length)
        cli_refuse(call, "--min-length is above --max-length");
    const TrainingPlan plan = plan_training(options, 1, UINT32_MAX);
    const char *fault = shape_fault(&plan.shape);
    if (fault)
        cli_refuse(call, "%s", fault);
    if (reads.min_length < plan.shape.vocabulary.span)
        cli_refuse(call, "--min-length is below k");
}

static int train_main(int argc, char **argv) {
    const double most_steps = 1e8;
    NetworkBuildOptions build = {.plan = plan_options_unset(), .checkpoint_seconds = 300};
    PlanOptions *plan = &build.plan;
    const char *preset = "compact", *rank = NULL, *device = NULL;
    const Option options[] = {
        {"preset", 0, "NAME", "compact (the default) or paper; it sets every number below", .text = &preset},
        TAXONOMY_OPTION(build.reference),
        DEVICE_OPTION(device),
        {"pool", 0, NULL, "train Embed + Pool, with no LSTM or attention", .flag = &plan->pooling},
        {"rank", 0, "RANK", "tell apart the lineages' taxa at this rank, not the labels", .text = &rank},
        {"kmer", 'k', "K", "the length of a word", .integer = &plan->k, .min = 1, .max = TOKEN_MAX_SPAN},
        {"hashed-rows", 0, "N", "hash words into N rows; needed for a k above 15", .integer = &plan->hashed_rows,
         .min = 1, .max = TOKEN_MAX_ROWS},
        {"codon-gaps", 0, NULL, "ignore every third base of a hashed word (k = 3n + 2)", .flag = &plan->codon_gaps},
        {"embedding", 0, "N", "values for each word", .integer = &plan->embedding, .min = 1, .max = NETWORK_MAX_WIDTH},
        {"lstm", 0, "N", "LSTM cells in each direction", .integer = &plan->lstm, .min = 1, .max = NETWORK_MAX_WIDTH},
        {"attention", 0, "N", "the attention's hidden size", .integer = &plan->attention, .min = 1,
         .max = NETWORK_MAX_WIDTH},
        {"rows", 0, "N", "the attention's rows", .integer = &plan->heads, .min = 1, .max = NETWORK_MAX_HEADS},
        {"dense", 0, "N", "the size of both ReLU layers; 0 for none", .integer = &plan->dense,
         .max = NETWORK_MAX_DENSE},
        {"min-length", 0, "BP", "the shortest simulated read (default 75)", .integer = &plan->min_length, .min = 1,
         .max = NETWORK_MAX_WINDOW},
        {"max-length", 0, "BP", "the longest simulated read (default 150)", .integer = &plan->max_length, .min = 1,
         .max = NETWORK_MAX_WINDOW},
        {"divergence", 0, "X", "mutate up to this share of a read's bases", .real = &plan->divergence, .max = 0.5},
        {"steps", 0, "N", "the most batches to train on", .integer = &plan->steps, .min = 1, .max = most_steps},
        {"pretrain-steps", 0, "N", "first train the embedding by pooling, on N batches",
         .integer = &plan->pretraining_steps, .max = most_steps},
        {"batch", 0, "N", "reads in a batch", .integer = &plan->batch, .min = 1, .max = TRAINING_MAX_BATCH},
        {"rate", 0, "X", "the first learning rate of the layers", .real = &plan->rate, .max = 1},
        {"embedding-rate", 0, "X", "the first learning rate of the embedding", .real = &plan->embedding_rate, .max = 1},
        {"decay-steps", 0, "N", "the rates fall to a twentieth in N steps", .integer = &plan->decay_steps, .min = 1,
         .max = most_steps},
        {"eval-reads", 0, "N", "reads in the evaluation set", .integer = &plan->evaluation_reads, .min = 1,
         .max = most_steps},
        {"eval-steps", 0, "N", "steps between evaluations", .integer = &plan->evaluation_interval, .min = 1,
         .max = most_steps},
        {"patience", 0, "N", "stop after N evaluations without a lower loss; 0 never (default 5)",
         .integer = &plan->patience, .max = most_steps},
        {"seed", 0, "N", "fixes the model, at any number of threads (default 1)", .integer = &plan->seed,
         .max = UINT32_MAX},
        {"checkpoint", 0, "FILE", "where to keep the state (default MODEL.checkpoint)", .text = &build.checkpoint},
        {"checkpoint-seconds", 0, "S", "how often to write it (default 300)", .real = &build.checkpoint_seconds,
         .max = INT_MAX},
        {"float-embedding", 0, NULL, "store the embedding unrounded, at four times the size",
         .flag = &build.float_embedding},
        {"max-memory", 0, "SIZE", "refuse to use more than this, such as 8G", .bytes = &build.max_memory},
        {"dry-run", 0, NULL, "state the sizes and the memory, and stop", .flag = &build.dry_run},
        {0}};
    const Command command = {
        .name = "diadem lstmattn train",
        .arguments = "REFERENCE",
        .about = "Trains a network on reads that it simulates from genomes. REFERENCE is a table, a folder or a\n"
                 "download, as for `diadem train`. To resume a run that was killed, repeat its command.",
        .example = "diadem lstmattn train -o gut.model reference.tsv",
        .output_help = "the model to write",
        .output_required = true,
        .min_arguments = 1,
        .max_arguments = 1,
        .options = options};
    Call call = cli_parse(&command, argc, argv);
    plan->preset = (Preset)cli_choice(&call, "preset", preset, (const char *const[]){"compact", "paper", NULL});
    build.rank = rank ? (Rank)(1 + cli_choice(&call, "rank", rank, RANK_NAMES + 1)) : RANK_ROOT;
    refuse_conflicts(&call, plan);
    if (build.checkpoint && (output_is_stream(build.checkpoint) || strcmp(build.checkpoint, call.run.output) == 0))
        cli_refuse(&call, "the checkpoint needs a plain file of its own");
    build.reference.path = call.arguments[0];
    build.run = call.run;
    char *library = gpu_library_for(&call, device);
    build.gpu_library = library;
    int status = network_build(&build, &call.error);
    free(library);
    free(build.reference.taxonomies.items);
    if (status == 0 && !build.dry_run)
        cli_done(&call, "wrote %s", call.run.output);
    return cli_finish(&call, status);
}

static int predict_main(int argc, char **argv) {
    ReadOptions reads = {.threshold = DEFAULT_THRESHOLD};
    const char *device = NULL;
    const Option options[] = {
        READ_OPTIONS(reads, "from `diadem lstmattn train` or `diadem import`"),
        DEVICE_OPTION(device),
        {"probabilities", 0, NULL, "add a column for each label", .flag = &reads.probabilities},
        {"attention", 0, "FILE", "write each position's attention weight", .text = &reads.attention},
        {"exact", 0, NULL, "compute in floats throughout; slower", .flag = &reads.exact},
        {"one-strand", 0, NULL, "leave out the reverse strands; faster", .flag = &reads.one_strand},
        {0}};
    const Command command = {
        .name = "diadem lstmattn predict",
        .arguments = "[R1 [R2]]",
        .about = "Classifies reads (FASTA, FASTQ or unaligned BAM; single, paired or interleaved) with a network.\n"
                 "Strands and mates are averaged. Long reads are cut into windows.",
        .example = "diadem lstmattn predict --model gut.model s1_R1.fq.gz s1_R2.fq.gz > s1.calls.tsv",
        .max_arguments = 2,
        .options = options};
    Call call = cli_parse(&command, argc, argv);
    if (reads.attention && strcmp(reads.attention, call.run.output) == 0)
        cli_refuse(&call, "the calls and the attention weights need different files");
    return run_read_classifier(&call, reads, device, network_classify);
}

int main(int argc, char **argv) {
    const Subcommand subcommands[] = {{"train", "train a network on genomes", train_main},
                                      {"predict", "classify reads with a network", predict_main},
                                      {0}};
    return cli_dispatch("diadem lstmattn",
                        "The DeepMicrobes network: k-mer embedding, bidirectional LSTM and self-attention.",
                        subcommands, argc, argv);
}
