#include <stdlib.h>

#include "lib/cli/contig_commands.h"
#include "lib/contigs/stage.h"
#include "lib/contigs/tfidf.h"

static int fit(const Call *call, Error *error) {
    StreamReader *reader = stream_open(cli_input(call, 0), error);
    float *idf = reader ? tfidf_fit(reader, error) : NULL;
    int status = -1;
    if (idf) {
        ModelWriter *writer = model_writer_create("idf");
        weighting_store(&stream_header(reader)->spec, idf, writer);
        status = model_writer_save(writer, call->run.output, error);
        model_writer_free(writer);
    }
    free(idf);
    stream_close(reader);
    return status;
}

static int fit_main(int argc, char **argv) {
    const Command command = {
        .name = "diadem tfidf fit",
        .arguments = "[STREAM]",
        .about = "Finds the inverse document frequency of each column of a stream: ln((N + 1) / (df + 1)) + 1.",
        .example = "diadem kmerize -k 5 genomes.fa | diadem tfidf fit -o idf.safetensors",
        .output_help = "the safetensors file to write",
        .max_arguments = 1,
    };
    Call call = cli_parse(&command, argc, argv);
    return cli_finish(&call, fit(&call, &call.error));
}

static int apply_model(StreamReader *reader, const char *model, const char *output, Error *error) {
    Stage *stage = stage_open_for_stream(contig_model(model), reader, error);
    int status = stage ? tfidf_apply(reader, stage->number, stage->idf, output, error) : -1;
    stage_close(stage);
    return status;
}

static int apply_file(StreamReader *reader, const char *path, const char *output, Error *error) {
    FeatureSpec spec;
    ModelFile *file = model_open(path, "idf", error);
    const float *idf = file ? weighting_load(file, &spec, error) : NULL;
    int status = idf ? check_stream_features(reader, file, &spec, error) : -1;
    if (status == 0)
        status = tfidf_apply(reader, stream_header(reader)->stage, idf, output, error);
    model_close(file);
    return status;
}

static int apply_main(int argc, char **argv) {
    const char *model = NULL;
    const char *idf = NULL;
    const Option options[] = {
        MODEL_OPTION(&model),
        {"idf", 0, "FILE", "use a file from `diadem tfidf fit` instead of a model", .text = &idf},
        {0},
    };
    const Command command = {
        .name = "diadem tfidf apply",
        .arguments = "[STREAM]",
        .about = "Weights a stream's counts by their idf, and scales each fragment to unit length.",
        .example = "diadem kmerize --stage 1 contigs.fa | diadem tfidf apply | diadem mlp predict > stage1.tsv",
        .max_arguments = 1,
        .options = options,
    };
    Call call = cli_parse(&command, argc, argv);
    if (model && idf)
        cli_refuse(&call, "give --model or --idf, not both");
    StreamReader *reader = stream_open(cli_input(&call, 0), &call.error);
    int status = -1;
    if (reader)
        status = idf ? apply_file(reader, idf, call.run.output, &call.error)
                     : apply_model(reader, model, call.run.output, &call.error);
    stream_close(reader);
    return cli_finish(&call, status);
}

int main(int argc, char **argv) {
    static const Subcommand commands[] = {
        {"apply", "weight a stream with a model's idf", apply_main},
        {"fit", "find the idf of a stream", fit_main},
        {0},
    };
    return cli_dispatch("diadem tfidf", "Weights the k-mer counts of a feature stream.", commands, argc, argv);
}
