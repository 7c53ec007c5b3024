#include "lib/cli/contig_commands.h"
#include "lib/contigs/predict.h"
#include "tools/mlp/train.h"

static int predict(const Call *call, const char *model, bool exact, Error *error) {
    StreamReader *reader = stream_open(cli_input(call, 0), error);
    Stage *stage = reader ? stage_open_for_stream(contig_model(model), reader, error) : NULL;
    Output *output = stage ? output_open(call->output, error) : NULL;
    int status = -1;
    if (output) {
        Pool *pool = pool_create(call->threads);
        StagePredictor *predictor = stage_predictor_create(stage, pool, exact, DEFAULT_CUTOFF);
        status = predict_stream(predictor, reader, output, error);
        stage_predictor_free(predictor);
        pool_free(pool);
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
    Error error;
    return cli_exit_status(&call, predict(&call, model, exact, &error), &error);
}

int main(int argc, char **argv) {
    static const Subcommand commands[] = {
        {"predict", "a weighted stream to probabilities", predict_main},
        {"train", "labelled FASTA files to one stage of a model", mlp_train_main},
        {0},
    };
    return cli_dispatch("diadem mlp", "Runs or trains the network of one stage of a contig model.", commands, argc,
                        argv);
}
