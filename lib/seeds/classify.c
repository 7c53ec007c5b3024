#include "lib/seeds/classify.h"

#include <inttypes.h>
#include <stdlib.h>

#include "lib/taxa/call_table.h"

/* About 2,000 pairs: few enough hand-overs between threads, and still in the cache when they are worked on. */
enum { BATCH_BYTES = 1 << 20 };

typedef struct {
    uint64_t reads, advised, at_rank[RANK_COUNT];
} Tally;

typedef struct {
    PairBatch input;
    ReadCall *calls;
    size_t call_capacity;
    Buffer text;
    Tally tally;
} Batch;

/* The doubtful reads that wait for the adviser. */
typedef struct {
    ReadPair pairs[ADVISER_BATCH];
    Evidence evidence[ADVISER_BATCH];
    ReadCall *calls[ADVISER_BATCH];
    size_t count;
} Queue;

typedef struct {
    Matcher *matcher;
    Queue queue;
} Worker;

typedef struct {
    const SeedModel *model;
    const Adviser *adviser;
    double threshold;
    PairReader *reader;
    CallWriter *writer;
    Output *output;
    Worker *workers;
    Progress progress;
    Tally tally;
} Run;

static int read_batch(void *context, void *batch, Error *error) {
    return pairs_read(((Run *)context)->reader, &((Batch *)batch)->input, BATCH_BYTES, error);
}

static void ask_adviser(const Run *run, Queue *queue, int worker) {
    const Adviser *adviser = run->adviser;
    const SeedModel *model = run->model;
    const float *probabilities = adviser->ask(adviser->context, queue->pairs, queue->count, worker);
    for (size_t i = 0; i < queue->count; i++, probabilities += adviser->label_count) {
        evidence_add_network(model->taxonomy, probabilities, adviser->label_count, -1, &queue->evidence[i]);
        *queue->calls[i] = confidence_call(model->taxonomy, &model->calibration.with_network, &queue->evidence[i]);
    }
    queue->count = 0;
}

static void call_reads(const Run *run, Batch *batch, int worker) {
    const Taxonomy *taxonomy = run->model->taxonomy;
    Queue *queue = &run->workers[worker].queue;
    for (size_t i = 0; i < batch->input.count; i++) {
        const ReadPair *pair = &batch->input.pairs[i];
        Evidence *evidence = &queue->evidence[queue->count];
        Match *matches = NULL;
        size_t count = matcher_run(run->workers[worker].matcher, pair, &matches);
        evidence_gather(taxonomy, matches, count, pair_bases(pair), evidence);
        batch->calls[i] = confidence_call(taxonomy, &run->model->calibration.seeds_alone, evidence);
        if (!adviser_knows(run->adviser, evidence) ||
            !call_is_doubtful(taxonomy, &run->model->calibration.with_network, evidence, &batch->calls[i]))
            continue;
        batch->tally.advised++;
        queue->pairs[queue->count] = *pair;
        queue->calls[queue->count++] = &batch->calls[i];
        if (queue->count == ADVISER_BATCH)
            ask_adviser(run, queue, worker);
    }
    if (queue->count)
        ask_adviser(run, queue, worker);
}

static void work_on_batch(void *context, void *data, int worker) {
    const Run *run = context;
    const Taxonomy *taxonomy = run->model->taxonomy;
    Batch *batch = data;
    batch->calls = grow(batch->calls, &batch->call_capacity, batch->input.count, sizeof *batch->calls);
    batch->tally = (Tally){.reads = batch->input.count};
    call_reads(run, batch, worker);
    for (size_t i = 0; i < batch->input.count; i++) {
        const ReadPair *pair = &batch->input.pairs[i];
        read_call_settle(taxonomy, &batch->calls[i], run->threshold);
        call_writer_row(run->writer, pair->mates->header, pair->id_length, &batch->calls[i], NULL, &batch->text);
        batch->tally.at_rank[taxonomy->taxa[batch->calls[i].taxon].rank]++;
    }
}

static int write_batch(void *context, void *data, Error *error) {
    Run *run = context;
    Batch *batch = data;
    run->tally.reads += batch->tally.reads;
    run->tally.advised += batch->tally.advised;
    for (int rank = 0; rank < RANK_COUNT; rank++)
        run->tally.at_rank[rank] += batch->tally.at_rank[rank];
    progress_update(&run->progress, run->tally.reads, pairs_fraction(run->reader));
    return output_drain(run->output, &batch->text, error);
}

static void release_batch(void *data) {
    Batch *batch = data;
    pair_batch_free(&batch->input);
    free(batch->calls);
    buffer_free(&batch->text);
}

static void report(const Run *run, const Call *call) {
    const Tally *tally = &run->tally;
    double percent = 100.0 / (double)max_size(tally->reads, 1);
    Buffer text = {0};
    buffer_format(&text, "%" PRIu64 " reads or pairs", tally->reads);
    for (int rank = RANK_COUNT - 1; rank >= 0; rank--)
        if (tally->at_rank[rank])
            buffer_format(&text, ", %.1f%% %s", percent * (double)tally->at_rank[rank], RANK_NAMES[rank]);
    if (run->adviser)
        buffer_format(&text, "; the network heard %.1f%%", percent * (double)tally->advised);
    cli_done(call, "%s", buffer_string(&text));
    buffer_free(&text);
}

static int write_table(Run *run, const Call *call, Error *error) {
    const SeedModel *model = run->model;
    run->writer = call_writer_create(model->taxonomy, false);
    run->workers = allocate((size_t)call->threads, sizeof *run->workers);
    for (int worker = 0; worker < call->threads; worker++)
        run->workers[worker].matcher = matcher_create(&model->table, &model->genomes, model->taxonomy->label_count);
    Pool *pool = pool_create(call->threads);
    Pipeline pipeline = {run, sizeof(Batch), read_batch, work_on_batch, write_batch, release_batch};
    Buffer header = {0};
    call_writer_header(run->writer, &header);
    run->progress = progress_start(call, "reads");
    bool failed = output_drain(run->output, &header, error) < 0 || pipeline_run(pool, &pipeline, error) < 0 ||
                  output_commit(run->output, error) < 0;
    progress_end(&run->progress);
    buffer_free(&header);
    pool_free(pool);
    for (int worker = 0; worker < call->threads; worker++)
        matcher_free(run->workers[worker].matcher);
    free(run->workers);
    call_writer_free(run->writer);
    return failed ? -1 : 0;
}

int classify_reads(const SeedModel *model, const Adviser *adviser, double threshold, const Call *call, Error *error) {
    Run run = {.model = model, .adviser = adviser, .threshold = threshold};
    const char *second = call->argument_count > 1 ? call->arguments[1] : NULL;
    bool failed = !(run.reader = pairs_open(cli_input(call, 0), second, error)) ||
                  !(run.output = output_open(call->output, error)) || write_table(&run, call, error) < 0;
    if (!failed)
        report(&run, call);
    output_free(run.output);
    pairs_close(run.reader);
    return failed ? -1 : 0;
}
