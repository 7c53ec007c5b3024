/* A dense layer, out = in . weights + bias, forward and backward, for the contig networks and the read network alike.
 * A gradient is kept in a Layer of the same size. */
#ifndef DIADEM_NN_LAYER_H
#define DIADEM_NN_LAYER_H

#include "lib/nn/int8.h"
#include "lib/nn/product.h"

typedef struct {
    size_t inputs, outputs;
    bool has_bias;
    float *weights; /* inputs x outputs */
    float *bias;
    Int8Layer *int8;     /* if set, it makes the forward products */
    const void *rounded; /* on a GPU: the weights, then the bias, as the numbers that it multiplies */
    bool by_blas;        /* all its float products, whatever their size */
} Layer;

static inline size_t layer_parameters(const Layer *layer) {
    return (layer->inputs + layer->has_bias) * layer->outputs;
}

/* Sets out (rows x outputs). The rows of `in` are in_stride apart. An int8 layer needs them contiguous, and scratch of
 * int8_scratch_bytes(). */
void layer_forward(const Layer *layer, const float *in, size_t in_stride, size_t rows, float *out, void *scratch);

/* Sets d_in (rows x inputs), or adds to it. */
void layer_backward(const Layer *layer, const float *d_out, size_t rows, bool add, float *d_in);

/* Adds to the gradient of the weights and of the bias. */
void layer_accumulate(const Layer *gradient, const float *in, size_t in_stride, const float *d_out, size_t rows);

void relu_forward(float *values, size_t count);
void relu_backward(const float *outputs, float *gradient, size_t count);

/* Sets every row of out (rows x width) to row. */
void rows_fill(const float *row, size_t rows, size_t width, float *out);

/* Adds every row of in (rows x width) to sum. */
void rows_sum(const float *in, size_t rows, size_t width, float *sum);

#endif
