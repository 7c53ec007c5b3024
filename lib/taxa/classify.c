#include "lib/taxa/classify.h"

typedef struct {
    const ReadClassifier *classifier;
    const Progress *progress;
    PairReader *reader;
    CallWriter *writer;
    Output *calls, *attention;
    RankCounts *counts;
} ReadRun;

void read_batch_add(ReadBatch *batch, const ReadPair *pair, const ReadCall *call, const float *probabilities) {
    call_writer_row(batch->writer, pair->mates->header, pair->id_length, call, probabilities, &batch->rows);
    batch->counts.at_rank[batch->taxonomy->taxa[call->taxon].rank]++;
}

static int read_batch(void *context, void *batch, Error *error) {
    const ReadRun *run = context;
    return pairs_read(run->reader, &((ReadBatch *)batch)->input, run->classifier->batch_bytes, error);
}

static void classify_batch(void *context, void *data, int worker) {
    const ReadRun *run = context;
    ReadBatch *batch = data;
    batch->writer = run->writer;
    batch->taxonomy = run->classifier->taxonomy;
    batch->counts = (RankCounts){0};
    run->classifier->classify(run->classifier->context, batch, worker);
}

static int write_batch(void *context, void *data, Error *error) {
    const ReadRun *run = context;
    ReadBatch *batch = data;
    if (batch->not_numbers)
        return model_damaged(run->classifier->model, error, "its weights give results that are not numbers");
    run->counts->total += batch->input.count;
    for (int rank = 0; rank < RANK_COUNT; rank++)
        run->counts->at_rank[rank] += batch->counts.at_rank[rank];
    progress_update(run->progress, "reads", run->counts->total, pairs_fraction(run->reader));
    if (output_drain(run->calls, &batch->rows, error) < 0)
        return -1;
    return run->attention ? output_drain(run->attention, &batch->attention, error) : 0;
}

static void release_batch(void *data) {
    ReadBatch *batch = data;
    pair_batch_free(&batch->input);
    buffer_free(&batch->rows);
    buffer_free(&batch->attention);
}

static int open_files(ReadRun *run, const ReadOptions *options, Error *error) {
    if (!(run->reader = pairs_open(options->reads[0], options->reads[1], error)))
        return -1;
    if (!(run->calls = output_open(options->run.output, error)))
        return -1;
    if (options->attention && !(run->attention = output_open(options->attention, error)))
        return -1;
    ReadBatch headers = {0};
    call_writer_header(run->writer, &headers.rows);
    buffer_text(&headers.attention, "read_id\tmate\tattention\n");
    int status = write_batch(run, &headers, error);
    release_batch(&headers);
    return status;
}

int classify_reads(const ReadClassifier *classifier, const ReadOptions *options, RankCounts *counts, Error *error) {
    *counts = (RankCounts){0};
    ReadRun run = {classifier, &options->run.progress, .counts = counts};
    run.writer = call_writer_create(classifier->taxonomy, options->probabilities);
    Pipeline pipeline = {&run, sizeof(ReadBatch), read_batch, classify_batch, write_batch, release_batch};
    int status = open_files(&run, options, error);
    if (status == 0)
        status = pipeline_run(options->run.pool, &pipeline, error);
    if (status == 0)
        status = output_commit_all((Output *[]){run.calls, run.attention}, 2, error);
    output_free(run.calls);
    output_free(run.attention);
    call_writer_free(run.writer);
    pairs_close(run.reader);
    return status;
}
