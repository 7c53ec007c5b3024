#include "lib/readnet/readnet.h"

#include <math.h>
#include <stdlib.h>

#include "lib/io/pipeline.h"
#include "lib/readnet/predictor.h"
#include "lib/readnet/storage.h"

enum {
    MAX_BATCH_CELLS = 1 << 20, /* with --probabilities, a batch's rows hold about this many */
    TYPICAL_READ_BYTES = 200,
    ATTENTION_DECIMALS = 6,
};

typedef struct {
    void *scratch;
    float *probabilities, *attention;
    float *label_probabilities; /* of one read; 0 for labels that the network lacks */
    size_t attention_capacity;
} PredictionWorker;

typedef struct {
    const ReadOptions *options;
    ModelFile *model;
    Taxonomy *taxonomy;
    Network *network;
    Device device;
    Predictor *predictor;
    PredictionWorker *workers;
    size_t chunk, batch_bytes;
    PairReader *reader;
    CallSink calls;
    Output *attention;
} NetworkClassifier;

typedef struct {
    PairBatch input;
    CallRows rows;
    Buffer attention; /* rows of that output */
    bool not_numbers; /* the model's results are none, which ends the run */
} ReadBatch;

static size_t tokens_in(const Vocabulary *vocabulary, const ReadPair *pairs, size_t count) {
    size_t tokens = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t mate = 0; mate < pairs[i].mate_count; mate++)
            tokens += token_count(vocabulary, pairs[i].mates[mate].length);
    return tokens;
}

/* Returns the weights that follow the pair's. */
static const float *format_attention(const Vocabulary *vocabulary, const ReadPair *pair, const float *weights,
                                     Buffer *text) {
    for (size_t mate = 0; mate < pair->mate_count; mate++) {
        buffer_append(text, pair->mates[0].header, pair->id_length);
        buffer_format(text, "\t%zu\t", mate + 1);
        for (size_t i = 0; i < token_count(vocabulary, pair->mates[mate].length); i++) {
            if (i > 0)
                buffer_char(text, ',');
            buffer_fixed(text, fminf(fmaxf(*weights++, 0), 1), ATTENTION_DECIMALS);
        }
        buffer_char(text, '\n');
    }
    return weights;
}

static void classify_chunk(const NetworkClassifier *job, int worker_index, const ReadPair *pairs, size_t count,
                           ReadBatch *batch) {
    const NetworkShape *shape = &job->network->shape;
    PredictionWorker *worker = &job->workers[worker_index];
    if (job->options->attention)
        worker->attention = grow(worker->attention, &worker->attention_capacity,
                                 tokens_in(&shape->vocabulary, pairs, count), sizeof(float));
    predictor_run(job->predictor, worker_index, pairs, count, worker->probabilities, worker->attention);
    const float *probabilities = worker->probabilities, *attention = worker->attention;
    for (const ReadPair *pair = pairs; pair < pairs + count; pair++, probabilities += shape->classes) {
        if (!isfinite(probabilities[0])) { /* softmax spreads a NaN to every class */
            batch->not_numbers = true;
            return;
        }
        const ReadCall call =
            read_call_decide(job->taxonomy, worker->scratch, probabilities, shape->classes, job->options->threshold);
        if (job->options->probabilities)
            memcpy(worker->label_probabilities, probabilities, shape->classes * sizeof *probabilities);
        call_rows_add(&batch->rows, &job->calls, pair->mates->header, pair->id_length, &call,
                      worker->label_probabilities);
        if (attention)
            attention = format_attention(&shape->vocabulary, pair, attention, &batch->attention);
    }
}

static int read_batch(void *context, void *batch, Error *error) {
    const NetworkClassifier *job = context;
    return pairs_take(job->reader, &((ReadBatch *)batch)->input, job->batch_bytes, error);
}

static int classify_batch(void *context, void *data, int worker, Error *error) {
    const NetworkClassifier *job = context;
    ReadBatch *batch = data;
    if (pairs_parse(&batch->input, error) < 0)
        return -1;
    for (size_t first = 0; first < batch->input.count; first += job->chunk)
        classify_chunk(job, worker, batch->input.pairs + first, min_size(job->chunk, batch->input.count - first),
                       batch);
    return 0;
}

static int write_batch(void *context, void *data, Error *error) {
    NetworkClassifier *job = context;
    ReadBatch *batch = data;
    if (batch->not_numbers && job->device.value_bytes < sizeof(float))
        return error_set(error, "%s: its values overflow the GPU's 16-bit numbers; use diadem lstmattn predict --exact",
                         job->options->model);
    if (batch->not_numbers)
        return model_damaged(job->model, error, "its weights give results that are not numbers");
    if (model_check_unchanged(job->model, error) < 0 || call_sink_write(&job->calls, &batch->rows, error) < 0)
        return -1;
    progress_update(&job->options->run.progress, "reads", job->calls.counts->total, pair_batch_fraction(&batch->input));
    return job->attention ? output_drain(job->attention, &batch->attention, error) : 0;
}

static void release_batch(void *data) {
    ReadBatch *batch = data;
    pair_batch_free(&batch->input);
    buffer_free(&batch->rows.text);
    buffer_free(&batch->attention);
}

static int open_files(NetworkClassifier *job, RankCounts *counts, Error *error) {
    static const char attention_header[] = "read_id\tmate\tattention\n";
    const ReadOptions *options = job->options;
    if (!(job->reader = pairs_open(options->reads[0], options->reads[1], error)))
        return -1;
    const CallColumns columns = options->probabilities ? WITH_PROBABILITIES : CALLS_ALONE;
    if (call_sink_open(&job->calls, options->run.output, job->taxonomy, columns, counts, error) < 0)
        return -1;
    if (!options->attention)
        return 0;
    job->attention = output_open(options->attention, error);
    return job->attention ? output_write(job->attention, attention_header, strlen(attention_header), error) : -1;
}

/* A stored model may have more labels than its network, which then knows the first ones. */
static int open_model(NetworkClassifier *job, const char *path, Error *error) {
    if (!(job->model = model_open(path, "reads", error)) || !(job->taxonomy = taxonomy_load(job->model, error)) ||
        !(job->network = network_load(job->model, error)))
        return -1;
    if (job->network->shape.classes > job->taxonomy->label_count)
        return model_damaged(job->model, error, "its network has more classes than it has labels");
    if (job->options->attention && job->network->shape.lstm == 0)
        return error_set(error, "%s: an Embed + Pool network has no attention to write", path);
    return 0;
}

static int classify_all(NetworkClassifier *job, Error *error) {
    const ReadOptions *options = job->options;
    const size_t threads = (size_t)pool_size(options->run.pool), labels = job->taxonomy->label_count;
    if (!(job->predictor =
              predictor_create(job->network, &job->device, !options->one_strand, options->run.pool, error)))
        return -1;
    job->chunk = predictor_chunk(job->predictor);
    job->batch_bytes = predictor_batch_bytes(job->predictor);
    if (options->probabilities)
        job->batch_bytes = min_size(job->batch_bytes, (MAX_BATCH_CELLS / labels + 1) * TYPICAL_READ_BYTES);
    job->workers = allocate(threads, sizeof *job->workers);
    for (size_t i = 0; i < threads; i++)
        job->workers[i] = (PredictionWorker){.scratch = allocate(1, call_scratch_bytes(job->taxonomy)),
                                             .probabilities = allocate(job->chunk * labels, sizeof(float)),
                                             .label_probabilities = allocate(labels, sizeof(float))};
    Pipeline pipeline = {job, sizeof(ReadBatch), read_batch, classify_batch, write_batch, release_batch, NULL};
    int status = pipeline_run(options->run.pool, &pipeline, error);
    for (PredictionWorker *worker = job->workers; worker < job->workers + threads; worker++) {
        free(worker->scratch);
        free(worker->probabilities);
        free(worker->label_probabilities);
        free(worker->attention);
    }
    free(job->workers);
    predictor_free(job->predictor);
    return status;
}

int network_classify(const ReadOptions *options, RankCounts *counts, Error *error) {
    NetworkClassifier job = {.options = options};
    int status = device_open(&job.device, options->gpu_library, options->exact ? WORK_EXACT : WORK_PREDICTION, error);
    if (status == 0)
        status = open_model(&job, options->model, error);
    if (status == 0)
        status = open_files(&job, counts, error);
    if (status == 0)
        status = classify_all(&job, error);
    if (status == 0)
        status = output_commit_all((Output *[]){job.calls.output, job.attention}, 2, error);
    call_sink_close(&job.calls);
    output_free(job.attention);
    pairs_close(job.reader);
    network_free(job.network);
    taxonomy_free(job.taxonomy);
    model_close(job.model);
    return status;
}
