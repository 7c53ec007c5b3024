#include "lib/readnet/trainer.h"

#include <stdlib.h>

#include "lib/math/vector.h"
#include "lib/nn/adam.h"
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
    uint32_t *labels, *sent_labels;
    float *gradient; /* of the encoder's parameters */
    Score total;
} Shard;

typedef struct {
    Queue *queue;
    Encoder encoder;
    void *embedding_scratch;
    float *gradient; /* of a block */
    /* The host's: */
    char *bases;
    float *probabilities; /* of a shard */
} TrainingWorker;

struct Trainer {
    Network *network;
    const Device *device;
    const Simulator *simulator;
    Pool *pool;
    size_t batch, shard_reads, shard_count, worker_count, encoder_parameters, slice, most_tokens;
    Arena host, memory;
    Moments moments;
    Placement placement;
    Head head; /* of the whole batch, so that the large layers need one gradient, not one for each shard */
    Shard *shards;
    TokenGradients *token_gradients; /* of each shard */
    TrainingWorker *workers;
    /* The batch under way: */
    uint64_t seed;
    long step;
    bool learning;
    double rate, embedding_rate;
};

static size_t block_rows(const Trainer *trainer, const Layer *layer) {
    if (trainer->device->own_memory)
        return layer->inputs + 1;
    return layer->outputs < WIDE_LAYER ? NARROW_BLOCK_ROWS : WIDE_BLOCK_ROWS;
}

static size_t layer_blocks(const Trainer *trainer, const Layer *layer) {
    return layer->outputs ? pieces_of(layer->inputs + 1, block_rows(trainer, layer)) : 0;
}

static size_t largest_block(const Trainer *trainer, const NetworkShape *shape) {
    Layer layers[LAYER_COUNT];
    layers_bind(shape, NULL, 0, layers);
    size_t largest = 0;
    for (const Layer *layer = layers + LAYER_DENSE_1; layer < layers + LAYER_COUNT; layer++)
        largest = max_size(largest, block_rows(trainer, layer) * layer->outputs);
    return largest;
}

static void lay_out(Trainer *trainer, const NetworkShape *host_shape) {
    const Device *device = trainer->device;
    Arena *host = &trainer->host, *memory = &trainer->memory;
    moments_lay_out(&trainer->moments, host_shape, host);
    placement_lay_out(&trainer->placement, device, &(Network){.shape = *host_shape}, true, memory);
    const NetworkShape *shape = &trainer->placement.network.shape;
    const Widths widths = shape_widths(shape);
    const size_t reads = trainer->shard_reads, longest = token_count(&shape->vocabulary, shape->window);
    trainer->encoder_parameters = shape_parameters(shape, LAYER_DENSE_1);
    trainer->slice = max_size(SLICE, device->own_memory ? trainer->encoder_parameters : 0);
    trainer->most_tokens = trainer->batch * longest;
    head_lay_out(&trainer->head, device, shape, trainer->batch, true, memory);
    for (size_t i = 0; i < trainer->shard_count; i++) {
        Shard *shard = &trainer->shards[i];
        reads_lay_out(&shard->reads, reads, reads * longest, 1, host, memory);
        shard->labels = arena_take(host, reads, sizeof(uint32_t));
        shard->sent_labels = arena_take(memory, reads, sizeof(uint32_t));
        shard->gradient = arena_floats(memory, trainer->encoder_parameters);
        trainer->token_gradients[i].tokens = shard->reads.sent.tokens;
        trainer->token_gradients[i].gradients =
            arena_take(memory, reads * longest * widths.embedding, device->value_bytes);
    }
    for (TrainingWorker *worker = trainer->workers; worker < trainer->workers + trainer->worker_count; worker++) {
        encoder_lay_out(&worker->encoder, device, shape, &(EncoderLimits){reads, reads * longest, longest, 1, true},
                        memory);
        worker->embedding_scratch = arena_take(memory, device->embedding_scratch(trainer->most_tokens), 1);
        worker->gradient = arena_floats(memory, largest_block(trainer, shape));
        worker->bases = arena_take(host, shape->window, 1);
        worker->probabilities = arena_floats(host, reads * widths.classes);
    }
}

/* A trainer whose arenas have been measured but not opened. */
static Trainer *plan_trainer(const NetworkShape *shape, const Device *device, size_t batch, int threads) {
    const size_t fewest = shape->lstm ? MIN_SHARD_READS : MIN_POOL_SHARD_READS;
    Trainer *trainer = allocate(1, sizeof *trainer);
    trainer->device = device;
    trainer->batch = batch;
    trainer->shard_reads = device->own_memory ? batch : max_size(fewest, pieces_of(batch, MAX_SHARDS));
    trainer->shard_count = pieces_of(batch, trainer->shard_reads);
    trainer->worker_count = device->own_memory ? 1 : (size_t)threads;
    trainer->shards = allocate(trainer->shard_count, sizeof(Shard));
    trainer->token_gradients = allocate(trainer->shard_count, sizeof(TokenGradients));
    trainer->workers = allocate(trainer->worker_count, sizeof(TrainingWorker));
    lay_out(trainer, shape);
    return trainer;
}

/* Sending and fetching take a padded copy of the parameters. */
MemoryNeed trainer_bytes(const NetworkShape *shape, const Device *device, size_t batch, int threads) {
    Trainer *trainer = plan_trainer(shape, device, batch, threads);
    const size_t host = trainer->host.used, memory = trainer->memory.used;
    const size_t copy = shape_parameters(&trainer->placement.network.shape, LAYER_COUNT) * sizeof(float);
    trainer_free(trainer);
    return device->own_memory ? (MemoryNeed){host + copy, memory} : (MemoryNeed){host + memory, 0};
}

Trainer *trainer_create(Network *network, const Device *device, const Simulator *simulator, size_t batch, Pool *pool) {
    Trainer *trainer = plan_trainer(&network->shape, device, batch, pool_size(pool));
    trainer->network = network;
    trainer->simulator = simulator;
    trainer->pool = pool;
    arena_open(&trainer->host);
    device_open_arena(device, &trainer->memory);
    lay_out(trainer, &network->shape);
    for (size_t i = 0; i < trainer->worker_count; i++)
        trainer->workers[i].queue = device->queue_create(device);
    return trainer;
}

void trainer_free(Trainer *trainer) {
    if (!trainer)
        return;
    for (size_t i = 0; i < trainer->worker_count; i++)
        trainer->device->queue_free(trainer->workers[i].queue);
    trainer->device->release(trainer->memory.block);
    free(trainer->host.block);
    free(trainer->shards);
    free(trainer->token_gradients);
    free(trainer->workers);
    free(trainer);
}

const Moments *trainer_moments(const Trainer *trainer) {
    return &trainer->moments;
}

void trainer_send(Trainer *trainer) {
    placement_send(&trainer->placement, trainer->workers->queue, trainer->network, &trainer->moments);
}

void trainer_fetch(const Trainer *trainer) {
    placement_fetch(&trainer->placement, trainer->workers->queue, trainer->network, &trainer->moments);
}

static void run_tasks(Trainer *trainer, size_t count, void (*task)(void *context, size_t item, int worker)) {
    if (trainer->worker_count > 1)
        parallel_for(trainer->pool, count, task, trainer);
    else
        for (size_t item = 0; item < count; item++)
            task(trainer, item, 0);
}

/* Reads are numbered through the whole run. The number fixes a read's random stream, and the classes take turns. */
static void draw_reads(const Trainer *trainer, size_t first, char *bases, Shard *shard) {
    const NetworkShape *shape = &trainer->network->shape;
    const ReadArrays *reads = &shard->reads.host;
    shard->reads.count = min_size(trainer->shard_reads, trainer->batch - first);
    for (size_t i = 0; i < shard->reads.count; i++) {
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

static void score_shard(const TrainingWorker *worker, const Head *head, size_t classes, Shard *shard) {
    const double least_probability = 1e-30;
    const size_t stride = head->widths[head->layers];
    float *probabilities = worker->probabilities;
    worker->queue->device->fetch(worker->queue, head->probabilities, shard->reads.count * stride * sizeof(float),
                                 probabilities);
    for (size_t i = 0; i < shard->reads.count; i++, probabilities += stride) {
        shard->total.loss -= log(probabilities[shard->labels[i]] + least_probability);
        shard->total.accuracy += vector_argmax(probabilities, classes) == shard->labels[i];
    }
}

static void run_shard(void *context, size_t index, int worker_index) {
    const Trainer *trainer = context;
    const Device *device = trainer->device;
    const Network *network = &trainer->placement.network;
    const TrainingWorker *worker = &trainer->workers[worker_index];
    Queue *queue = worker->queue;
    Shard *shard = &trainer->shards[index];
    const Reads *reads = &shard->reads;
    const Head head = head_from_row(&trainer->head, device, index * trainer->shard_reads);
    draw_reads(trainer, index * trainer->shard_reads, worker->bases, shard);
    reads_send(reads, queue);
    device->send(queue, shard->labels, reads->count * sizeof *shard->labels, shard->sent_labels);
    encoder_forward(&worker->encoder, queue, network, reads, false, head.inputs[0]);
    head_forward(&head, queue, network, reads->count);
    if (!trainer->learning) {
        score_shard(worker, &head, network->shape.classes, shard);
        return;
    }
    Layer gradients[LAYER_COUNT];
    layers_bind(&network->shape, shard->gradient, LAYER_DENSE_1, gradients);
    device->clear(queue, shard->gradient, trainer->encoder_parameters * sizeof(float));
    head_backward(&head, queue, network, shard->sent_labels, reads->count);
    encoder_backward(&worker->encoder, queue, network, reads, head.inputs[0], head.gradients[0], gradients,
                     trainer->token_gradients[index].gradients);
    trainer->token_gradients[index].count = reads_tokens(reads);
}

static void update_parameters(const Trainer *trainer, Queue *queue, size_t first, size_t count, const float *gradient) {
    const Placement *placed = &trainer->placement;
    trainer->device->update_weights(queue, placed->network.parameters + first, gradient, placed->moments.means + first,
                                    placed->moments.variances + first, count,
                                    adam_step_size(trainer->rate, trainer->step));
}

static void update_embedding(const Trainer *trainer, const TrainingWorker *worker, size_t part) {
    const Network *network = &trainer->placement.network;
    const EmbeddingUpdate update = {.shards = trainer->token_gradients,
                                    .shard_count = trainer->shard_count,
                                    .part = part,
                                    .parts = trainer->worker_count,
                                    .width = network->shape.embedding,
                                    .stride = shape_widths(&network->shape).embedding,
                                    .table = network->table,
                                    .variances = trainer->placement.moments.row_variances,
                                    .step_size = sparse_adam_step_size(trainer->embedding_rate, trainer->step),
                                    .most_tokens = trainer->most_tokens,
                                    .scratch = worker->embedding_scratch};
    trainer->device->update_embedding(worker->queue, &update);
}

/* Only a CPU has other shards to add to the first. */
static void update_encoder(const Trainer *trainer, const TrainingWorker *worker, size_t slice) {
    const size_t first = slice * trainer->slice, count = min_size(trainer->slice, trainer->encoder_parameters - first);
    float *gradient = trainer->shards[0].gradient + first;
    for (size_t i = 1; i < trainer->shard_count; i++)
        rows_sum(trainer->shards[i].gradient + first, 1, count, gradient);
    update_parameters(trainer, worker->queue, first, count, gradient);
}

static void update_head(const Trainer *trainer, const TrainingWorker *worker, size_t block) {
    const Network *network = &trainer->placement.network;
    const Layer *layer = &network->layers[LAYER_DENSE_1];
    while (block >= layer_blocks(trainer, layer))
        block -= layer_blocks(trainer, layer++);
    const size_t first = block * block_rows(trainer, layer),
                 rows = min_size(block_rows(trainer, layer), layer->inputs + 1 - first);
    head_gradient(&trainer->head, worker->queue, trainer->batch, (size_t)(layer - network->layers), first, rows,
                  worker->gradient);
    update_parameters(trainer, worker->queue, (size_t)(layer->weights - network->parameters) + first * layer->outputs,
                      rows * layer->outputs, worker->gradient);
}

/* The tasks are the parts of the embedding, then the slices of the encoder, then the blocks of the head. */
static void run_update(void *context, size_t task, int worker_index) {
    const Trainer *trainer = context;
    const TrainingWorker *worker = &trainer->workers[worker_index];
    const size_t parts = trainer->worker_count, slices = pieces_of(trainer->encoder_parameters, trainer->slice);
    if (task < parts)
        update_embedding(trainer, worker, task);
    else if (task < parts + slices)
        update_encoder(trainer, worker, task - parts);
    else
        update_head(trainer, worker, task - parts - slices);
}

static void run_batch(Trainer *trainer, uint64_t seed, long step, bool learning) {
    trainer->seed = seed;
    trainer->step = step;
    trainer->learning = learning;
    run_tasks(trainer, trainer->shard_count, run_shard);
}

void trainer_step(Trainer *trainer, uint64_t seed, long step, double rate, double embedding_rate) {
    run_batch(trainer, seed, step, true);
    trainer->rate = rate;
    trainer->embedding_rate = embedding_rate;
    size_t tasks = trainer->worker_count + pieces_of(trainer->encoder_parameters, trainer->slice);
    for (size_t i = LAYER_DENSE_1; i < LAYER_COUNT; i++)
        tasks += layer_blocks(trainer, &trainer->placement.network.layers[i]);
    run_tasks(trainer, tasks, run_update);
    placement_round(&trainer->placement, trainer->workers->queue);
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
