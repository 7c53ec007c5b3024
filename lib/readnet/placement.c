#include "lib/readnet/placement.h"

#include <stdlib.h>
#include <string.h>

void moments_lay_out(Moments *moments, const NetworkShape *shape, Arena *arena) {
    moments->means = arena_floats(arena, shape_parameters(shape, LAYER_COUNT));
    moments->variances = arena_floats(arena, shape_parameters(shape, LAYER_COUNT));
    moments->row_variances = arena_floats(arena, vocabulary_rows(&shape->vocabulary));
}

static size_t row_variance_bytes(const NetworkShape *shape) {
    return vocabulary_rows(&shape->vocabulary) * sizeof(float);
}

void placement_lay_out(Placement *placement, const Device *device, const Network *network, bool training,
                       Arena *arena) {
    *placement = (Placement){.network.shape = network->shape};
    Network *placed = &placement->network;
    NetworkShape *shape = &placed->shape;
    if (!device->own_memory)
        return;
    shape->multiple = device->multiple;
    placed->embedding.width = shape->embedding;
    if (network->embedding.bytes) {
        placed->embedding.bytes = arena_take(arena, shape_table_values(shape), 1);
        placed->embedding.scales = arena_floats(arena, shape->embedding);
    } else {
        placed->embedding.floats = placed->table = arena_floats(arena, shape_table_values(shape));
    }
    placed->parameters = arena_floats(arena, shape_parameters(shape, LAYER_COUNT));
    placement->rounded = arena_take(arena, shape_parameters(shape, LAYER_COUNT), device->value_bytes);
    layers_bind(shape, placed->parameters, LAYER_COUNT, placed->layers);
    for (Layer *layer = placed->layers; arena->block && layer < placed->layers + LAYER_COUNT; layer++)
        layer->rounded = values_at(device, placement->rounded, (size_t)(layer->weights - placed->parameters));
    if (training)
        moments_lay_out(&placement->moments, shape, arena);
}

/* A layer's inputs and outputs come in equal groups, such as gates or directions, each with its own padding. */
static size_t input_groups(const NetworkShape *shape, size_t layer) {
    if (layer == (shape->dense ? LAYER_DENSE_1 : LAYER_OUTPUT))
        return shape->lstm ? 2 * shape->heads : 2;
    return layer == LAYER_ATTENTION ? 2 : 1;
}

static void copy_row(const float *from, size_t from_width, float *to, size_t to_width, size_t groups) {
    for (size_t group = 0; group < groups; group++)
        memcpy(to + group * (to_width / groups), from + group * (from_width / groups),
               min_size(from_width, to_width) / groups * sizeof *to);
}

/* Copies what a layer and its padded form have in common, in either direction. */
static void copy_layer(const NetworkShape *shape, size_t layer, const Layer *from, const Layer *to) {
    const size_t groups = input_groups(shape, layer), rows = min_size(from->inputs, to->inputs) / groups;
    const size_t gates = layer >= LAYER_INPUT && layer < LAYER_ATTENTION ? LSTM_GATES : 1;
    for (size_t group = 0; group < groups; group++)
        for (size_t row = 0; row < rows; row++)
            copy_row(from->weights + (group * (from->inputs / groups) + row) * from->outputs, from->outputs,
                     to->weights + (group * (to->inputs / groups) + row) * to->outputs, to->outputs, gates);
    if (from->has_bias)
        copy_row(from->bias, from->outputs, to->bias, to->outputs, gates);
}

/* Returns zeroed memory of the host's for padded layers, which it binds. */
static float *padded_layers(const NetworkShape *shape, Layer *layers) {
    float *values = allocate_large(shape_parameters(shape, LAYER_COUNT), sizeof *values);
    layers_bind(shape, values, LAYER_COUNT, layers);
    return values;
}

static void send_layers(const NetworkShape *shape, Queue *queue, const Layer *layers, float *placed) {
    Layer wide[LAYER_COUNT];
    float *values = padded_layers(shape, wide);
    for (size_t i = 0; i < LAYER_COUNT; i++)
        copy_layer(shape, i, &layers[i], &wide[i]);
    queue->device->send(queue, values, shape_parameters(shape, LAYER_COUNT) * sizeof *values, placed);
    free(values);
}

static void send_moments(const Placement *placement, Queue *queue, const NetworkShape *shape, const Moments *moments) {
    Layer layers[LAYER_COUNT];
    layers_bind(shape, moments->means, LAYER_COUNT, layers);
    send_layers(&placement->network.shape, queue, layers, placement->moments.means);
    layers_bind(shape, moments->variances, LAYER_COUNT, layers);
    send_layers(&placement->network.shape, queue, layers, placement->moments.variances);
    queue->device->send(queue, moments->row_variances, row_variance_bytes(shape), placement->moments.row_variances);
}

void placement_send(Placement *placement, Queue *queue, const Network *network, const Moments *moments) {
    const Device *device = queue->device;
    const Network *placed = &placement->network;
    const Embedding *embedding = &network->embedding;
    if (!device->own_memory) {
        *placement = (Placement){.network = *network, .moments = moments ? *moments : (Moments){0}};
        return;
    }
    if (embedding->bytes) {
        device->send(queue, embedding->bytes, shape_table_values(&network->shape), (void *)placed->embedding.bytes);
        device->send(queue, embedding->scales, embedding->width * sizeof(float), (void *)placed->embedding.scales);
    } else {
        device->send(queue, embedding->floats, shape_table_values(&network->shape) * sizeof(float), placed->table);
    }
    send_layers(&placed->shape, queue, network->layers, placed->parameters);
    if (moments)
        send_moments(placement, queue, &network->shape, moments);
    placement_round(placement, queue);
    device->fetch(queue, placed->parameters, sizeof(float), &(float){0}); /* waits, so other queues can use them */
}

void placement_round(const Placement *placement, Queue *queue) {
    const Network *placed = &placement->network;
    if (placement->rounded)
        queue->device->round(queue, placed->parameters, shape_parameters(&placed->shape, LAYER_COUNT),
                             placement->rounded);
}

static void fetch_layers(const Placement *placement, Queue *queue, const float *placed, float *host) {
    NetworkShape shape = placement->network.shape;
    Layer wide[LAYER_COUNT], narrow[LAYER_COUNT];
    float *values = padded_layers(&shape, wide);
    queue->device->fetch(queue, placed, shape_parameters(&shape, LAYER_COUNT) * sizeof *values, values);
    shape.multiple = 0;
    layers_bind(&shape, host, LAYER_COUNT, narrow);
    for (size_t i = 0; i < LAYER_COUNT; i++)
        copy_layer(&shape, i, &wide[i], &narrow[i]);
    free(values);
}

void placement_fetch(const Placement *placement, Queue *queue, const Network *network, const Moments *moments) {
    const Device *device = queue->device;
    if (!device->own_memory)
        return;
    device->fetch(queue, placement->network.table, shape_table_values(&network->shape) * sizeof(float), network->table);
    fetch_layers(placement, queue, placement->network.parameters, network->parameters);
    fetch_layers(placement, queue, placement->moments.means, moments->means);
    fetch_layers(placement, queue, placement->moments.variances, moments->variances);
    device->fetch(queue, placement->moments.row_variances, row_variance_bytes(&network->shape), moments->row_variances);
}
