#include "lib/nn/layer.h"

#include <string.h>

#include "lib/math/cpu.h"
#include "lib/nn/rules.h"

void layer_forward(const Layer *layer, const float *in, size_t in_stride, size_t rows, float *out, void *scratch) {
    if (layer->int8) {
        int8_layer_apply(layer->int8, in, rows, out, scratch);
        return;
    }
    if (layer->has_bias)
        rows_fill(layer->bias, rows, layer->outputs, out);
    any_product(&(Product){rows, layer->outputs, layer->inputs, plain(in, in_stride),
                           plain(layer->weights, layer->outputs), out, layer->has_bias},
                layer->by_blas);
}

void layer_backward(const Layer *layer, const float *d_out, size_t rows, bool add, float *d_in) {
    any_product(&(Product){rows, layer->inputs, layer->outputs, plain(d_out, layer->outputs),
                           transposed(layer->weights, layer->outputs), d_in, add},
                layer->by_blas);
}

void layer_accumulate(const Layer *gradient, const float *in, size_t in_stride, const float *d_out, size_t rows) {
    any_product(&(Product){gradient->inputs, gradient->outputs, rows, transposed(in, in_stride),
                           plain(d_out, gradient->outputs), gradient->weights, true},
                gradient->by_blas);
    if (gradient->has_bias)
        rows_sum(d_out, rows, gradient->outputs, gradient->bias);
}

void rows_fill(const float *row, size_t rows, size_t width, float *out) {
    for (size_t r = 0; r < rows; r++)
        memcpy(out + r * width, row, width * sizeof *row);
}

KERNEL(rows_sum, (const float *in, size_t rows, size_t width, float *sum), (in, rows, width, sum)) {
    for (size_t r = 0; r < rows; r++, in += width)
#pragma omp simd
        for (size_t i = 0; i < width; i++)
            sum[i] += in[i];
}

KERNEL(relu_forward, (float *values, size_t count), (values, count)) {
    for (size_t i = 0; i < count; i++)
        values[i] = relu_of(values[i]);
}

KERNEL(relu_backward, (const float *outputs, float *gradient, size_t count), (outputs, gradient, count)) {
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        gradient[i] = relu_gradient(outputs[i], gradient[i]);
}
