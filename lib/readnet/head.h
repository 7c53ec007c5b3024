/* The network's second half: from features, through the ReLU layers, to each class's probability. */
#ifndef DIADEM_READNET_HEAD_H
#define DIADEM_READNET_HEAD_H

#include "lib/readnet/network.h"

enum { HEAD_MAX_LAYERS = LAYER_COUNT - LAYER_DENSE_1 };

/* The values of many reads, a row each. Queues may work on different rows. */
typedef struct {
    size_t first_layer, layers;
    size_t widths[HEAD_MAX_LAYERS + 1];
    void *inputs[HEAD_MAX_LAYERS];
    float *probabilities;
    void *gradients[HEAD_MAX_LAYERS + 1]; /* of each layer's input, then of the logits; in training only */
} Head;

/* The shape is the device's: see placement.h. */
void head_lay_out(Head *head, const Device *device, const NetworkShape *shape, size_t rows, bool training,
                  Arena *arena);

/* The same head in training, from one of its rows on. */
Head head_from_row(const Head *head, const Device *device, size_t row);

/* From inputs[0] to the probabilities. */
void head_forward(const Head *head, Queue *queue, const Network *network, size_t rows);

/* Sets all gradients, for a loss that is the sum of the rows' cross-entropies. */
void head_backward(const Head *head, Queue *queue, const Network *network, const uint32_t *labels, size_t rows);

/* After head_backward: sets `count` rows of a layer's gradient, from row `first`. The bias is the last row. */
void head_gradient(const Head *head, Queue *queue, size_t rows, size_t layer, size_t first, size_t count,
                   float *gradient);

#endif
