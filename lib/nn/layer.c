#include "lib/nn/layer.h"

void layer_forward(const Layer *layer, const float *in, size_t rows, float *out, void *scratch) {
    if (layer->int8) {
        int8_layer_apply(layer->int8, in, rows, out, scratch);
        return;
    }
    if (layer->has_bias)
        rows_fill(layer->bias, rows, layer->outputs, out);
    any_product(&(Product){rows, layer->outputs, layer->inputs, plain(in, layer->inputs),
                           plain(layer->weights, layer->outputs), out, layer->has_bias});
}

void layer_backward(const Layer *layer, const float *d_out, size_t rows, bool add, float *d_in) {
    any_product(&(Product){rows, layer->inputs, layer->outputs, plain(d_out, layer->outputs),
                           transposed(layer->weights, layer->outputs), d_in, add});
}

void layer_accumulate(const Layer *gradient, const float *in, size_t in_stride, const float *d_out, size_t rows) {
    any_product(&(Product){gradient->inputs, gradient->outputs, rows, transposed(in, in_stride),
                           plain(d_out, gradient->outputs), gradient->weights, true});
    if (gradient->has_bias)
        rows_sum(d_out, rows, gradient->outputs, gradient->bias);
}
