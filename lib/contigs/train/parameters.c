#include "lib/contigs/train/parameters.h"

#include <stdlib.h>

#include "lib/contigs/tfidf.h"
#include "lib/math/cpu.h"
#include "lib/math/gemm.h"

Trainee trainee_create(const FeatureSpec *spec, size_t first_units, size_t second_units, size_t classes) {
    size_t columns = feature_columns(spec);
    Trainee trainee = {.spec = *spec,
                       .columns = columns,
                       .idf = allocate(columns, sizeof(float)),
                       .centres = allocate(columns, sizeof(float)),
                       .scales = allocate(columns, sizeof(float)),
                       .shape = mlp_shape(columns + 1, first_units, second_units, classes)};
    trainee.weights = allocate_large(trainee.shape.weight_count, sizeof(float));
    for (size_t i = 0; i < columns; i++)
        trainee.idf[i] = trainee.scales[i] = 1;
    return trainee;
}

Trainee trainee_like(const Trainee *other, size_t first_units, size_t second_units) {
    Trainee trainee = trainee_create(&other->spec, first_units, second_units, other->shape.layers[2].outputs);
    memcpy(trainee.idf, other->idf, other->columns * sizeof(float));
    memcpy(trainee.centres, other->centres, other->columns * sizeof(float));
    memcpy(trainee.scales, other->scales, other->columns * sizeof(float));
    return trainee;
}

void trainee_free(Trainee *trainee) {
    free(trainee->idf);
    free(trainee->centres);
    free(trainee->scales);
    free(trainee->weights);
    *trainee = (Trainee){0};
}

VECTORISED(standardise, (const Trainee *trainee, const uint16_t *counts, float factor, float *restrict inputs),
           (trainee, counts, factor, inputs)) {
    for (size_t i = 0; i < trainee->columns; i++)
        inputs[i] = ((float)counts[i] * trainee->idf[i] * factor - trainee->centres[i]) * trainee->scales[i];
}

void trainee_inputs(const Trainee *trainee, Fragment *fragment, float *inputs) {
    tfidf_weigh(&trainee->spec, trainee->idf, fragment);
    standardise(trainee, fragment->counts, fragment->kmers ? 1 / fragment->norm : 0, inputs);
    inputs[trainee->columns] = stage_length_input(&trainee->spec, fragment->kmers ? fragment->kmers : 1);
}

/* He's initialisation, with zero biases. */
void trainee_randomise(Trainee *trainee, Random *random) {
    for (int i = 0; i < 3; i++) {
        const MlpLayer *layer = &trainee->shape.layers[i];
        float spread = sqrtf(2 / (float)layer->inputs);
        for (size_t weight = 0; weight < (layer->inputs - 1) * layer->outputs; weight++)
            trainee->weights[layer->offset + weight] = spread * random_normal(random);
    }
}

/* A first-layer weight. After the columns come the length input and the constant. */
static float *first_weight(const Trainee *trainee, size_t input, size_t unit) {
    return &trainee->weights[input * trainee->shape.layers[0].outputs + unit];
}

void trainee_round(Trainee *trainee) {
    size_t columns = trainee->columns;
    float *folded = allocate(columns, sizeof *folded);
    int8_t *rounded = allocate(columns, sizeof *rounded);
    for (size_t unit = 0; unit < trainee->shape.layers[0].outputs; unit++) {
        for (size_t column = 0; column < columns; column++)
            folded[column] = *first_weight(trainee, column, unit) * trainee->scales[column] * trainee->idf[column];
        float step = int8_quantize(folded, columns, rounded);
        for (size_t column = 0; column < columns; column++)
            *first_weight(trainee, column, unit) =
                step * (float)rounded[column] / (trainee->scales[column] * trainee->idf[column]);
    }
    free(rounded);
    free(folded);
}

float *trainee_to_stage(const Trainee *trainee, Stage *stage) {
    size_t columns = trainee->columns;
    size_t units = trainee->shape.layers[0].outputs;
    float *weights = allocate((columns + 1) * units, sizeof(float));
    float *biases = weights + columns * units;
    for (size_t unit = 0; unit < units; unit++) {
        double bias = *first_weight(trainee, columns + 1, unit);
        for (size_t column = 0; column < columns; column++) {
            float weight = *first_weight(trainee, column, unit) * trainee->scales[column];
            weights[unit * columns + column] = weight;
            bias -= (double)weight * trainee->centres[column];
        }
        biases[unit] = (float)bias;
    }
    stage->spec = trainee->spec;
    stage->idf = trainee->idf;
    stage->own.length_weights = first_weight(trainee, columns, 0);
    stage->own.layers[0] = (Layer){weights, biases, columns, units};
    for (int i = 1; i < 3; i++) {
        const MlpLayer *layer = &trainee->shape.layers[i];
        const float *upper = trainee->weights + layer->offset;
        stage->own.layers[i] =
            (Layer){upper, upper + (layer->inputs - 1) * layer->outputs, layer->inputs - 1, layer->outputs};
    }
    return weights;
}
