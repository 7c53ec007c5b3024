#include "lib/readnet/head.h"

void head_lay_out(Head *head, const Device *device, const NetworkShape *shape, size_t rows, bool training,
                  Arena *arena) {
    const Widths widths = shape_widths(shape);
    const size_t first = shape->dense ? LAYER_DENSE_1 : LAYER_OUTPUT;
    *head = (Head){.first_layer = first, .layers = LAYER_COUNT - first};
    for (size_t i = 0; i < head->layers; i++) {
        head->widths[i] = i == 0 ? widths.features : widths.dense;
        head->inputs[i] = arena_take(arena, rows * head->widths[i], device->value_bytes);
    }
    head->widths[head->layers] = widths.classes;
    head->probabilities = arena_floats(arena, rows * widths.classes);
    for (size_t i = 0; training && i <= head->layers; i++)
        head->gradients[i] = arena_take(arena, rows * head->widths[i], device->value_bytes);
}

Head head_from_row(const Head *head, const Device *device, size_t row) {
    Head part = *head;
    for (size_t i = 0; i < head->layers; i++)
        part.inputs[i] = values_at(device, head->inputs[i], row * head->widths[i]);
    part.probabilities += row * head->widths[head->layers];
    for (size_t i = 0; i <= head->layers; i++)
        part.gradients[i] = values_at(device, head->gradients[i], row * head->widths[i]);
    return part;
}

void head_forward(const Head *head, Queue *queue, const Network *network, size_t rows) {
    const Device *device = queue->device;
    const Layer *layers = network->layers + head->first_layer;
    const size_t last = head->layers - 1;
    for (size_t i = 0; i < last; i++)
        device->layer_forward(queue, &layers[i], head->inputs[i], rows, THEN_RELU, head->inputs[i + 1]);
    device->layer_forward(queue, &layers[last], head->inputs[last], rows, THEN_SCORES, head->probabilities);
    device->softmax(queue, head->probabilities, rows, network->shape.classes);
}

void head_backward(const Head *head, Queue *queue, const Network *network, const uint32_t *labels, size_t rows) {
    const Device *device = queue->device;
    device->cross_entropy_backward(queue, head->probabilities, labels, rows, network->shape.classes,
                                   head->gradients[head->layers]);
    for (size_t i = head->layers; i-- > 0;) {
        device->layer_backward(queue, &network->layers[head->first_layer + i], head->gradients[i + 1], rows, false,
                               head->gradients[i]);
        if (i > 0)
            device->activation_backward(queue, THEN_RELU, head->inputs[i], rows * head->widths[i], head->gradients[i]);
    }
}

void head_gradient(const Head *head, Queue *queue, size_t rows, size_t layer, size_t first, size_t count,
                   float *gradient) {
    const Device *device = queue->device;
    const size_t i = layer - head->first_layer, outputs = head->widths[i + 1];
    const bool has_bias = first + count > head->widths[i];
    const Layer part = {count - has_bias, outputs, has_bias, gradient, .bias = gradient + (count - has_bias) * outputs};
    device->clear(queue, gradient, count * outputs * sizeof *gradient);
    device->layer_accumulate(queue, &part, values_at(device, head->inputs[i], first), head->widths[i],
                             head->gradients[i + 1], rows);
}
