/* Dense layers, forward and backward. */
#ifndef DIADEM_READNET_CUDA_LAYERS_CUH
#define DIADEM_READNET_CUDA_LAYERS_CUH

#include "lib/readnet/cuda/products.cuh"

static __global__ void activate(size_t packs, Activation kind, Value *values) {
    const size_t i = thread_number();
    if (i >= packs)
        return;
    Pack pack = load(values + i * PACK);
    for (float &value : pack.at)
        value = kind == THEN_RELU ? relu_of(value) : tanh_of(value);
    store(values + i * PACK, pack);
}

static __global__ void activate_backward(size_t packs, Activation kind, const Value *out, Value *gradient) {
    const size_t i = thread_number();
    if (i >= packs)
        return;
    const Pack y = load(out + i * PACK);
    Pack d = load(gradient + i * PACK);
    for (int j = 0; j < PACK; j++)
        d.at[j] = kind == THEN_RELU ? relu_gradient(y.at[j], d.at[j]) : tanh_gradient(y.at[j], d.at[j]);
    store(gradient + i * PACK, d);
}

/* Sets or adds to sums (slabs x width): the sum of every slab-th row, from each of the first. */
template <typename Stored>
static __global__ void sum_slabs(size_t packs, const Stored *in, size_t rows, size_t width, bool add, float *sums) {
    const size_t i = thread_number();
    if (i >= packs)
        return;
    Pack sum = add ? load(sums + i * PACK) : Pack{};
#pragma unroll 4
    for (size_t at = i * PACK; at < rows * width; at += packs * PACK) {
        const Pack row = load(in + at);
        for (int j = 0; j < PACK; j++)
            sum.at[j] += row.at[j];
    }
    store(sums + i * PACK, sum);
}

/* Adds every row of in (rows x width) to sum. Atomic additions would be simpler, but differ from run to run. */
template <typename Stored> static void sum_rows(Queue *queue, const Stored *in, size_t rows, size_t width, float *sum) {
    const size_t fitting = WORKSPACE_BYTES / sizeof(float) / width;
    const size_t slabs = min_size((size_t)sqrt((double)rows), fitting);
    float *sums = (float *)gpu(queue)->workspace;
    launch(queue, slabs * width / PACK, sum_slabs<Stored>, in, rows, width, false, sums);
    launch(queue, width / PACK, sum_slabs<float>, sums, slabs, width, true, sum);
}

static __global__ void round_floats(size_t packs, const float *floats, Value *values) {
    const size_t i = thread_number();
    if (i < packs)
        store(values + i * PACK, load(floats + i * PACK));
}

static void gpu_layer_forward(Queue *queue, const Layer *layer, const void *in, size_t rows, Activation then,
                              void *out) {
    const unsigned options = (then == THEN_SCORES ? TO_FLOATS : 0) | (layer->has_bias ? WITH_BIAS : 0);
    const void *bias = (const Value *)layer->rounded + layer->inputs * layer->outputs;
    multiply(queue, {rows, layer->outputs, layer->inputs, layer->inputs, options, in, layer->rounded, out,
                     then == THEN_SCORES ? layer->bias : bias});
    if (then == THEN_RELU || then == THEN_TANH)
        launch(queue, rows * layer->outputs / PACK, activate, then, out);
}

static void gpu_layer_backward(Queue *queue, const Layer *layer, const void *d_out, size_t rows, bool add, void *d_in) {
    const unsigned options = B_TRANSPOSED | (add ? ADD : 0);
    multiply(queue, {rows, layer->inputs, layer->outputs, layer->outputs, options, d_out, layer->rounded, d_in});
}

static void gpu_layer_accumulate(Queue *queue, const Layer *gradient, const void *in, size_t in_stride,
                                 const void *d_out, size_t rows) {
    multiply(queue, {gradient->inputs, gradient->outputs, rows, in_stride, A_TRANSPOSED | ADD | TO_FLOATS, in, d_out,
                     gradient->weights});
    if (gradient->has_bias)
        sum_rows(queue, (const Value *)d_out, rows, gradient->outputs, gradient->bias);
}

static void gpu_activation_backward(Queue *queue, Activation kind, const void *out, size_t count, void *gradient) {
    launch(queue, count / PACK, activate_backward, kind, out, gradient);
}

static void gpu_round(Queue *queue, const float *floats, size_t count, void *values) {
    launch(queue, count / PACK, round_floats, floats, values);
}

#endif
