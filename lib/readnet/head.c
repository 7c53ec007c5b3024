#include "lib/readnet/head.h"

#include <string.h>

#include "lib/math/vector.h"

void head_lay_out(Head *head, const NetworkShape *shape, size_t rows, bool training, Arena *arena) {
    const size_t first = shape->dense ? LAYER_DENSE_1 : LAYER_OUTPUT;
    *head = (Head){.first_layer = first, .layers = LAYER_COUNT - first};
    for (size_t i = 0; i <= head->layers; i++) {
        head->widths[i] = i == 0 ? shape_features(shape) : i < head->layers ? shape->dense : shape->classes;
        head->values[i] = arena_floats(arena, rows * head->widths[i]);
        head->gradients[i] = training ? arena_floats(arena, rows * head->widths[i]) : NULL;
    }
}

Head head_from_row(const Head *head, size_t row) {
    Head part = *head;
    for (size_t i = 0; i <= head->layers; i++) {
        part.values[i] += row * head->widths[i];
        part.gradients[i] += row * head->widths[i];
    }
    return part;
}

void head_forward(const Head *head, const Network *network, size_t rows, void *scratch) {
    for (size_t i = 0; i < head->layers; i++) {
        if (i > 0)
            relu_forward(head->values[i], rows * head->widths[i]);
        layer_forward(&network->layers[head->first_layer + i], head->values[i], head->widths[i], rows,
                      head->values[i + 1], scratch);
    }
    for (size_t row = 0; row < rows; row++)
        softmax(head->values[head->layers] + row * network->shape.classes, network->shape.classes);
}

/* Errors too small to matter are dropped: further back they would become denormal numbers, which are very slow. */
static void cross_entropy_backward(const float *probabilities, size_t classes, size_t label, float *d_logits) {
    const float negligible = 1e-7F;
    for (size_t i = 0; i < classes; i++)
        d_logits[i] = probabilities[i] > negligible ? probabilities[i] : 0;
    d_logits[label] = probabilities[label] - 1;
}

void head_backward(const Head *head, const Network *network, const uint32_t *labels, size_t rows) {
    const size_t classes = network->shape.classes;
    for (size_t row = 0; row < rows; row++)
        cross_entropy_backward(head->values[head->layers] + row * classes, classes, labels[row],
                               head->gradients[head->layers] + row * classes);
    for (size_t i = head->layers; i-- > 0;) {
        layer_backward(&network->layers[head->first_layer + i], head->gradients[i + 1], rows, false,
                       head->gradients[i]);
        if (i > 0)
            relu_backward(head->values[i], head->gradients[i], rows * head->widths[i]);
    }
}

void head_gradient(const Head *head, size_t rows, size_t layer, size_t first, size_t count, float *gradient) {
    const size_t i = layer - head->first_layer, outputs = head->widths[i + 1];
    const bool has_bias = first + count > head->widths[i];
    const Layer part = {count - has_bias, outputs, has_bias, gradient, .bias = gradient + (count - has_bias) * outputs};
    memset(gradient, 0, count * outputs * sizeof *gradient);
    layer_accumulate(&part, head->values[i] + first, head->widths[i], head->gradients[i + 1], rows);
}
