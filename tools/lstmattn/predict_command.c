#include "tools/lstmattn/commands.h"

#include <math.h>
#include <stdlib.h>

#include "lib/cli/progress.h"
#include "lib/readnet/predictor.h"
#include "lib/readnet/storage.h"
#include "lib/taxa/call_table.h"

enum {
    CHUNK_PROBABILITIES = 1 << 18, /* a worker holds about this many at a time */
    MAX_BATCH_CELLS = 1 << 20,     /* with --probabilities, a batch's rows hold about this many */
    TYPICAL_READ_BYTES = 200,
    ATTENTION_DECIMALS = 6,
};
enum { CALLS, ATTENTION, OUTPUT_COUNT };

typedef struct {
    double threshold;
    bool exact, probabilities, one_strand;
    const char *attention;
} Settings;

typedef struct {
    Predictor *predictor;
    CallScratch *scratch;
    float *probabilities, *attention;
    float *label_probabilities; /* of one read; 0 for labels that the network lacks */
    size_t attention_capacity;
} Worker;

typedef struct {
    const Call *call;
    const Settings *settings;
    ModelFile *model;
    Taxonomy *taxonomy;
    Network *network;
    PairReader *reader;
    Output *outputs[OUTPUT_COUNT];
    CallWriter *writer;
    Worker *workers;
    size_t chunk, batch_bytes;
    Progress progress;
    uint64_t total, classified;
} Job;

typedef struct {
    PairBatch pairs;
    Buffer texts[OUTPUT_COUNT];
    size_t classified;
    bool damaged;
} Batch;

static int read_batch(void *context, void *batch, Error *error) {
    Job *job = context;
    return pairs_read(job->reader, &((Batch *)batch)->pairs, job->batch_bytes, error);
}

static size_t tokens_in(const Job *job, const ReadPair *pairs, size_t count) {
    size_t tokens = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t mate = 0; mate < pairs[i].mate_count; mate++)
            tokens += token_count(&job->network->shape.vocabulary, pairs[i].mates[mate].length);
    return tokens;
}

/* Returns the weights that follow the pair's. */
static const float *format_attention(const Job *job, const ReadPair *pair, const float *weights, Buffer *text) {
    for (size_t mate = 0; mate < pair->mate_count; mate++) {
        buffer_append(text, pair->mates[0].header, pair->id_length);
        buffer_format(text, "\t%zu\t", mate + 1);
        for (size_t i = 0; i < token_count(&job->network->shape.vocabulary, pair->mates[mate].length); i++) {
            if (i > 0)
                buffer_char(text, ',');
            buffer_fixed(text, fminf(fmaxf(*weights++, 0), 1), ATTENTION_DECIMALS);
        }
        buffer_char(text, '\n');
    }
    return weights;
}

static void classify(const Job *job, Worker *worker, const ReadPair *pairs, size_t count, Batch *batch) {
    const size_t classes = job->network->shape.classes;
    if (job->settings->attention)
        worker->attention =
            grow(worker->attention, &worker->attention_capacity, tokens_in(job, pairs, count), sizeof(float));
    predictor_run(worker->predictor, pairs, count, worker->probabilities, worker->attention);
    const float *probabilities = worker->probabilities, *attention = worker->attention;
    for (const ReadPair *pair = pairs; pair < pairs + count; pair++, probabilities += classes) {
        if (!isfinite(probabilities[0])) { /* softmax spreads a NaN to every class */
            batch->damaged = true;
            return;
        }
        const ReadCall call = read_call_decide(worker->scratch, NULL, probabilities, classes, job->settings->threshold);
        if (job->settings->probabilities)
            memcpy(worker->label_probabilities, probabilities, classes * sizeof *probabilities);
        call_writer_row(job->writer, pair->mates[0].header, pair->id_length, &call, worker->label_probabilities,
                        &batch->texts[CALLS]);
        batch->classified += call.taxon != ROOT_TAXON;
        if (attention)
            attention = format_attention(job, pair, attention, &batch->texts[ATTENTION]);
    }
}

static void work_on_batch(void *context, void *memory, int worker) {
    const Job *job = context;
    Batch *batch = memory;
    batch->classified = 0;
    for (size_t first = 0; first < batch->pairs.count; first += job->chunk)
        classify(job, &job->workers[worker], batch->pairs.pairs + first,
                 min_size(job->chunk, batch->pairs.count - first), batch);
}

static int write_batch(void *context, void *memory, Error *error) {
    Job *job = context;
    Batch *batch = memory;
    if (batch->damaged)
        return model_damaged(job->model, error, "its weights give results that are not numbers");
    job->total += batch->pairs.count;
    job->classified += batch->classified;
    progress_update(&job->progress, job->total, pairs_fraction(job->reader));
    for (size_t i = 0; i < OUTPUT_COUNT; i++)
        if (job->outputs[i] && output_drain(job->outputs[i], &batch->texts[i], error) < 0)
            return -1;
    return 0;
}

static void release_batch(void *memory) {
    Batch *batch = memory;
    pair_batch_free(&batch->pairs);
    for (size_t i = 0; i < OUTPUT_COUNT; i++)
        buffer_free(&batch->texts[i]);
}

/* A model may have more labels than its network, which then knows the first ones. */
static int open_model(Job *job, const char *path, Error *error) {
    if (!(job->model = model_open(path, "reads", error)) || !(job->taxonomy = taxonomy_load(job->model, error)) ||
        !(job->network = network_load(job->model, error)))
        return -1;
    if (job->network->shape.classes > job->taxonomy->label_count)
        return model_damaged(job->model, error, "its network has more classes than it has labels");
    if (job->settings->attention && job->network->shape.lstm == 0)
        return error_set(error, "%s: an Embed + Pool network has no attention to write", path);
    return 0;
}

static int open_files(Job *job, Error *error) {
    const Call *call = job->call;
    job->reader = pairs_open(cli_input(call, 0), call->argument_count > 1 ? call->arguments[1] : NULL, error);
    if (!job->reader || !(job->outputs[CALLS] = output_open(call->output, error)))
        return -1;
    if (job->settings->attention && !(job->outputs[ATTENTION] = output_open(job->settings->attention, error)))
        return -1;
    job->writer = call_writer_create(job->taxonomy, job->settings->probabilities);
    Batch headers = {0};
    call_writer_header(job->writer, &headers.texts[CALLS]);
    buffer_text(&headers.texts[ATTENTION], "read_id\tmate\tattention\n");
    int status = write_batch(job, &headers, error);
    release_batch(&headers);
    return status;
}

static int classify_all(Job *job, Error *error) {
    const size_t threads = (size_t)job->call->threads, labels = job->taxonomy->label_count;
    Pool *pool = pool_create(job->call->threads);
    if (!job->settings->exact)
        network_quantize(job->network, pool);
    job->chunk = CHUNK_PROBABILITIES / labels + 1;
    job->batch_bytes = predictor_batch_bytes(job->network);
    if (job->settings->probabilities)
        job->batch_bytes = min_size(job->batch_bytes, (MAX_BATCH_CELLS / labels + 1) * TYPICAL_READ_BYTES);
    job->workers = allocate(threads, sizeof(Worker));
    for (size_t i = 0; i < threads; i++)
        job->workers[i] = (Worker){.predictor = predictor_create(job->network, !job->settings->one_strand),
                                   .scratch = call_scratch_create(job->taxonomy),
                                   .probabilities = allocate(job->chunk * labels, sizeof(float)),
                                   .label_probabilities = allocate(labels, sizeof(float))};
    job->progress = progress_start(job->call, "reads");
    int status = pipeline_run(
        pool, &(Pipeline){job, sizeof(Batch), read_batch, work_on_batch, write_batch, release_batch}, error);
    progress_end(&job->progress);
    for (Worker *worker = job->workers; worker < job->workers + threads; worker++) {
        predictor_free(worker->predictor);
        call_scratch_free(worker->scratch);
        free(worker->probabilities);
        free(worker->label_probabilities);
        free(worker->attention);
    }
    free(job->workers);
    pool_free(pool);
    return status;
}

static int predict(const Call *call, const Settings *settings, const char *model, Error *error) {
    Job job = {.call = call, .settings = settings};
    int status = -1;
    if (open_model(&job, model, error) == 0 && open_files(&job, error) == 0 && classify_all(&job, error) == 0)
        status = output_commit_all(job.outputs, OUTPUT_COUNT, error);
    if (status == 0)
        cli_done(call, "classified %llu of %llu reads or pairs", (unsigned long long)job.classified,
                 (unsigned long long)job.total);
    for (size_t i = 0; i < OUTPUT_COUNT; i++)
        output_free(job.outputs[i]);
    call_writer_free(job.writer);
    pairs_close(job.reader);
    network_free(job.network);
    taxonomy_free(job.taxonomy);
    model_close(job.model);
    return status;
}

int lstmattn_predict_main(int argc, char **argv) {
    Settings settings = {.threshold = 0.5};
    const char *model = NULL;
    const Option options[] = {
        {"model", 0, "MODEL", "from diadem lstmattn train, diadem import or diadem train", .text = &model,
         .required = true},
        {"threshold", 0, "P", "call a taxon whose probability exceeds this (default 0.5)", .real = &settings.threshold,
         .max = 1},
        {"probabilities", 0, NULL, "add a column for each label", .flag = &settings.probabilities},
        {"attention", 0, "FILE", "write each position's attention weight", .text = &settings.attention},
        {"exact", 0, NULL, "compute in floats throughout; slower", .flag = &settings.exact},
        {"one-strand", 0, NULL, "leave out the reverse strands; faster", .flag = &settings.one_strand},
        {0}};
    const Command command = {
        .name = "diadem lstmattn predict",
        .arguments = "[R1 [R2]]",
        .about =
            "Classifies reads (FASTA, FASTQ or unaligned BAM; single, paired or interleaved) with the network alone.\n"
            "Strands and mates are averaged. Long reads are cut into windows.",
        .example = "diadem lstmattn predict --model gut.model s1_R1.fq.gz s1_R2.fq.gz > s1.calls.tsv",
        .max_arguments = 2,
        .options = options};
    const Call call = cli_parse(&command, argc, argv);
    if (settings.attention && strcmp(settings.attention, call.output) == 0)
        cli_refuse(&call, "the calls and the attention weights need different files");
    Error error;
    return cli_exit_status(&call, predict(&call, &settings, model, &error), &error);
}
