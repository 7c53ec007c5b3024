/* The DeepMicrobes network: its sizes and its weights. docs/network.md gives the arithmetic. */
#ifndef DIADEM_READNET_NETWORK_H
#define DIADEM_READNET_NETWORK_H

#include "lib/readnet/device.h"
#include "lib/readnet/tokens.h"

enum {
    LSTM_GATES = 3,
    NETWORK_MAX_WIDTH = 2048, /* embedding, LSTM and attention */
    NETWORK_MAX_HEADS = 128,
    NETWORK_MAX_DENSE = 32768,
    NETWORK_MAX_CLASSES = 1000000,
    NETWORK_MAX_WINDOW = 5000,
};

typedef struct {
    Vocabulary vocabulary;
    size_t embedding;
    size_t lstm;      /* cells in each direction. 0 is Embed + Pool: mean and max in place of LSTM and attention */
    size_t attention; /* the attention's hidden size */
    size_t heads;     /* the attention's rows */
    size_t dense;     /* the size of both ReLU layers; 0 leaves them out */
    size_t classes;
    size_t window;        /* the longest read of training, in bases; much longer ones are cut to about this */
    size_t padded_length; /* imported models only: attention behaves as if shorter reads were padded to this */
    size_t multiple;      /* on a device, Device.multiple; otherwise 0 */
} NetworkShape;

/* The lengths of the rows that the layers read and write, with any padding. */
typedef struct {
    size_t embedding, lstm, attention, scores, dense, classes;
    size_t features; /* of the vector that stands for a read */
} Widths;

/* The first three kinds come in pairs: forward, backward. */
enum {
    LAYER_INITIAL = 0, /* not a product: the first cell state, then the first output state */
    LAYER_INPUT = 2,
    LAYER_RECURRENT = 4,
    LAYER_ATTENTION = 6,
    LAYER_SCORES,
    LAYER_DENSE_1, /* the head starts here */
    LAYER_DENSE_2,
    LAYER_OUTPUT,
    LAYER_COUNT
};

typedef struct {
    NetworkShape shape;
    Embedding embedding;
    Layer layers[LAYER_COUNT]; /* those that the shape lacks are empty */
    /* A network that can be trained owns its weights; a loaded one points into its model file. */
    float *table;      /* the embedding */
    float *parameters; /* the layers, end to end */
} Network;

/* Returns what is wrong with the shape, or NULL. The other functions need a sound one. */
const char *shape_fault(const NetworkShape *shape);

Widths shape_widths(const NetworkShape *shape);

/* The weights and biases in the layers before `end`, which may be LAYER_COUNT. */
size_t shape_parameters(const NetworkShape *shape, size_t end);

/* The values of the embedding. */
size_t shape_table_values(const NetworkShape *shape);

/* Sizes the layers. Unless parameters is NULL, points those before `end` into it. */
void layers_bind(const NetworkShape *shape, float *parameters, size_t end, Layer *layers);

/* A network with random weights. */
Network *network_create(const NetworkShape *shape, uint64_t seed);

/* Gives a created network another shape with the same embedding, which it keeps; the layers start afresh. */
void network_reshape(Network *network, const NetworkShape *shape, uint64_t seed);

/* Makes the CPU run the costly products in 8-bit integers. Call it once, after any training. */
void network_quantize(Network *network, Pool *pool);

void network_free(Network *network);

#endif
