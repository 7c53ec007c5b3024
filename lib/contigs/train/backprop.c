#include "lib/contigs/train/backprop.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/memory.h"
#include "lib/math/gemm.h"
#include "lib/math/vector.h"

/* Derivatives below this are dropped, before they can turn into denormal numbers, which are very slow. */
#define NEGLIGIBLE 1e-9F

MlpShape mlp_shape(size_t inputs, size_t first_units, size_t second_units, size_t classes) {
    const size_t widths[] = {inputs, first_units, second_units, classes};
    MlpShape shape = {0};
    for (int i = 0; i < 3; i++) {
        shape.layers[i] = (MlpLayer){widths[i] + 1, widths[i + 1], shape.weight_count};
        shape.weight_count += (widths[i] + 1) * widths[i + 1];
    }
    return shape;
}

MlpBatch mlp_batch_create(MlpShape shape, size_t rows) {
    MlpBatch batch = {.shape = shape, .rows = rows};
    for (int i = 0; i < 3; i++) {
        size_t width = shape.layers[i].inputs;
        batch.inputs[i] = allocate_large(rows * width, sizeof(float));
        for (size_t row = 0; row < rows; row++)
            batch.inputs[i][row * width + width - 1] = 1;
        batch.derivatives[i] = allocate(rows * shape.layers[i].outputs, sizeof(float));
    }
    batch.shard_sums = allocate(INPUT_SHARDS * rows * shape.layers[0].outputs, sizeof(float));
    batch.scores = allocate(rows * shape.layers[2].outputs, sizeof(float));
    batch.targets = allocate(rows * shape.layers[2].outputs, sizeof(float));
    return batch;
}

void mlp_batch_free(MlpBatch *batch) {
    for (int i = 0; i < 3; i++) {
        free(batch->inputs[i]);
        free(batch->derivatives[i]);
    }
    free(batch->shard_sums);
    free(batch->scores);
    free(batch->targets);
}

static Span shard_inputs(const MlpLayer *layer, size_t shard) {
    return (Span){shard * layer->inputs / INPUT_SHARDS, (shard + 1) * layer->inputs / INPUT_SHARDS};
}

Span mlp_shard_weights(const MlpShape *shape, int layer, size_t shard) {
    const MlpLayer *whole = &shape->layers[layer];
    Span inputs = shard_inputs(whole, shard);
    return (Span){whole->offset + inputs.start * whole->outputs, whole->offset + inputs.end * whole->outputs};
}

/* outputs (rows x outputs) = the layer's inputs (rows x some columns) . the weights of those columns */
static void layer_forward(const MlpBatch *batch, int number, const float *weights, Span rows, Span columns,
                          float *outputs, size_t stride) {
    const MlpLayer *layer = &batch->shape.layers[number];
    gemm(rows.end - rows.start, layer->outputs, columns.end - columns.start,
         (Operand){batch->inputs[number] + rows.start * layer->inputs + columns.start, layer->inputs, false},
         (Operand){weights + layer->offset + columns.start * layer->outputs, layer->outputs, false}, 0,
         outputs + rows.start * stride, stride);
}

/* The derivatives by the layer's inputs, which are the outputs of the layer below after ReLU and dropout. */
static void layer_backward(MlpBatch *batch, int number, const float *weights, Span rows, float dropout) {
    const MlpLayer *layer = &batch->shape.layers[number];
    size_t units = layer->inputs - 1;
    float *below = batch->derivatives[number - 1];
    gemm(rows.end - rows.start, units, layer->outputs,
         (Operand){batch->derivatives[number] + rows.start * layer->outputs, layer->outputs, false},
         (Operand){weights + layer->offset, layer->outputs, true}, 0, below + rows.start * units, units);
    float scale = 1 / (1 - dropout);
    for (size_t row = rows.start; row < rows.end; row++)
        for (size_t unit = 0; unit < units; unit++)
            below[row * units + unit] *= batch->inputs[number][row * layer->inputs + unit] > 0 ? scale : 0;
}

/* gradient (some columns x outputs) = the layer's inputs, transposed . its derivatives */
void mlp_gradient(const MlpBatch *batch, int number, size_t shard, float *gradient) {
    const MlpLayer *layer = &batch->shape.layers[number];
    Span columns = shard_inputs(layer, shard);
    gemm(columns.end - columns.start, layer->outputs, batch->rows,
         (Operand){batch->inputs[number] + columns.start, layer->inputs, true},
         (Operand){batch->derivatives[number], layer->outputs, false}, 0,
         gradient + layer->offset + columns.start * layer->outputs, layer->outputs);
}

/* ReLU and dropout on the inputs of a layer. */
static void activate(MlpBatch *batch, int number, Span rows, float dropout, Random *random) {
    size_t width = batch->shape.layers[number].inputs;
    const float kept_or_not[2] = {0, 1 / (1 - dropout)};
    uint16_t threshold = (uint16_t)(dropout * 0x1p16F);
    for (size_t row = rows.start; row < rows.end; row++) {
        float *values = batch->inputs[number] + row * width;
        uint64_t bits = 0;
        for (size_t unit = 0; unit + 1 < width; unit++, bits >>= 16) {
            if (unit % 4 == 0)
                bits = random_next(random);
            values[unit] *= kept_or_not[((uint16_t)bits >= threshold) & (values[unit] > 0)];
        }
    }
}

void mlp_first_forward(MlpBatch *batch, const float *weights, size_t shard) {
    size_t units = batch->shape.layers[0].outputs;
    layer_forward(batch, 0, weights, (Span){0, batch->rows}, shard_inputs(&batch->shape.layers[0], shard),
                  batch->shard_sums + shard * batch->rows * units, units);
}

void mlp_upper_forward(MlpBatch *batch, const float *weights, Span rows, float dropout, Random *random) {
    const MlpLayer *layers = batch->shape.layers;
    size_t units = layers[0].outputs;
    for (size_t row = rows.start; row < rows.end; row++) {
        float *sum = batch->inputs[1] + row * layers[1].inputs;
        memset(sum, 0, units * sizeof *sum);
        for (size_t shard = 0; shard < INPUT_SHARDS; shard++)
            vector_add_scaled(sum, batch->shard_sums + (shard * batch->rows + row) * units, 1, units);
    }
    activate(batch, 1, rows, dropout, random);
    layer_forward(batch, 1, weights, rows, (Span){0, layers[1].inputs}, batch->inputs[2], layers[2].inputs);
    activate(batch, 2, rows, dropout, random);
    layer_forward(batch, 2, weights, rows, (Span){0, layers[2].inputs}, batch->scores, layers[2].outputs);
}

void mlp_forward(MlpBatch *batch, const float *weights) {
    for (size_t shard = 0; shard < INPUT_SHARDS; shard++)
        mlp_first_forward(batch, weights, shard);
    mlp_upper_forward(batch, weights, (Span){0, batch->rows}, 0, &(Random){0});
}

double mlp_upper_backward(MlpBatch *batch, const float *weights, Span rows, float dropout) {
    size_t classes = batch->shape.layers[2].outputs;
    double loss = 0;
    for (size_t row = rows.start; row < rows.end; row++) {
        float *derivatives =
            memcpy(batch->derivatives[2] + row * classes, batch->scores + row * classes, classes * sizeof(float));
        const float *targets = batch->targets + row * classes;
        softmax(derivatives, classes);
        for (size_t c = 0; c < classes; c++) {
            loss -= targets[c] * log(derivatives[c] + 1e-30);
            float difference = derivatives[c] - targets[c];
            derivatives[c] = fabsf(difference) < NEGLIGIBLE ? 0 : difference / (float)batch->rows;
        }
    }
    layer_backward(batch, 2, weights, rows, dropout);
    layer_backward(batch, 1, weights, rows, dropout);
    return loss;
}
