/* The embedding: gathering its rows, pooling them, and updating those that a batch used. */
#ifndef DIADEM_READNET_CUDA_EMBEDDING_CUH
#define DIADEM_READNET_CUDA_EMBEDDING_CUH

#include <cub/device/device_radix_sort.cuh>

#include "lib/readnet/cuda/queue.cuh"

static __global__ void gather_rows(size_t packs, Embedding embedding, const uint32_t *tokens, size_t stride,
                                   Value *out) {
    const size_t first = thread_number() * PACK;
    if (thread_number() >= packs)
        return;
    const size_t row = tokens[first / stride] * embedding.width;
    Pack pack = {};
#pragma unroll
    for (size_t i = 0, column = first % stride; i < PACK; i++, column++)
        if (column < embedding.width)
            pack.at[i] = embedding.floats ? embedding.floats[row + column]
                                          : (float)embedding.bytes[row + column] * embedding.scales[column];
    store(out + first, pack);
}

/* A thread takes one column of one read. */
static __global__ void pool_column(size_t count, Spans reads, size_t width, const Value *in, Value *pooled) {
    const size_t read = thread_number() / width, column = thread_number() % width;
    if (thread_number() >= count)
        return;
    const size_t first = reads.starts[read] - reads.starts[0], end = reads.starts[read + 1] - reads.starts[0];
    float sum = 0, largest = -INFINITY;
#pragma unroll 8
    for (size_t t = first; t < end; t++) {
        sum += (float)in[t * width + column];
        largest = fmaxf(largest, (float)in[t * width + column]);
    }
    pooled[2 * read * width + column] = (Value)(sum / (float)(end - first));
    pooled[(2 * read + 1) * width + column] = (Value)largest;
}

/* Of equal maxima, only the first gets the gradient. */
static __global__ void pool_column_backward(size_t count, Spans reads, size_t width, const Value *__restrict__ in,
                                            const Value *pooled, const Value *d_pooled, Value *__restrict__ d_in) {
    const size_t read = thread_number() / width, column = thread_number() % width;
    if (thread_number() >= count)
        return;
    const size_t first = reads.starts[read] - reads.starts[0], end = reads.starts[read + 1] - reads.starts[0];
    const float largest = (float)pooled[(2 * read + 1) * width + column];
    const float d_each = (float)d_pooled[2 * read * width + column] / (float)(end - first);
    float d_largest = (float)d_pooled[(2 * read + 1) * width + column];
#pragma unroll 8
    for (size_t t = first; t < end; t++) {
        const bool found = (float)in[t * width + column] == largest;
        d_in[t * width + column] = (Value)(d_each + (found ? d_largest : 0));
        d_largest = found ? 0 : d_largest;
    }
}

/* The batch's tokens by row, and the place of each. */
typedef struct {
    uint32_t *places, *sorted_rows, *sorted_places;
    void *sorter;
    size_t sorter_bytes;
} TokenOrder;

static TokenOrder lay_out_order(size_t tokens, Arena *arena) {
    TokenOrder order = {};
    check(cub::DeviceRadixSort::SortPairs(NULL, order.sorter_bytes, order.sorted_rows, order.sorted_rows, order.places,
                                          order.sorted_places, tokens));
    for (uint32_t **array : {&order.places, &order.sorted_rows, &order.sorted_places})
        *array = (uint32_t *)arena_take(arena, tokens, sizeof(uint32_t));
    order.sorter = arena_take(arena, order.sorter_bytes, 1);
    return order;
}

static __global__ void number_places(size_t count, uint32_t *places) {
    if (thread_number() < count)
        places[thread_number()] = (uint32_t)thread_number();
}

/* One column of the gradient of a row, whose tokens start at `first` in the order. */
static __device__ float row_gradient(const TokenGradients &batch, const TokenOrder &order, size_t stride, size_t first,
                                     size_t column) {
    float sum = 0;
    for (size_t t = first; t < batch.count && order.sorted_rows[t] == order.sorted_rows[first]; t++)
        sum += (float)((const Value *)batch.gradients)[order.sorted_places[t] * stride + column];
    return sum;
}

/* The warp of a row's first token sums its gradient in the batch's order, which atomic additions would not keep. */
static __global__ void update_rows(size_t threads, EmbeddingUpdate update, TokenGradients batch, TokenOrder order) {
    const size_t t = thread_number() / WARP, lane = thread_number() % WARP;
    if (thread_number() >= threads || (t > 0 && order.sorted_rows[t] == order.sorted_rows[t - 1]))
        return;
    const size_t row = order.sorted_rows[t];
    float variance = update.variances[row], squares = 0;
    for (size_t i = lane; i < update.width; i += WARP) {
        const float gradient = row_gradient(batch, order, update.stride, t, i);
        squares += gradient * gradient;
    }
    const float factor = sparse_adam_rule(warp_sum(squares) / (float)update.width, &variance, update.step_size);
    for (size_t i = lane; i < update.width; i += WARP)
        update.table[row * update.width + i] -= factor * row_gradient(batch, order, update.stride, t, i);
    __syncwarp();
    if (lane == 0)
        update.variances[row] = variance;
}

static void gpu_gather(Queue *queue, const Embedding *embedding, const uint32_t *tokens, size_t count, void *out) {
    const size_t stride = padded(embedding->width, PACK);
    launch(queue, count * stride / PACK, gather_rows, *embedding, tokens, stride, out);
}

static void gpu_pool_forward(Queue *queue, const Spans *reads, size_t width, const void *in, void *pooled) {
    launch(queue, reads->count * width, pool_column, *reads, width, in, pooled);
}

static void gpu_pool_backward(Queue *queue, const Spans *reads, size_t width, const void *in, const void *pooled,
                              const void *d_pooled, void *d_in) {
    launch(queue, reads->count * width, pool_column_backward, *reads, width, in, pooled, d_pooled, d_in);
}

static size_t gpu_embedding_scratch(size_t most_tokens) {
    Arena arena = {};
    lay_out_order(most_tokens, &arena);
    return arena.used;
}

static void gpu_update_embedding(Queue *queue, const EmbeddingUpdate *update) {
    const TokenGradients batch = update->shards[0];
    Arena arena = {(char *)update->scratch, 0};
    TokenOrder order = lay_out_order(update->most_tokens, &arena);
    launch(queue, batch.count, number_places, order.places);
    check(cub::DeviceRadixSort::SortPairs(order.sorter, order.sorter_bytes, batch.tokens, order.sorted_rows,
                                          order.places, order.sorted_places, batch.count, 0, 32, gpu(queue)->stream));
    launch(queue, batch.count * WARP, update_rows, *update, batch, order);
}

#endif
