/* The three layers as they are trained: a forward and a backward pass over a batch. The work comes in shards of a
 * layer's inputs, or of rows, that threads can take; sums over them have a fixed order. */
#ifndef DIADEM_CONTIGS_TRAIN_BACKPROP_H
#define DIADEM_CONTIGS_TRAIN_BACKPROP_H

#include "lib/base/random.h"
#include "lib/contigs/features.h"
#include "lib/nn/layer.h"

enum { INPUT_SHARDS = 8 };

/* A layer's bias is the weight of a constant input of 1, which is the last of its `inputs`. */
typedef struct {
    Layer layers[3];
    float *values; /* of all layers, end to end; the caller frees them */
    size_t count;
} MlpWeights;

/* All zero. inputs does not count the constant. */
MlpWeights mlp_weights_create(size_t inputs, size_t first_units, size_t second_units, size_t classes);

/* A batch. Each array has `rows` rows. */
typedef struct {
    const MlpWeights *weights;
    size_t rows;
    float *inputs[3];      /* of each layer; the caller fills inputs[0], all but the constant */
    float *sums[2];        /* the hidden layers' outputs; the first layer's, shard by shard */
    float *logits;         /* before the softmax */
    float *targets;        /* the caller's: the probability of each class */
    float *derivatives[3]; /* of the mean loss, by each layer's outputs */
} MlpBatch;

MlpBatch mlp_batch_create(const MlpWeights *weights, size_t rows);
void mlp_batch_free(MlpBatch *batch);

/* The passes, in order. Calls of one function with different shards, or different rows, may run at the same time. */
void mlp_first_forward(MlpBatch *batch, size_t shard);
void mlp_upper_forward(MlpBatch *batch, Span rows, float dropout, Random *random);

/* Both, for the whole batch, without dropout. */
void mlp_forward(MlpBatch *batch);

/* Returns the sum of the rows' cross-entropies. */
double mlp_upper_backward(MlpBatch *batch, Span rows, float dropout);

/* Sets the gradient of a shard of a layer's inputs, in an array that is laid out like the weights. Returns its place.
 */
Span mlp_gradient(const MlpBatch *batch, int number, size_t shard, float *gradient);

#endif
