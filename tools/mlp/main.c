#include <math.h>

#include "lib/cli/contig_commands.h"
#include "lib/contigs/predict.h"
#include "lib/contigs/train/search.h"

static int predict(const Call *call, const char *model, bool exact, Error *error) {
    StreamReader *reader = stream_open(cli_input(call, 0), error);
    Stage *stage = reader ? stage_open_for_stream(contig_model(model), reader, error) : NULL;
    Output *output = stage ? output_open(call->run.output, error) : NULL;
    int status = -1;
    if (output) {
        StagePredictor *predictor = stage_predictor_create(stage, call->run.pool, exact, DEFAULT_CUTOFF);
        status = predict_stream(predictor, reader, output, error);
        stage_predictor_free(predictor);
    }
    output_free(output);
    stage_close(stage);
    stream_close(reader);
    return status;
}

static int predict_main(int argc, char **argv) {
    const char *model = NULL;
    bool exact = false;
    const Option options[] = {MODEL_OPTION(&model), EXACT_OPTION(&exact), {0}};
    const Command command = {
        .name = "diadem mlp predict",
        .arguments = "[STREAM]",
        .about = "Runs one stage's network on a weighted stream, and writes each contig's unrounded probabilities\n"
                 "in a column for each class of the model. The stream says which stage it is for.",
        .example = "diadem kmerize --stage 1 contigs.fa | diadem tfidf apply | diadem mlp predict > stage1.tsv",
        .max_arguments = 1,
        .options = options,
    };
    Call call = cli_parse(&command, argc, argv);
    return cli_finish(&call, predict(&call, model, exact, &call.error));
}

static void parse_axes(const Call *call, const char *const lists[AXES], SearchOptions *search) {
    static const char *const names[AXES] = {"kmer", "hidden1", "hidden2", "dropout", "rate"};
    static const double lowest[AXES] = {1, 1, 1, 0, 1e-7},
                        highest[AXES] = {MAX_K, MAX_HIDDEN_UNITS, MAX_HIDDEN_UNITS, 0.9, 1};
    for (int i = 0; i < AXES; i++) {
        double *values = search->axes[i].values;
        search->axes[i].count = cli_numbers(call, names[i], lists[i], lowest[i], highest[i], values, MAX_AXIS_VALUES);
        for (size_t value = 0; value < search->axes[i].count && i < AXIS_DROPOUT; value++)
            if (values[value] != floor(values[value]))
                cli_refuse(call, "--%s takes whole numbers", names[i]);
    }
    if ((search->start || search->secondary) && search->axes[AXIS_K].count > 1)
        cli_refuse(call, "--start-from and --voter take a single k");
}

static int train_main(int argc, char **argv) {
    SearchOptions search = {.stage = 1,
                            .fragment = 5000,
                            .shortest = 400,
                            .epochs = 10,
                            .examples = 100000,
                            .batch = 128,
                            .seed = 1,
                            .validation = 0.1,
                            .unknown_weight = 0.5,
                            .errors = 0.05,
                            .decoys = 0.03,
                            .word_megabytes = 8,
                            .drift = 0.5,
                            .teacher_share = 0.2,
                            .ensemble_weight = 0.8};
    const char *lists[AXES] = {"6", "128", "64", "0.2", "0.001"};
    const Option options[] = {
        {"stage", 0, "1|2", "the stage to train [1]", .integer = &search.stage, .min = 1, .max = 2},
        {"kmer", 'k', "K,...", "the k-mer length [6]", .text = &lists[AXIS_K]},
        {"hidden1", 0, "N,...", "units of the first layer [128]", .text = &lists[AXIS_FIRST]},
        {"hidden2", 0, "N,...", "units of the second layer [64]", .text = &lists[AXIS_SECOND]},
        {"dropout", 0, "P,...", "the share of units silenced in each step [0.2]", .text = &lists[AXIS_DROPOUT]},
        {"rate", 0, "R,...", "Adam's highest learning rate [0.001]", .text = &lists[AXIS_RATE]},
        {"epochs", 0, "N", "epochs; the one with the best validation F1 is kept [10]", .integer = &search.epochs,
         .min = 1, .max = 1e6},
        {"examples", 0, "N", "examples in an epoch [100000]", .integer = &search.examples, .min = 1, .max = 1e12},
        {"batch", 0, "N", "examples in a step [128]", .integer = &search.batch, .min = 1, .max = 8192},
        {"fragment", 0, "N", "the fragment length [5000]", .integer = &search.fragment, .min = 500,
         .max = MAX_FRAGMENT},
        {"shortest", 0, "N", "the shortest example [400]", .integer = &search.shortest, .min = 100,
         .max = MAX_FRAGMENT},
        {"validation", 0, "SHARE", "the share of each class's genomes that is held out [0.1]",
         .real = &search.validation, .max = 0.9},
        {"unknown-weight", 0, "W", "how often `unknown` or `virus` is drawn, where other classes have 1 [0.5]",
         .real = &search.unknown_weight, .max = 100},
        {"drift", 0, "SHARE", "the share of examples whose codons and GC content are shifted [0.5]",
         .real = &search.drift, .max = 1},
        {"errors", 0, "SHARE", "the share of examples that get a long read's errors [0.05]", .real = &search.errors,
         .max = 1},
        {"decoys", 0, "SHARE", "in stage 1, the share that are repeats or shuffled, as `unknown` [0.03]",
         .real = &search.decoys, .max = 1},
        {"words", 0, "MB", "the largest size of the table of protein words; 0 for none [8]",
         .real = &search.word_megabytes, .max = 8},
        {"start-from", 0, "MODEL", "start from this model's weights, pruned to the sizes above", .text = &search.start},
        {"teacher", 0, "MODEL", "also learn this model's answers for sequence unlike the corpus",
         .text = &search.teacher},
        {"teacher-share", 0, "SHARE", "the share of examples that the teacher labels [0.2]",
         .real = &search.teacher_share, .max = 1},
        {"voter", 0, "MODEL", "store this model's network too, as a second opinion on long fragments",
         .text = &search.secondary},
        {"vote-weight", 0, "W", "the weight of its vote in a whole fragment [0.8]", .real = &search.ensemble_weight,
         .min = 0.001, .max = MAX_ENSEMBLE_WEIGHT},
        {"no-frames", 0, NULL, "use k-mers alone, without reading frames or protein words", .flag = &search.no_frames},
        {"stranded", 0, NULL, "count a k-mer apart from its reverse complement, as Tiara does",
         .flag = &search.stranded},
        {"seed", 0, "N", "fixes the result at any thread count [1]", .integer = &search.seed, .max = 1e15},
        {0},
    };
    const Command command = {
        .name = "diadem mlp train",
        .arguments = "[CLASS=]FASTA...",
        .about =
            "Trains one stage of a contig model. Each FASTA is a file, or a folder with a file for each genome, named\n"
            "after its class: bacteria, archaea, eukarya, mitochondrion, plastid, virus, or names of your own.\n"
            "A class may have several sources, each drawn by its weight: plastid@0.7=plants.fa plastid@0.3=algae.fa.\n"
            "Lists of values make it a search: all combinations are ranked, and the best is kept.",
        .example = "diadem mlp train --stage 1 -k 5,6 -o my-model corpus/*.fa.gz",
        .output_help = "the model's folder",
        .output_required = true,
        .min_arguments = 1,
        .max_arguments = -1,
        .options = options,
    };
    Call call = cli_parse(&command, argc, argv);
    parse_axes(&call, lists, &search);
    search.sources = call.arguments;
    search.source_count = call.argument_count;
    search.run = call.run;
    int status = mlp_search(&search, &call.error);
    if (status == 0)
        cli_done(&call, "done");
    return cli_finish(&call, status);
}

int main(int argc, char **argv) {
    static const Subcommand commands[] = {
        {"predict", "a weighted stream to probabilities", predict_main},
        {"train", "labelled FASTA files to one stage of a model", train_main},
        {0},
    };
    return cli_dispatch("diadem mlp", "Runs or trains the network of one stage of a contig model.", commands, argc,
                        argv);
}
