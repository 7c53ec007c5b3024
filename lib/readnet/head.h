/* The network's second half: from features, through the ReLU layers, to each class's probability. */
#ifndef DIADEM_READNET_HEAD_H
#define DIADEM_READNET_HEAD_H

#include "lib/base/arena.h"
#include "lib/readnet/network.h"

enum { HEAD_MAX_LAYERS = LAYER_COUNT - LAYER_DENSE_1 };

/* The values of many reads, a row each. Threads may work on different rows. */
typedef struct {
    size_t first_layer, layers;
    size_t widths[HEAD_MAX_LAYERS + 1];
    float *values[HEAD_MAX_LAYERS + 1];    /* each layer's input, then the probabilities */
    float *gradients[HEAD_MAX_LAYERS + 1]; /* of each layer's input, then of the logits; in training only */
} Head;

void head_lay_out(Head *head, const NetworkShape *shape, size_t rows, bool training, Arena *arena);

/* The same head, from one of its rows on. */
Head head_from_row(const Head *head, size_t row);

/* From values[0] to values[layers]. A quantised network needs int8_scratch_bytes() for the widest input. */
void head_forward(const Head *head, const Network *network, size_t rows, void *scratch);

/* Sets all gradients, for a loss that is the sum of the rows' cross-entropies. */
void head_backward(const Head *head, const Network *network, const uint32_t *labels, size_t rows);

/* After head_backward: sets `count` rows of a layer's gradient, from row `first`. The bias is the last row. */
void head_gradient(const Head *head, size_t rows, size_t layer, size_t first, size_t count, float *gradient);

#endif
