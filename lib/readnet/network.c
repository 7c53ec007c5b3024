#include "lib/readnet/network.h"

#include <stdlib.h>

#include "lib/base/memory.h"
#include "lib/base/random.h"

enum { EMBEDDING_STREAM = LAYER_COUNT };

/* Small enough that a k-mer that training never meets says nothing. */
#define EMBEDDING_SPREAD 0.01F

static bool within(size_t size, size_t least, size_t most) {
    return size >= least && size <= most;
}

const char *shape_fault(const NetworkShape *shape) {
    const char *fault = vocabulary_fault(&shape->vocabulary);
    if (fault)
        return fault;
    const size_t least = shape->lstm > 0;
    if (!within(shape->embedding, 1, NETWORK_MAX_WIDTH) || shape->lstm > NETWORK_MAX_WIDTH ||
        !within(shape->attention, least, NETWORK_MAX_WIDTH) || !within(shape->heads, least, NETWORK_MAX_HEADS) ||
        shape->dense > NETWORK_MAX_DENSE)
        return "a layer's size is out of range";
    if (!within(shape->classes, 1, NETWORK_MAX_CLASSES))
        return "the number of labels is out of range";
    if (!within(shape->window, shape->vocabulary.span, NETWORK_MAX_WINDOW) || shape->padded_length > NETWORK_MAX_WINDOW)
        return "the read length must be from k to 5000";
    return NULL;
}

Widths shape_widths(const NetworkShape *shape) {
    const size_t multiple = shape->multiple;
    Widths widths = {.embedding = padded(shape->embedding, multiple),
                     .lstm = padded(shape->lstm, multiple),
                     .attention = padded(shape->attention, multiple),
                     .scores = padded(shape->heads, multiple),
                     .dense = padded(shape->dense, multiple),
                     .classes = padded(shape->classes, multiple)};
    widths.features = shape->lstm ? shape->heads * 2 * widths.lstm : 2 * widths.embedding;
    return widths;
}

static Layer sized(size_t inputs, size_t outputs, bool has_bias) {
    return (Layer){.inputs = inputs, .outputs = outputs, .has_bias = has_bias};
}

void layers_bind(const NetworkShape *shape, float *parameters, size_t end, Layer *layers) {
    const Widths widths = shape_widths(shape);
    for (size_t i = 0; i < LAYER_COUNT; i++)
        layers[i] = (Layer){0};
    if (widths.lstm) {
        for (size_t direction = 0; direction < 2; direction++) {
            layers[LAYER_INITIAL + direction] = sized(2, widths.lstm, false);
            layers[LAYER_INPUT + direction] = sized(widths.embedding, LSTM_GATES * widths.lstm, true);
            layers[LAYER_RECURRENT + direction] = sized(widths.lstm, LSTM_GATES * widths.lstm, false);
        }
        layers[LAYER_ATTENTION] = sized(2 * widths.lstm, widths.attention, false);
        layers[LAYER_SCORES] = sized(widths.attention, widths.scores, false);
    }
    if (widths.dense) {
        layers[LAYER_DENSE_1] = sized(widths.features, widths.dense, true);
        layers[LAYER_DENSE_2] = sized(widths.dense, widths.dense, true);
    }
    layers[LAYER_OUTPUT] = sized(widths.dense ? widths.dense : widths.features, widths.classes, true);
    for (Layer *layer = layers; parameters && layer < layers + end; parameters += layer_parameters(layer++)) {
        layer->weights = parameters;
        layer->bias = layer->has_bias ? parameters + layer->inputs * layer->outputs : NULL;
    }
}

size_t shape_table_values(const NetworkShape *shape) {
    return vocabulary_rows(&shape->vocabulary) * shape->embedding;
}

size_t shape_parameters(const NetworkShape *shape, size_t end) {
    Layer layers[LAYER_COUNT];
    layers_bind(shape, NULL, 0, layers);
    size_t count = 0;
    for (size_t i = 0; i < end; i++)
        count += layer_parameters(&layers[i]);
    return count;
}

static void fill_uniform(float *values, size_t count, float spread, Random random) {
    for (size_t i = 0; i < count; i++)
        values[i] = spread * (2 * random_unit(&random) - 1);
}

/* Glorot's uniform weights, as in the original; its forget bias of 1 is the starting value of ours. */
void network_reshape(Network *network, const NetworkShape *shape, uint64_t seed) {
    free(network->parameters);
    network->shape = *shape;
    network->parameters = allocate_large(shape_parameters(shape, LAYER_COUNT), sizeof(float));
    layers_bind(shape, network->parameters, LAYER_COUNT, network->layers);
    for (size_t i = 0; i < LAYER_COUNT; i++) {
        const Layer *layer = &network->layers[i];
        fill_uniform(layer->weights, layer->inputs * layer->outputs,
                     sqrtf(6 / (float)max_size(layer->inputs + layer->outputs, 1)), random_stream(seed, i));
    }
    for (size_t direction = 0; direction < 2; direction++)
        for (size_t i = 0; i < shape->lstm; i++)
            network->layers[LAYER_INPUT + direction].bias[shape->lstm + i] = 1;
}

Network *network_create(const NetworkShape *shape, uint64_t seed) {
    const size_t rows = vocabulary_rows(&shape->vocabulary), width = shape->embedding;
    Network *network = allocate(1, sizeof *network);
    network->table = allocate_large(rows * width, sizeof(float));
    network->embedding = (Embedding){.width = width, .floats = network->table};
    fill_uniform(network->table + width, (rows - 1) * width, EMBEDDING_SPREAD, random_stream(seed, EMBEDDING_STREAM));
    network_reshape(network, shape, seed);
    return network;
}

/* The scores and the head's small layers stay in float, for accuracy. Embed + Pool waits mostly for memory, so it gains
 * only on large ones. */
void network_quantize(Network *network, Pool *pool) {
    const size_t smallest_in_head = network->shape.lstm ? LARGE_PRODUCT / 4 : LARGE_PRODUCT;
    for (size_t i = LAYER_INPUT; i < LAYER_COUNT; i++) {
        Layer *layer = &network->layers[i];
        const size_t weights = layer->inputs * layer->outputs;
        if (weights >= (i <= LAYER_ATTENTION ? 1 : smallest_in_head))
            layer->int8 = int8_layer_create(layer->weights, layer->bias, layer->inputs, layer->outputs, pool);
    }
}

void network_free(Network *network) {
    if (!network)
        return;
    for (size_t i = 0; i < LAYER_COUNT; i++)
        int8_layer_free(network->layers[i].int8);
    free(network->table);
    free(network->parameters);
    free(network);
}
