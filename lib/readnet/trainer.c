#include "lib/readnet/trainer.h"

#include <stdlib.h>
#include <string.h>

#include "lib/math/vector.h"
#include "lib/nn/adam.h"
#include "lib/nn/sparse_adam.h"
#include "lib/readnet/encoder.h"
#include "lib/readnet/head.h"

enum {
    MIN_SHARD_READS = 16, /* fewer make the products of a step too small to be fast */
    MIN_POOL_SHARD_READS = 64,
    MAX_SHARDS = 64,        /* each has a gradient of its own for the encoder */
    SLICE = 1 << 13,        /* of the encoder's parameters, for one task */
    NARROW_BLOCK_ROWS = 64, /* of a head layer's weights, for one task */
    WIDE_BLOCK_ROWS = 256,
    WIDE_LAYER = 1024,
};

typedef struct {
    Reads reads;
    uint32_t *labels;
    float *d_embedded;
    float *gradient; /* of the encoder's parameters */
    Score total;
} Shard;

typedef struct {
    Encoder encoder;
    SparseAdam embedding_adam;
    char *bases;
    float *gradient; /* of a slice or a block */
} TrainingWorker;

struct Trainer {
    Network *network;
    const Simulator *simulator;
    Pool *pool;
    size_t batch, shard_reads, shard_count, worker_count, encoder_parameters;
    Arena arena;
    Moments moments;
    Head head; /* of the whole batch, so that the large layers need one gradient, not one for each shard */
    Shard *shards;
    TrainingWorker *workers;
    /* The batch under way: */
    uint64_t seed;
    long step;
    bool learning;
    double rate, embedding_rate;
};

static size_t block_rows(size_t outputs) {
    return outputs < WIDE_LAYER ? NARROW_BLOCK_ROWS : WIDE_BLOCK_ROWS;
}

static void lay_out(Trainer *trainer, const NetworkShape *shape) {
    Arena *arena = &trainer->arena;
    const size_t longest = token_count(&shape->vocabulary, shape->window), tokens = trainer->shard_reads * longest;
    const size_t parameters = shape_parameters(shape, LAYER_COUNT), widest = max_size(shape->dense, shape->classes);
    trainer->moments.means = arena_floats(arena, parameters);
    trainer->moments.variances = arena_floats(arena, parameters);
    trainer->moments.row_variances = arena_floats(arena, vocabulary_rows(&shape->vocabulary));
    head_lay_out(&trainer->head, shape, trainer->batch, true, arena);
    for (Shard *shard = trainer->shards; shard < trainer->shards + trainer->shard_count; shard++) {
        shard->reads.starts = arena_take(arena, trainer->shard_reads + 1, sizeof(size_t));
        shard->reads.tokens = arena_take(arena, tokens, sizeof(uint32_t));
        shard->labels = arena_take(arena, trainer->shard_reads, sizeof(uint32_t));
        shard->d_embedded = arena_floats(arena, tokens * shape->embedding);
        shard->gradient = arena_floats(arena, trainer->encoder_parameters);
    }
    for (TrainingWorker *worker = trainer->workers; worker < trainer->workers + trainer->worker_count; worker++) {
        encoder_lay_out(&worker->encoder, shape, &(EncoderLimits){trainer->shard_reads, tokens, longest, 1, true},
                        arena);
        sparse_adam_lay_out(&worker->embedding_adam, shape->embedding, trainer->batch * longest, arena);
        worker->bases = arena_take(arena, shape->window, 1);
        worker->gradient = arena_floats(arena, max_size(SLICE, block_rows(widest) * widest));
    }
}

/* A trainer whose arena has been measured but not opened. */
static Trainer *plan_trainer(const NetworkShape *shape, size_t batch, int threads) {
    Trainer *trainer = allocate(1, sizeof *trainer);
    trainer->batch = batch;
    trainer->shard_reads = max_size(shape->lstm ? MIN_SHARD_READS : MIN_POOL_SHARD_READS, pieces_of(batch, MAX_SHARDS));
    trainer->shard_count = pieces_of(batch, trainer->shard_reads);
    trainer->worker_count = (size_t)threads;
    trainer->encoder_parameters = shape_parameters(shape, LAYER_DENSE_1);
    trainer->shards = allocate(trainer->shard_count, sizeof(Shard));
    trainer->workers = allocate(trainer->worker_count, sizeof(TrainingWorker));
    lay_out(trainer, shape);
    return trainer;
}

size_t trainer_bytes(const NetworkShape *shape, size_t batch, int threads) {
    Trainer *trainer = plan_trainer(shape, batch, threads);
    size_t bytes = trainer->arena.used;
    trainer_free(trainer);
    return bytes;
}

Trainer *trainer_create(Network *network, const Simulator *simulator, size_t batch, Pool *pool) {
    Trainer *trainer = plan_trainer(&network->shape, batch, pool_size(pool));
    trainer->network = network;
    trainer->simulator = simulator;
    trainer->pool = pool;
    arena_open(&trainer->arena);
    lay_out(trainer, &network->shape);
    return trainer;
}

void trainer_free(Trainer *trainer) {
    if (!trainer)
        return;
    free(trainer->arena.block);
    free(trainer->shards);
    free(trainer->workers);
    free(trainer);
}

const Moments *trainer_moments(const Trainer *trainer) {
    return &trainer->moments;
}

/* Reads are numbered through the whole run. The number fixes a read's random stream, and the classes take turns. */
static void draw_reads(const Trainer *trainer, size_t first, char *bases, Shard *shard) {
    const NetworkShape *shape = &trainer->network->shape;
    Reads *reads = &shard->reads;
    reads->count = min_size(trainer->shard_reads, trainer->batch - first);
    for (size_t i = 0; i < reads->count; i++) {
        const uint64_t number = (uint64_t)(trainer->step - 1) * trainer->batch + first + i;
        Random random = random_stream(trainer->seed, number);
        shard->labels[i] = (uint32_t)(number % shape->classes);
        size_t length = simulate_read(trainer->simulator, shard->labels[i], &random, bases);
        while (length < shape->vocabulary.span)
            bases[length++] = 'N';
        tokenize(&shape->vocabulary, bases, length, reads->tokens + reads->starts[i]);
        reads->starts[i + 1] = reads->starts[i] + token_count(&shape->vocabulary, length);
    }
}

static void score_shard(const float *probabilities, size_t classes, Shard *shard) {
    const double least_probability = 1e-30;
    for (size_t i = 0; i < shard->reads.count; i++, probabilities += classes) {
        shard->total.loss -= log(probabilities[shard->labels[i]] + least_probability);
        shard->total.accuracy += vector_argmax(probabilities, classes) == shard->labels[i];
    }
}

static void run_shard(void *context, size_t index, int worker_index) {
    const Trainer *trainer = context;
    const Network *network = trainer->network;
    TrainingWorker *worker = &trainer->workers[worker_index];
    Shard *shard = &trainer->shards[index];
    const Head head = head_from_row(&trainer->head, index * trainer->shard_reads);
    draw_reads(trainer, index * trainer->shard_reads, worker->bases, shard);
    encoder_forward(&worker->encoder, network, &shard->reads, head.values[0]);
    head_forward(&head, network, shard->reads.count, NULL);
    if (!trainer->learning) {
        score_shard(head.values[head.layers], network->shape.classes, shard);
        return;
    }
    Layer gradients[LAYER_COUNT];
    layers_bind(&network->shape, shard->gradient, LAYER_DENSE_1, gradients);
    memset(shard->gradient, 0, trainer->encoder_parameters * sizeof(float));
    head_backward(&head, network, shard->labels, shard->reads.count);
    encoder_backward(&worker->encoder, network, &shard->reads, head.values[0], head.gradients[0], gradients,
                     shard->d_embedded);
}

static void update_parameters(const Trainer *trainer, size_t first, size_t count, const float *gradient) {
    adam_update(trainer->network->parameters + first, gradient, trainer->moments.means + first,
                trainer->moments.variances + first, count, adam_step_size(trainer->rate, trainer->step));
}

static void update_embedding(const Trainer *trainer, size_t part, SparseAdam *adam) {
    sparse_adam_begin(adam, part, trainer->worker_count);
    for (const Shard *shard = trainer->shards; shard < trainer->shards + trainer->shard_count; shard++)
        sparse_adam_add(adam, shard->reads.tokens, reads_tokens(&shard->reads), shard->d_embedded);
    sparse_adam_apply(adam, trainer->network->table, trainer->moments.row_variances, trainer->embedding_rate,
                      trainer->step);
}

static void update_encoder(const Trainer *trainer, size_t slice, float *gradient) {
    const size_t first = slice * SLICE, count = min_size(SLICE, trainer->encoder_parameters - first);
    memset(gradient, 0, count * sizeof *gradient);
    for (size_t i = 0; i < trainer->shard_count; i++)
        rows_sum(trainer->shards[i].gradient + first, 1, count, gradient);
    update_parameters(trainer, first, count, gradient);
}

static size_t layer_blocks(const Layer *layer) {
    return layer->outputs ? pieces_of(layer->inputs + 1, block_rows(layer->outputs)) : 0;
}

static void update_head(const Trainer *trainer, size_t block, float *gradient) {
    const Network *network = trainer->network;
    const Layer *layer = &network->layers[LAYER_DENSE_1];
    while (block >= layer_blocks(layer))
        block -= layer_blocks(layer++);
    const size_t first = block * block_rows(layer->outputs),
                 rows = min_size(block_rows(layer->outputs), layer->inputs + 1 - first);
    head_gradient(&trainer->head, trainer->batch, (size_t)(layer - network->layers), first, rows, gradient);
    update_parameters(trainer, (size_t)(layer->weights - network->parameters) + first * layer->outputs,
                      rows * layer->outputs, gradient);
}

/* The tasks are the parts of the embedding, then the slices of the encoder, then the blocks of the head. */
static void run_update(void *context, size_t task, int worker_index) {
    const Trainer *trainer = context;
    TrainingWorker *worker = &trainer->workers[worker_index];
    const size_t parts = trainer->worker_count, slices = pieces_of(trainer->encoder_parameters, SLICE);
    if (task < parts)
        update_embedding(trainer, task, &worker->embedding_adam);
    else if (task < parts + slices)
        update_encoder(trainer, task - parts, worker->gradient);
    else
        update_head(trainer, task - parts - slices, worker->gradient);
}

static void run_batch(Trainer *trainer, uint64_t seed, long step, bool learning) {
    trainer->seed = seed;
    trainer->step = step;
    trainer->learning = learning;
    parallel_for(trainer->pool, trainer->shard_count, run_shard, trainer);
}

void trainer_step(Trainer *trainer, uint64_t seed, long step, double rate, double embedding_rate) {
    run_batch(trainer, seed, step, true);
    trainer->rate = rate;
    trainer->embedding_rate = embedding_rate;
    size_t tasks = trainer->worker_count + pieces_of(trainer->encoder_parameters, SLICE);
    for (size_t i = LAYER_DENSE_1; i < LAYER_COUNT; i++)
        tasks += layer_blocks(&trainer->network->layers[i]);
    parallel_for(trainer->pool, tasks, run_update, trainer);
}

Score trainer_evaluate(Trainer *trainer, uint64_t seed, size_t reads) {
    const size_t batches = pieces_of(reads, trainer->batch);
    for (size_t i = 1; i <= batches; i++)
        run_batch(trainer, seed, (long)i, false);
    Score score = {0};
    for (Shard *shard = trainer->shards; shard < trainer->shards + trainer->shard_count; shard++) {
        score.loss += shard->total.loss;
        score.accuracy += shard->total.accuracy;
        shard->total = (Score){0};
    }
    const double count = (double)(batches * trainer->batch);
    return (Score){score.loss / count, score.accuracy / count};
}
