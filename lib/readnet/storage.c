#include "lib/readnet/storage.h"

#include <math.h>

#include "lib/base/memory.h"
#include "lib/math/cpu.h"

#define EMBEDDING "network.embedding"
#define EMBEDDING_BYTES "network.embedding_bytes"
#define EMBEDDING_SCALES "network.embedding_scales"

static const struct {
    const char *key;
    size_t offset;
} SIZES[] = {
    {"network.k", offsetof(NetworkShape, vocabulary.span)},
    {"network.hashed_rows", offsetof(NetworkShape, vocabulary.hashed_rows)},
    {"network.codon_gaps", offsetof(NetworkShape, vocabulary.codon_gaps)},
    {"network.embedding_size", offsetof(NetworkShape, embedding)},
    {"network.lstm_size", offsetof(NetworkShape, lstm)},
    {"network.attention_size", offsetof(NetworkShape, attention)},
    {"network.attention_rows", offsetof(NetworkShape, heads)},
    {"network.dense_size", offsetof(NetworkShape, dense)},
    {"network.classes", offsetof(NetworkShape, classes)},
    {"network.window", offsetof(NetworkShape, window)},
    {"network.padded_length", offsetof(NetworkShape, padded_length)},
};

static const struct {
    const char *weights, *bias;
} TENSORS[LAYER_COUNT] = {
    [LAYER_INITIAL] = {"network.forward.initial_states", NULL},
    [LAYER_INITIAL + 1] = {"network.backward.initial_states", NULL},
    [LAYER_INPUT] = {"network.forward.input_weights", "network.forward.bias"},
    [LAYER_INPUT + 1] = {"network.backward.input_weights", "network.backward.bias"},
    [LAYER_RECURRENT] = {"network.forward.recurrent_weights", NULL},
    [LAYER_RECURRENT + 1] = {"network.backward.recurrent_weights", NULL},
    [LAYER_ATTENTION] = {"network.attention.hidden_weights", NULL},
    [LAYER_SCORES] = {"network.attention.score_weights", NULL},
    [LAYER_DENSE_1] = {"network.dense_1.weights", "network.dense_1.bias"},
    [LAYER_DENSE_2] = {"network.dense_2.weights", "network.dense_2.bias"},
    [LAYER_OUTPUT] = {"network.output.weights", "network.output.bias"},
};

static size_t *size_in(NetworkShape *shape, size_t i) {
    return (size_t *)((char *)shape + SIZES[i].offset);
}

/* One scale for each column, not each row, so that a token costs one cache miss. A few very common words have huge
 * values; they are clipped rather than left to coarsen all the others. */
VECTORISED(round_embedding,
           (const float *table, size_t rows, size_t width, int8_t *restrict bytes, float *restrict scales),
           (table, rows, width, bytes, scales)) {
    const double most_deviations = 12, smallest = 1e-30;
    double squares[NETWORK_MAX_WIDTH] = {0};
    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0; i < width; i++) {
            float size = fabsf(table[row * width + i]);
            squares[i] += size * size;
            scales[i] = size > scales[i] ? size : scales[i];
        }
    for (size_t i = 0; i < width; i++)
        scales[i] =
            (float)fmax(smallest, fmin(scales[i], most_deviations * sqrt(squares[i] / (double)rows)) / INT8_MAX);
    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0; i < width; i++) {
            float steps = table[row * width + i] / scales[i];
            steps = steps < INT8_MAX ? steps : INT8_MAX;
            bytes[row * width + i] = (int8_t)rintf(steps > -INT8_MAX ? steps : -INT8_MAX);
        }
}

static void save_embedding(const Embedding *embedding, size_t rows, bool small, ModelWriter *writer) {
    const size_t width = embedding->width;
    if (small) {
        int8_t *bytes = allocate_large(rows, width);
        float *scales = allocate(width, sizeof *scales);
        round_embedding(embedding->floats, rows, width, bytes, scales);
        model_writer_give(writer, EMBEDDING_BYTES, TENSOR_I8, SHAPE(rows, width), bytes);
        model_writer_give(writer, EMBEDDING_SCALES, TENSOR_F32, SHAPE(width), scales);
    } else {
        model_writer_add(writer, EMBEDDING, TENSOR_F32, SHAPE(rows, width), embedding->floats);
    }
}

void network_save(const Network *network, bool small_embedding, ModelWriter *writer) {
    NetworkShape shape = network->shape;
    for (size_t i = 0; i < COUNT_OF(SIZES); i++)
        model_writer_set(writer, SIZES[i].key, "%zu", *size_in(&shape, i));
    save_embedding(&network->embedding, vocabulary_rows(&shape.vocabulary), small_embedding, writer);
    for (size_t i = 0; i < LAYER_COUNT; i++) {
        const Layer *layer = &network->layers[i];
        if (layer->outputs)
            model_writer_add(writer, TENSORS[i].weights, TENSOR_F32, SHAPE(layer->inputs, layer->outputs),
                             layer->weights);
        if (layer->has_bias)
            model_writer_add(writer, TENSORS[i].bias, TENSOR_F32, SHAPE(layer->outputs), layer->bias);
    }
}

static int load_shape(const ModelFile *model, NetworkShape *shape, Error *error) {
    if (!model_text(model, SIZES[0].key))
        return error_set(error, "%s: the model has no network", model_path(model));
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        long size = 0;
        if (model_integer(model, SIZES[i].key, 0, TOKEN_MAX_ROWS, &size, error) < 0)
            return -1;
        *size_in(shape, i) = (size_t)size;
    }
    const char *fault = shape_fault(shape);
    return fault ? model_damaged(model, error, "%s", fault) : 0;
}

/* A short run would spend longer on the checksum of a huge table than on its reads. */
static const void *load_table(const ModelFile *model, const char *name, TensorType type, const NetworkShape *shape,
                              Error *error) {
    const size_t rows = vocabulary_rows(&shape->vocabulary), most_verified_bytes = 1 << 29;
    const bool huge = rows * shape->embedding * tensor_type_bytes(type) > most_verified_bytes;
    return (huge ? model_tensor_unverified : model_tensor)(model, name, type, SHAPE(rows, shape->embedding), error);
}

static int load_embedding(const ModelFile *model, Network *network, Error *error) {
    const size_t width = network->shape.embedding;
    Embedding *embedding = &network->embedding;
    embedding->width = width;
    if (!model_has_tensor(model, EMBEDDING_BYTES)) {
        embedding->floats = load_table(model, EMBEDDING, TENSOR_F32, &network->shape, error);
        return embedding->floats ? 0 : -1;
    }
    embedding->bytes = load_table(model, EMBEDDING_BYTES, TENSOR_I8, &network->shape, error);
    if (embedding->bytes)
        embedding->scales = model_tensor(model, EMBEDDING_SCALES, TENSOR_F32, SHAPE(width), error);
    return embedding->scales ? 0 : -1;
}

/* The casts are safe because only networks that own their weights are trained. */
static int load_layers(const ModelFile *model, Network *network, Error *error) {
    layers_bind(&network->shape, NULL, 0, network->layers);
    for (size_t i = 0; i < LAYER_COUNT; i++) {
        Layer *layer = &network->layers[i];
        if (layer->outputs && !(layer->weights = (float *)model_tensor(model, TENSORS[i].weights, TENSOR_F32,
                                                                       SHAPE(layer->inputs, layer->outputs), error)))
            return -1;
        if (layer->has_bias &&
            !(layer->bias = (float *)model_tensor(model, TENSORS[i].bias, TENSOR_F32, SHAPE(layer->outputs), error)))
            return -1;
    }
    return 0;
}

Network *network_load(const ModelFile *model, Error *error) {
    Network *network = allocate(1, sizeof *network);
    if (load_shape(model, &network->shape, error) < 0 || load_embedding(model, network, error) < 0 ||
        load_layers(model, network, error) < 0) {
        network_free(network);
        return NULL;
    }
    return network;
}
