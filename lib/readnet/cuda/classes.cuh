/* From logits to probabilities, their gradient, and their sums over a pair's windows. */
#ifndef DIADEM_READNET_CUDA_CLASSES_CUH
#define DIADEM_READNET_CUDA_CLASSES_CUH

#include "lib/readnet/cuda/queue.cuh"

/* A warp takes a row. */
static __global__ void softmax_rows(size_t threads, float *scores, size_t classes, size_t stride) {
    const size_t lane = thread_number() % WARP;
    if (thread_number() >= threads)
        return;
    float *row = scores + thread_number() / WARP * stride, largest = -INFINITY, sum = 0;
    for (size_t i = lane; i < classes; i += WARP)
        largest = fmaxf(largest, row[i]);
    largest = warp_largest(largest);
    for (size_t i = lane; i < classes; i += WARP)
        sum += expf(row[i] - largest);
    const float share = 1 / warp_sum(sum);
    for (size_t i = lane; i < classes; i += WARP)
        row[i] = expf(row[i] - largest) * share;
}

static __global__ void logit_gradients(size_t count, const float *probabilities, const uint32_t *labels, size_t classes,
                                       size_t stride, Value *d_logits) {
    const size_t i = thread_number(), column = i % stride;
    if (i < count)
        d_logits[i] = (Value)(column < classes ? logit_gradient(probabilities[i], column == labels[i / stride]) : 0);
}

/* The threads of a row's first window add all of its windows, in order. */
static __global__ void sum_windows(size_t count, const float *probabilities, const Target *targets, size_t windows,
                                   size_t strands, size_t classes, size_t stride, float *sums) {
    const size_t first = thread_number() / classes, column = thread_number() % classes;
    if (thread_number() >= count || (first > 0 && targets[first].row == targets[first - 1].row))
        return;
    const size_t row = targets[first].row;
    float sum = sums[row * classes + column];
    for (size_t window = first; window < windows && targets[window].row == row; window++)
        for (size_t strand = 0; strand < strands; strand++)
            sum = fmaf(targets[window].weight, probabilities[(strand * windows + window) * stride + column], sum);
    sums[row * classes + column] = sum;
}

static void gpu_softmax(Queue *queue, float *scores, size_t rows, size_t classes) {
    launch(queue, rows * WARP, softmax_rows, scores, classes, padded(classes, PACK));
}

static void gpu_cross_entropy_backward(Queue *queue, const float *probabilities, const uint32_t *labels, size_t rows,
                                       size_t classes, void *d_logits) {
    const size_t stride = padded(classes, PACK);
    launch(queue, rows * stride, logit_gradients, probabilities, labels, classes, stride, d_logits);
}

static void gpu_add_windows(Queue *queue, const float *probabilities, const Target *targets, size_t windows,
                            size_t strands, size_t classes, float *sums) {
    launch(queue, windows * classes, sum_windows, probabilities, targets, windows, strands, classes,
           padded(classes, PACK), sums);
}

#endif
