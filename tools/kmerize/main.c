#include <inttypes.h>

#include "lib/cli/contig_commands.h"
#include "lib/contigs/kmerize.h"
#include "lib/contigs/stage.h"

enum { DEFAULT_FRAGMENT = 5000 };

typedef struct {
    const char *model;
    long stage, k, fragment, min_length;
    bool canonical, frames, cover, text;
} KmerizeArguments;

/* Features come from a model's stage, unless -k alone asks for them by hand. The header borrows from it. */
static int choose_features(const Call *call, KmerizeArguments *given, StreamHeader *header, Stage **opened,
                           Error *error) {
    if (given->k && !given->model && !given->stage) {
        header->spec = (FeatureSpec){(int)given->k,    given->fragment ? (int)given->fragment : DEFAULT_FRAGMENT,
                                     given->canonical, given->frames,
                                     given->cover,     {0}};
        given->min_length = given->min_length < 0 ? 0 : given->min_length;
        return 0;
    }
    if (given->fragment || given->canonical || given->frames || given->cover)
        cli_refuse(call, "--fragment, --canonical, --frames and --cover go with -k, and not with --model or --stage");
    const Stage *stage = *opened = stage_open(contig_model(given->model), (int)given->stage, (int)given->k, error);
    if (!stage)
        return -1;
    *header = (StreamHeader){stage->spec, stage->number, NULL};
    given->min_length = given->min_length < 0 ? (long)stage->min_length : given->min_length;
    return 0;
}

static int count(const Call *call, KmerizeArguments *given, Error *error) {
    StreamHeader header = {0};
    Stage *stage = NULL;
    if (choose_features(call, given, &header, &stage, error) < 0)
        return -1;
    ContigSource source = {.reader = sequences_open(cli_input(call, 0), error),
                           .spec = &header.spec,
                           .min_length = (size_t)given->min_length,
                           .progress = &call->run.progress};
    int status = source.reader ? kmerize(&source, &header, &call->run, error) : -1;
    if (status == 0)
        cli_done(call, "%" PRIu64 " contigs, %" PRIu64 " bases", source.contigs, source.bases);
    sequences_close(source.reader);
    stage_close(stage);
    return status;
}

static int dump(const Call *call, Error *error) {
    StreamReader *reader = stream_open(cli_input(call, 0), error);
    int status = reader ? stream_dump(reader, call->run.output, error) : -1;
    stream_close(reader);
    return status;
}

int main(int argc, char **argv) {
    KmerizeArguments given = {.min_length = -1};
    const Option options[] = {
        MODEL_OPTION(&given.model),
        {"stage", 0, "1|2", "count what this stage of the model takes [1]", .integer = &given.stage, .min = 1,
         .max = 2},
        {"min-length", 'm', "N", "pass shorter contigs on without fragments [the model's]",
         .integer = &given.min_length, .max = UINT32_MAX},
        {"kmer", 'k', "K", "the k of the model's file to use or, alone, of features set by hand", .integer = &given.k,
         .min = 1, .max = MAX_K},
        {"fragment", 0, "N", "by hand: the fragment length [5000]", .integer = &given.fragment, .min = MIN_FRAGMENT,
         .max = MAX_FRAGMENT},
        {"canonical", 0, NULL, "by hand: count a k-mer with its reverse complement", .flag = &given.canonical},
        {"frames", 0, NULL, "by hand: add the reading-frame counts", .flag = &given.frames},
        {"cover", 0, NULL, "by hand: stretch the fragments to cover the contig", .flag = &given.cover},
        {"text", 0, NULL, "read a stream, weighted or not, and write it as a table", .flag = &given.text},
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
    return cli_finish(&call, given.text ? dump(&call, &call.error) : count(&call, &given, &call.error));
}
