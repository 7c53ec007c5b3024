/* The three layers as they are trained: a forward and a backward pass over a batch. The work comes in shards of a
 * layer's inputs, or of rows, that threads can take; sums over them have a fixed order. */
#ifndef DIADEM_BACKPROP_H
#define DIADEM_BACKPROP_H

#include "lib/base/random.h"
#include "lib/contigs/features.h"

enum { INPUT_SHARDS = 8 };

/* A layer's bias is the weight of a constant input of 1, which is the last of its `inputs`. */
typedef struct {
    size_t inputs, outputs;
    size_t offset; /* of its inputs x outputs weights among all */
} MlpLayer;

typedef struct {
    MlpLayer layers[3];
    size_t weight_count;
} MlpShape;

/* inputs does not count the constant. */
MlpShape mlp_shape(size_t inputs, size_t first_units, size_t second_units, size_t classes);

/* A batch. Each array has `rows` rows. */
typedef struct {
    MlpShape shape;
    size_t rows;
    float *inputs[3];      /* of each layer; the caller fills inputs[0], all but the constant */
    float *shard_sums;     /* the first layer's outputs, shard by shard */
    float *scores;         /* before the softmax */
    float *targets;        /* the caller's: the probability of each class */
    float *derivatives[3]; /* of the mean loss, by each layer's outputs */
} MlpBatch;

MlpBatch mlp_batch_create(MlpShape shape, size_t rows);
void mlp_batch_free(MlpBatch *batch);

/* The weights that belong to a shard of a layer's inputs. */
Span mlp_shard_weights(const MlpShape *shape, int layer, size_t shard);

/* The passes, in order. Calls of one function with different shards, or different rows, may run at the same time. */
void mlp_first_forward(MlpBatch *batch, const float *weights, size_t shard);
void mlp_upper_forward(MlpBatch *batch, const float *weights, Span rows, float dropout, Random *random);

/* Both, for the whole batch, without dropout. */
void mlp_forward(MlpBatch *batch, const float *weights);

/* Returns the sum of the rows' cross-entropies. */
double mlp_upper_backward(MlpBatch *batch, const float *weights, Span rows, float dropout);

/* Sets the gradient of mlp_shard_weights, in an array that is laid out like the weights. */
void mlp_gradient(const MlpBatch *batch, int number, size_t shard, float *gradient);

#endif
