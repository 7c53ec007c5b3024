/* The CPU's back end: values are floats, nothing is padded, and each operation runs on the calling thread. */
#include <stdlib.h>
#include <string.h>

#include "lib/math/vector.h"
#include "lib/nn/adam.h"
#include "lib/readnet/kernels.h"
#include "lib/readnet/rules.h"

typedef struct {
    Queue queue;
    char *int8_scratch;
    size_t capacity;
} CpuQueue;

static bool is_precise(const Queue *queue) {
    return queue->device->workload == WORK_EXACT;
}

static size_t span_start(const Spans *reads, size_t read) {
    return reads->starts[read] - reads->starts[0];
}

static size_t span_length(const Spans *reads, size_t read) {
    return reads->starts[read + 1] - reads->starts[read];
}

static void *cpu_allocate(size_t bytes) {
    return allocate_large(bytes, 1);
}

static Queue *cpu_queue_create(const Device *device) {
    CpuQueue *own = allocate(1, sizeof *own);
    own->queue.device = device;
    return &own->queue;
}

static void cpu_queue_free(Queue *queue) {
    if (queue)
        free(((CpuQueue *)queue)->int8_scratch);
    free(queue);
}

static void cpu_clear(Queue *queue, void *memory, size_t bytes) {
    (void)queue;
    memset(memory, 0, bytes);
}

static void cpu_copy(Queue *queue, const void *from, size_t bytes, void *to) {
    (void)queue;
    memcpy(to, from, bytes);
}

static void cpu_round(Queue *queue, const float *floats, size_t count, void *values) {
    cpu_copy(queue, floats, count * sizeof *floats, values);
}

static void cpu_layer_forward(Queue *queue, const Layer *layer, const void *in, size_t rows, Activation then,
                              void *out) {
    CpuQueue *own = (CpuQueue *)queue;
    if (layer->int8)
        own->int8_scratch = grow(own->int8_scratch, &own->capacity, int8_scratch_bytes(layer->inputs, rows), 1);
    layer_forward(layer, in, layer->inputs, rows, out, own->int8_scratch);
    if (then == THEN_RELU)
        relu_forward(out, rows * layer->outputs);
    else if (then == THEN_TANH)
        tanh_forward(out, rows * layer->outputs, is_precise(queue));
}

static void cpu_layer_backward(Queue *queue, const Layer *layer, const void *d_out, size_t rows, bool add, void *d_in) {
    (void)queue;
    layer_backward(layer, d_out, rows, add, d_in);
}

static void cpu_layer_accumulate(Queue *queue, const Layer *gradient, const void *in, size_t in_stride,
                                 const void *d_out, size_t rows) {
    (void)queue;
    layer_accumulate(gradient, in, in_stride, d_out, rows);
}

static void cpu_activation_backward(Queue *queue, Activation kind, const void *out, size_t count, void *gradient) {
    (void)queue;
    (kind == THEN_RELU ? relu_backward : tanh_backward)(out, gradient, count);
}

static void cpu_gather(Queue *queue, const Embedding *embedding, const uint32_t *tokens, size_t count, void *out) {
    (void)queue;
    embedding_gather(embedding, tokens, count, out);
}

static void cpu_pool_forward(Queue *queue, const Spans *reads, size_t width, const void *in, void *pooled) {
    (void)queue;
    for (size_t read = 0; read < reads->count; read++)
        pool_forward((const float *)in + span_start(reads, read) * width, span_length(reads, read), width,
                     (float *)pooled + 2 * read * width);
}

static void cpu_pool_backward(Queue *queue, const Spans *reads, size_t width, const void *in, const void *pooled,
                              const void *d_pooled, void *d_in) {
    (void)queue;
    for (size_t read = 0; read < reads->count; read++) {
        const size_t first = span_start(reads, read) * width;
        pool_backward((const float *)in + first, span_length(reads, read), width,
                      (const float *)pooled + (2 * read + 1) * width, (const float *)d_pooled + 2 * read * width,
                      (float *)d_in + first);
    }
}

/* A token's input product serves both strands. The way back multiplies a few rows at a time, which is far faster by
 * weights that have been transposed. */
static void cpu_lstm_start_forward(Queue *queue, const LstmRun *run, size_t count) {
    cpu_layer_forward(queue, run->input, run->embedded, run->tokens, THEN_NOTHING, run->token_gates);
    rows_fill(run->initial, count, run->size, run->cell);
    rows_fill(run->initial + run->size, count, run->size, run->state);
    if (run->token_cells)
        rows_transpose(run->recurrent->weights, run->size, 3 * run->size, run->scratch);
}

static void cpu_lstm_start_backward(Queue *queue, const LstmRun *run, size_t count, float *d_initial) {
    (void)queue;
    rows_sum(run->cell, count, run->size, d_initial);
    rows_sum(run->state, count, run->size, d_initial + run->size);
}

static void cpu_lstm_step_forward(Queue *queue, const LstmRun *run, size_t count, size_t step) {
    cpu_layer_forward(queue, run->recurrent, run->state, count, THEN_NOTHING, run->gates);
    lstm_step_forward(run, count, step, is_precise(queue));
}

static void cpu_lstm_step_backward(Queue *queue, const LstmRun *run, size_t count, size_t step) {
    const Layer mirror = {.inputs = 3 * run->size, .outputs = run->size, .weights = run->scratch};
    lstm_step_backward(run, count, step, is_precise(queue));
    cpu_layer_forward(queue, &mirror, run->gates, count, THEN_NOTHING, run->state);
}

/* A read's weights are heads x tokens. */
static void cpu_attend_forward(Queue *queue, const Attention *attention, void *features, float *means) {
    (void)queue;
    const size_t heads = attention->heads, width = attention->width;
    for (size_t read = 0; read < attention->reads.count; read++) {
        const size_t first = span_start(&attention->reads, read), length = span_length(&attention->reads, read);
        float *weights = (float *)attention->weights + first * heads;
        position_softmax_forward(attention->scores + first * heads, length, heads,
                                 max_size(attention->padded_tokens, length) - length, weights);
        small_product(&(Product){heads, width, length, plain(weights, length),
                                 plain((const float *)attention->outputs + first * width, width),
                                 (float *)features + read * heads * width, false});
        if (!means)
            continue;
        memset(means + first, 0, length * sizeof *means);
        for (size_t head = 0; head < heads; head++)
            vector_add_scaled(means + first, weights + head * length, 1 / (float)heads, length);
    }
}

static void cpu_attend_backward(Queue *queue, const Attention *attention, const void *d_features, void *d_scores,
                                void *d_outputs) {
    (void)queue;
    const size_t heads = attention->heads, width = attention->width;
    for (size_t read = 0; read < attention->reads.count; read++) {
        const size_t first = span_start(&attention->reads, read), length = span_length(&attention->reads, read);
        const float *weights = (const float *)attention->weights + first * heads;
        const float *d_own = (const float *)d_features + read * heads * width;
        float *d_weights = (float *)d_scores + first * heads;
        small_product(&(Product){length, width, heads, transposed(weights, length), plain(d_own, width),
                                 (float *)d_outputs + first * width, false});
        small_product(&(Product){length, heads, width, plain((const float *)attention->outputs + first * width, width),
                                 transposed(d_own, width), d_weights, false});
        position_softmax_backward(weights, length, heads, d_weights);
    }
}

static void cpu_softmax(Queue *queue, float *scores, size_t rows, size_t classes) {
    for (size_t row = 0; row < rows; row++)
        softmax(scores + row * padded(classes, queue->device->multiple), classes);
}

static void cpu_cross_entropy_backward(Queue *queue, const float *probabilities, const uint32_t *labels, size_t rows,
                                       size_t classes, void *d_logits) {
    const size_t stride = padded(classes, queue->device->multiple);
    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0; i < classes; i++)
            ((float *)d_logits)[row * stride + i] = logit_gradient(probabilities[row * stride + i], i == labels[row]);
}

static void cpu_add_windows(Queue *queue, const float *probabilities, const Target *targets, size_t windows,
                            size_t strands, size_t classes, float *sums) {
    const size_t stride = padded(classes, queue->device->multiple);
    for (size_t window = 0; window < windows; window++)
        for (size_t strand = 0; strand < strands; strand++)
            vector_add_scaled(sums + targets[window].row * classes,
                              probabilities + (strand * windows + window) * stride, targets[window].weight, classes);
}

static void cpu_update_weights(Queue *queue, float *weights, const float *gradient, float *mean, float *variance,
                               size_t count, float step_size) {
    (void)queue;
    adam_update(weights, gradient, mean, variance, count, step_size);
}

static size_t cpu_embedding_scratch(size_t most_tokens) {
    Arena arena = {0};
    sparse_adam_lay_out(&(SparseAdam){0}, 0, most_tokens, &arena);
    return arena.used;
}

static void cpu_update_embedding(Queue *queue, const EmbeddingUpdate *update) {
    (void)queue;
    SparseAdam adam;
    sparse_adam_lay_out(&adam, update->width, update->most_tokens, &(Arena){update->scratch, 0});
    sparse_adam_begin(&adam, update->part, update->parts);
    for (const TokenGradients *shard = update->shards; shard < update->shards + update->shard_count; shard++)
        sparse_adam_add(&adam, shard->tokens, shard->count, shard->gradients);
    sparse_adam_apply(&adam, update->table, update->variances, update->step_size);
}

Device device_cpu(Workload workload) {
    return (Device){.name = "CPU",
                    .workload = workload,
                    .value_bytes = sizeof(float),
                    .multiple = 1,
                    .allocate = cpu_allocate,
                    .release = free,
                    .queue_create = cpu_queue_create,
                    .queue_free = cpu_queue_free,
                    .clear = cpu_clear,
                    .send = cpu_copy,
                    .fetch = cpu_copy,
                    .round = cpu_round,
                    .layer_forward = cpu_layer_forward,
                    .layer_backward = cpu_layer_backward,
                    .layer_accumulate = cpu_layer_accumulate,
                    .activation_backward = cpu_activation_backward,

                    .gather = cpu_gather,
                    .pool_forward = cpu_pool_forward,
                    .pool_backward = cpu_pool_backward,
                    .lstm_start_forward = cpu_lstm_start_forward,
                    .lstm_start_backward = cpu_lstm_start_backward,
                    .lstm_step_forward = cpu_lstm_step_forward,
                    .lstm_step_backward = cpu_lstm_step_backward,
                    .attend_forward = cpu_attend_forward,
                    .attend_backward = cpu_attend_backward,
                    .softmax = cpu_softmax,
                    .cross_entropy_backward = cpu_cross_entropy_backward,
                    .add_windows = cpu_add_windows,
                    .update_weights = cpu_update_weights,
                    .embedding_scratch = cpu_embedding_scratch,
                    .update_embedding = cpu_update_embedding};
}
