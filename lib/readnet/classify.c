#include "lib/readnet/readnet.h"

#include <math.h>
#include <stdlib.h>

#include "lib/readnet/predictor.h"
#include "lib/readnet/storage.h"

enum {
    CHUNK_PROBABILITIES = 1 << 18, /* a worker holds about this many at a time */
    MAX_BATCH_CELLS = 1 << 20,     /* with --probabilities, a batch's rows hold about this many */
    TYPICAL_READ_BYTES = 200,
    ATTENTION_DECIMALS = 6,
};

typedef struct {
    Predictor *predictor;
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
    PredictionWorker *workers;
    size_t chunk;
} NetworkClassifier;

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

static void classify_chunk(const NetworkClassifier *job, PredictionWorker *worker, const ReadPair *pairs, size_t count,
                           ReadBatch *batch) {
    const NetworkShape *shape = &job->network->shape;
    if (job->options->attention)
        worker->attention = grow(worker->attention, &worker->attention_capacity,
                                 tokens_in(&shape->vocabulary, pairs, count), sizeof(float));
    predictor_run(worker->predictor, pairs, count, worker->probabilities, worker->attention);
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
        read_batch_add(batch, pair, &call, worker->label_probabilities);
        if (attention)
            attention = format_attention(&shape->vocabulary, pair, attention, &batch->attention);
    }
}

static void classify_batch(void *context, ReadBatch *batch, int worker) {
    const NetworkClassifier *job = context;
    for (size_t first = 0; first < batch->input.count; first += job->chunk)
        classify_chunk(job, &job->workers[worker], batch->input.pairs + first,
                       min_size(job->chunk, batch->input.count - first), batch);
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

static int classify_all(NetworkClassifier *job, RankCounts *counts, Error *error) {
    const ReadOptions *options = job->options;
    const size_t threads = (size_t)pool_size(options->run.pool), labels = job->taxonomy->label_count;
    if (!options->exact)
        network_quantize(job->network, options->run.pool);
    job->chunk = CHUNK_PROBABILITIES / labels + 1;
    size_t batch_bytes = predictor_batch_bytes(job->network);
    if (options->probabilities)
        batch_bytes = min_size(batch_bytes, (MAX_BATCH_CELLS / labels + 1) * TYPICAL_READ_BYTES);
    job->workers = allocate(threads, sizeof *job->workers);
    for (size_t i = 0; i < threads; i++)
        job->workers[i] = (PredictionWorker){.predictor = predictor_create(job->network, !options->one_strand),
                                             .scratch = allocate(1, call_scratch_bytes(job->taxonomy)),
                                             .probabilities = allocate(job->chunk * labels, sizeof(float)),
                                             .label_probabilities = allocate(labels, sizeof(float))};
    ReadClassifier classifier = {job->model, job->taxonomy, batch_bytes, job, classify_batch};
    int status = classify_reads(&classifier, options, counts, error);
    for (PredictionWorker *worker = job->workers; worker < job->workers + threads; worker++) {
        predictor_free(worker->predictor);
        free(worker->scratch);
        free(worker->probabilities);
        free(worker->label_probabilities);
        free(worker->attention);
    }
    free(job->workers);
    return status;
}

int network_classify(const ReadOptions *options, RankCounts *counts, Error *error) {
    NetworkClassifier job = {.options = options};
    int status = open_model(&job, options->model, error);
    if (status == 0)
        status = classify_all(&job, counts, error);
    network_free(job.network);
    taxonomy_free(job.taxonomy);
    model_close(job.model);
    return status;
}
