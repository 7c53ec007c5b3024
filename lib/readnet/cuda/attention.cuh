/* The attention's softmax and weighted sums. Weights are tokens x columns, with zeros in the padding. */
#ifndef DIADEM_READNET_CUDA_ATTENTION_CUH
#define DIADEM_READNET_CUDA_ATTENTION_CUH

#include "lib/readnet/cuda/read_products.cuh"

/* A block takes a warp's width of one read's columns, and each of its warps every so-manyth token. */
enum { TOKEN_WARPS = BLOCK_THREADS / WARP };

/* A thread's share of a column: the elements first, first + step, ... before end. The padding has none. */
typedef struct {
    size_t first, step, end, length;
    bool is_head;
} ColumnShare;

static __device__ ColumnShare share_of(const Attention &attention) {
    const size_t *starts = attention.reads.starts, column = blockIdx.y * WARP + threadIdx.x;
    const size_t start = starts[blockIdx.x] - starts[0], end = starts[blockIdx.x + 1] - starts[0];
    return {(start + threadIdx.y) * attention.columns + column, TOKEN_WARPS * attention.columns,
            column < attention.columns ? end * attention.columns : 0, end - start, column < attention.heads};
}

/* The sum or the largest of a column's threads' values, for each of them. */
static __device__ float combine_column(float value, bool largest) {
    __shared__ float values[TOKEN_WARPS][WARP];
    values[threadIdx.y][threadIdx.x] = value;
    __syncthreads();
    value = values[0][threadIdx.x];
    for (int i = 1; i < TOKEN_WARPS; i++)
        value = largest ? fmaxf(value, values[i][threadIdx.x]) : value + values[i][threadIdx.x];
    __syncthreads();
    return value;
}

static __global__ void position_softmax(Attention attention) {
    const ColumnShare own = share_of(attention);
    const float *scores = attention.scores;
    const size_t padding = max(attention.padded_tokens, own.length) - own.length;
    float largest = padding ? 0 : -INFINITY, sum = 0;
    for (size_t i = own.first; i < own.end; i += own.step)
        largest = fmaxf(largest, scores[i]);
    largest = combine_column(largest, true);
    for (size_t i = own.first; i < own.end; i += own.step)
        sum += expf(scores[i] - largest);
    sum = combine_column(sum, false) + (padding ? (float)padding * expf(-largest) : 0);
    const float share = own.is_head ? 1 / sum : 0;
    for (size_t i = own.first; i < own.end; i += own.step)
        ((Value *)attention.weights)[i] = (Value)(expf(scores[i] - largest) * share);
}

/* Attention.scores holds the gradient of the weights. Where they should sum to 1, their rounding is divided out, so
 * that the large part of that gradient which all tokens share does not leak into the result. */
static __global__ void position_softmax_backward(Attention attention, Value *d_scores) {
    const ColumnShare own = share_of(attention);
    const Value *weights = (const Value *)attention.weights;
    float weighted = 0, total = 0;
    for (size_t i = own.first; i < own.end; i += own.step) {
        weighted += (float)weights[i] * attention.scores[i];
        total += (float)weights[i];
    }
    weighted = combine_column(weighted, false);
    total = combine_column(total, false);
    const float mean = own.is_head && own.length >= attention.padded_tokens ? weighted / total : weighted;
    for (size_t i = own.first; i < own.end; i += own.step)
        d_scores[i] = (Value)((float)weights[i] * (attention.scores[i] - mean));
}

static __global__ void mean_weights(Attention attention, float *means) {
    const size_t *starts = attention.reads.starts;
    for (size_t t = starts[blockIdx.x] - starts[0] + threadIdx.x; t < starts[blockIdx.x + 1] - starts[0]; t += WARP) {
        float sum = 0;
        for (size_t head = 0; head < attention.heads; head++)
            sum += (float)((const Value *)attention.weights)[t * attention.columns + head];
        means[t] = sum / (float)attention.heads;
    }
}

static dim3 column_blocks(const Attention *attention) {
    return dim3(attention->reads.count, pieces_of(attention->columns, WARP));
}

static void gpu_attend_forward(Queue *queue, const Attention *at, void *features, float *means) {
    launch_blocks(queue, column_blocks(at), dim3(WARP, TOKEN_WARPS), position_softmax, *at);
    multiply_reads<true, false, Value>(queue, at->reads, {at->weights, 0, at->columns}, {at->outputs, 0, at->width},
                                       {features, at->heads, at->width});
    if (means)
        launch_blocks(queue, at->reads.count, WARP, mean_weights, *at, means);
}

static void gpu_attend_backward(Queue *queue, const Attention *at, const void *d_features, void *d_scores,
                                void *d_outputs) {
    const ReadMatrices d_rows = {d_features, at->heads, at->width};
    multiply_reads<false, false, Value>(queue, at->reads, {at->weights, 0, at->columns}, d_rows,
                                        {d_outputs, 0, at->width});
    multiply_reads<false, true, float, true>(queue, at->reads, {at->outputs, 0, at->width}, d_rows,
                                             {at->scores, 0, at->columns});
    launch_blocks(queue, column_blocks(at), dim3(WARP, TOKEN_WARPS), position_softmax_backward, *at, d_scores);
}

#endif
