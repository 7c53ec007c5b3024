#include "lib/contigs/train/backprop.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/memory.h"
#include "lib/math/vector.h"

/* Derivatives below this are dropped, before they can turn into denormal numbers, which are very slow. */
#define NEGLIGIBLE 1e-9F

MlpWeights mlp_weights_create(size_t inputs, size_t first_units, size_t second_units, size_t classes) {
    const size_t widths[] = {inputs, first_units, second_units, classes};
    MlpWeights weights = {0};
    for (int i = 0; i < 3; i++) {
        weights.layers[i] = (Layer){.inputs = widths[i] + 1, .outputs = widths[i + 1], .by_blas = true};
        weights.count += layer_parameters(&weights.layers[i]);
    }
    weights.layers[0].weights = weights.values = allocate_large(weights.count, sizeof(float));
    for (int i = 1; i < 3; i++)
        weights.layers[i].weights = weights.layers[i - 1].weights + layer_parameters(&weights.layers[i - 1]);
    return weights;
}

MlpBatch mlp_batch_create(const MlpWeights *weights, size_t rows) {
    const Layer *layers = weights->layers;
    MlpBatch batch = {.weights = weights, .rows = rows};
    for (int i = 0; i < 3; i++) {
        batch.inputs[i] = allocate_large(rows * layers[i].inputs, sizeof(float));
        for (size_t row = 1; row <= rows; row++)
            batch.inputs[i][row * layers[i].inputs - 1] = 1;
        batch.derivatives[i] = allocate(rows * layers[i].outputs, sizeof(float));
    }
    batch.sums[0] = allocate(INPUT_SHARDS * rows * layers[0].outputs, sizeof(float));
    batch.sums[1] = allocate(rows * layers[1].outputs, sizeof(float));
    batch.logits = allocate(rows * layers[2].outputs, sizeof(float));
    batch.targets = allocate(rows * layers[2].outputs, sizeof(float));
    return batch;
}

void mlp_batch_free(MlpBatch *batch) {
    for (int i = 0; i < 3; i++) {
        free(batch->inputs[i]);
        free(batch->derivatives[i]);
    }
    free(batch->sums[0]);
    free(batch->sums[1]);
    free(batch->logits);
    free(batch->targets);
}

/* The part of a layer that takes a shard of its inputs, and the first of those. */
static Layer layer_shard(Layer layer, size_t shard, size_t *first) {
    *first = shard * layer.inputs / INPUT_SHARDS;
    layer.inputs = (shard + 1) * layer.inputs / INPUT_SHARDS - *first;
    layer.weights += *first * layer.outputs;
    return layer;
}

Span mlp_gradient(const MlpBatch *batch, int number, size_t shard, float *gradient) {
    const Layer *layer = &batch->weights->layers[number];
    size_t first = 0;
    Layer part = layer_shard(*layer, shard, &first);
    const size_t start = (size_t)(part.weights - batch->weights->values);
    part.weights = memset(gradient + start, 0, layer_parameters(&part) * sizeof *gradient);
    layer_accumulate(&part, batch->inputs[number] + first, layer->inputs, batch->derivatives[number], batch->rows);
    return (Span){start, start + layer_parameters(&part)};
}

void mlp_first_forward(MlpBatch *batch, size_t shard) {
    const Layer *layer = &batch->weights->layers[0];
    size_t first = 0;
    const Layer part = layer_shard(*layer, shard, &first);
    layer_forward(&part, batch->inputs[0] + first, layer->inputs, batch->rows,
                  batch->sums[0] + shard * batch->rows * part.outputs, NULL);
}

/* Runs an upper layer on the sums of the one below, after ReLU and dropout. */
static void activate_and_forward(MlpBatch *batch, int number, Span rows, float dropout, Random *random,
                                 float *outputs) {
    const Layer *layer = &batch->weights->layers[number];
    const size_t units = layer->inputs - 1;
    const float kept_or_not[2] = {0, 1 / (1 - dropout)};
    uint16_t threshold = (uint16_t)(dropout * 0x1p16F);
    for (size_t row = rows.start; row < rows.end; row++) {
        const float *sums = batch->sums[number - 1] + row * units;
        float *inputs = batch->inputs[number] + row * layer->inputs;
        uint64_t bits = 0;
        for (size_t unit = 0; unit < units; unit++, bits >>= 16) {
            if (unit % 4 == 0)
                bits = random_next(random);
            inputs[unit] = sums[unit] * kept_or_not[((uint16_t)bits >= threshold) & (sums[unit] > 0)];
        }
    }
    layer_forward(layer, batch->inputs[number] + rows.start * layer->inputs, layer->inputs, rows.end - rows.start,
                  outputs + rows.start * layer->outputs, NULL);
}

/* Sets the derivatives of the layer below, back through its dropout and ReLU. */
static void backward_and_activate(MlpBatch *batch, int number, Span rows, float dropout) {
    Layer layer = batch->weights->layers[number];
    const size_t units = --layer.inputs; /* the constant has none */
    float *below = batch->derivatives[number - 1];
    layer_backward(&layer, batch->derivatives[number] + rows.start * layer.outputs, rows.end - rows.start, false,
                   below + rows.start * units);
    float scale = 1 / (1 - dropout);
    for (size_t row = rows.start; row < rows.end; row++)
        for (size_t unit = 0; unit < units; unit++)
            below[row * units + unit] *= batch->inputs[number][row * (units + 1) + unit] > 0 ? scale : 0;
}

void mlp_upper_forward(MlpBatch *batch, Span rows, float dropout, Random *random) {
    const size_t units = batch->weights->layers[0].outputs;
    float *sums = batch->sums[0] + rows.start * units;
    for (size_t shard = 1; shard < INPUT_SHARDS; shard++)
        vector_add_scaled(sums, sums + shard * batch->rows * units, 1, (rows.end - rows.start) * units);
    activate_and_forward(batch, 1, rows, dropout, random, batch->sums[1]);
    activate_and_forward(batch, 2, rows, dropout, random, batch->logits);
}

void mlp_forward(MlpBatch *batch) {
    for (size_t shard = 0; shard < INPUT_SHARDS; shard++)
        mlp_first_forward(batch, shard);
    mlp_upper_forward(batch, (Span){0, batch->rows}, 0, &(Random){0});
}

double mlp_upper_backward(MlpBatch *batch, Span rows, float dropout) {
    size_t classes = batch->weights->layers[2].outputs;
    double loss = 0;
    for (size_t row = rows.start; row < rows.end; row++) {
        float *derivatives =
            memcpy(batch->derivatives[2] + row * classes, batch->logits + row * classes, classes * sizeof(float));
        const float *targets = batch->targets + row * classes;
        softmax(derivatives, classes);
        for (size_t c = 0; c < classes; c++) {
            loss -= targets[c] * log(derivatives[c] + 1e-30);
            float difference = derivatives[c] - targets[c];
            derivatives[c] = fabsf(difference) < NEGLIGIBLE ? 0 : difference / (float)batch->rows;
        }
    }
    backward_and_activate(batch, 2, rows, dropout);
    backward_and_activate(batch, 1, rows, dropout);
    return loss;
}
