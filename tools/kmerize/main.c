#include <inttypes.h>

#include "lib/contigs/kmerize.h"
#include "lib/contigs/stage.h"

enum { DEFAULT_FRAGMENT = 5000 };

typedef struct {
    const char *model;
    long stage, k, fragment, min_length;
    bool canonical, frames, cover, text;
} Settings;

/* Features come from a model's stage, unless -k alone asks for them by hand. */
static int choose_features(const Call *call, Settings *settings, StreamHeader *header, Error *error) {
    if (settings->k && !settings->model && !settings->stage) {
        header->spec = (FeatureSpec){(int)settings->k, settings->fragment ? (int)settings->fragment : DEFAULT_FRAGMENT,
                                     settings->canonical, settings->frames, settings->cover};
        settings->min_length = settings->min_length < 0 ? 0 : settings->min_length;
        return 0;
    }
    if (settings->fragment || settings->canonical || settings->frames || settings->cover)
        cli_refuse(call, "--fragment, --canonical, --frames and --cover go with -k, and not with --model or --stage");
    Stage *stage = stage_open(settings->model, (int)settings->stage, (int)settings->k, error);
    if (!stage)
        return -1;
    *header = (StreamHeader){stage->spec, stage->number, NULL};
    settings->min_length = settings->min_length < 0 ? (long)stage->min_length : settings->min_length;
    stage_close(stage);
    return 0;
}

static int count(const Call *call, Settings *settings, Error *error) {
    StreamHeader header = {0};
    if (choose_features(call, settings, &header, error) < 0)
        return -1;
    Progress progress = progress_start(call, "contigs");
    ContigSource source = {.reader = sequences_open(cli_input(call, 0), error),
                           .spec = &header.spec,
                           .min_length = (size_t)settings->min_length,
                           .progress = &progress};
    StreamWriter writer = {0};
    Pool *pool = pool_create(call->threads);
    int status = !source.reader || stream_begin(&writer, call->output, &header, error) < 0 ||
                         kmerize(&source, &writer, pool, error) < 0
                     ? -1
                     : stream_end(&writer, error);
    progress_end(&progress);
    if (status == 0)
        cli_done(call, "%" PRIu64 " contigs, %" PRIu64 " bases", source.contigs, source.bases);
    pool_free(pool);
    output_free(writer.output);
    sequences_close(source.reader);
    return status;
}

static int dump(const Call *call, Error *error) {
    StreamReader *reader = stream_open(cli_input(call, 0), error);
    Output *output = reader ? output_open(call->output, error) : NULL;
    int status = !output || stream_dump(reader, output, error) < 0 ? -1 : output_commit(output, error);
    output_free(output);
    stream_close(reader);
    return status;
}

int main(int argc, char **argv) {
    Settings settings = {.min_length = -1};
    const Option options[] = {
        MODEL_OPTION(&settings.model),
        {"stage", 0, "1|2", "count what this stage of the model takes [1]", .integer = &settings.stage, .min = 1,
         .max = 2},
        {"min-length", 'm', "N", "pass shorter contigs on without fragments [the model's]",
         .integer = &settings.min_length, .max = UINT32_MAX},
        {"kmer", 'k', "K", "the k of the model's file to use or, alone, of features set by hand",
         .integer = &settings.k, .min = 1, .max = MAX_K},
        {"fragment", 0, "N", "by hand: the fragment length [5000]", .integer = &settings.fragment, .min = MIN_FRAGMENT,
         .max = MAX_FRAGMENT},
        {"canonical", 0, NULL, "by hand: count a k-mer with its reverse complement", .flag = &settings.canonical},
        {"frames", 0, NULL, "by hand: add the reading-frame counts", .flag = &settings.frames},
        {"cover", 0, NULL, "by hand: stretch the fragments to cover the contig", .flag = &settings.cover},
        {"text", 0, NULL, "read a stream, weighted or not, and write it as a table", .flag = &settings.text},
        {0},
    };
    const Command command = {
        .name = "diadem kmerize",
        .arguments = "[CONTIGS]",
        .about = "Cuts contigs into fragments and writes their k-mer counts as a binary feature stream.",
        .example = "diadem kmerize --stage 1 contigs.fa | diadem tfidf apply | diadem mlp predict > stage1.tsv\n"
                   "  diadem kmerize -k 4 --canonical contigs.fa | diadem kmerize --text > tetranucleotides.tsv",
        .max_arguments = 1,
        .options = options,
    };
    Call call = cli_parse(&command, argc, argv);
    Error error;
    return cli_exit_status(&call, settings.text ? dump(&call, &error) : count(&call, &settings, &error), &error);
}
