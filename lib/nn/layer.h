/* A linear layer, out = in . weights + bias, and its gradients. A gradient is kept in a Layer of the same size. */
#ifndef DIADEM_LSTMATTN_LAYER_H
#define DIADEM_LSTMATTN_LAYER_H

#include "lib/nn/int8.h"
#include "lib/readnet/kernels.h"

typedef struct {
    size_t inputs, outputs;
    bool has_bias;
    float *weights; /* inputs x outputs */
    float *bias;
    Int8Layer *int8; /* if set, it makes the forward products */
} Layer;

static inline size_t layer_parameters(const Layer *layer) {
    return (layer->inputs + layer->has_bias) * layer->outputs;
}

static inline Operand plain(const float *values, size_t stride) {
    return (Operand){values, stride, false};
}

static inline Operand transposed(const float *values, size_t stride) {
    return (Operand){values, stride, true};
}

/* Sets out (rows x outputs). An int8 layer needs scratch of int8_scratch_bytes(). */
void layer_forward(const Layer *layer, const float *in, size_t rows, float *out, void *scratch);

/* Sets d_in (rows x inputs), or adds to it. */
void layer_backward(const Layer *layer, const float *d_out, size_t rows, bool add, float *d_in);

/* Adds to the gradient of the weights and of the bias. The rows of `in` are in_stride apart. */
void layer_accumulate(const Layer *gradient, const float *in, size_t in_stride, const float *d_out, size_t rows);

#endif
