#include "lib/contigs/train/parameters.h"

#include <stdlib.h>

#include "lib/contigs/tfidf.h"
#include "lib/math/cpu.h"
#include "lib/math/gemm.h"
#include "lib/math/vector.h"

/* The few log inputs are multiplied by this, so that weight decay does not drown them among thousands. */
#define LOG_EMPHASIS 4.0F

MlpParameters parameters_create(const FeatureSpec *spec, size_t first_units, size_t second_units, size_t classes) {
    size_t columns = feature_columns(spec);
    MlpParameters parameters = {.spec = *spec,
                                .columns = columns,
                                .weighted = weighted_columns(spec),
                                .idf = allocate(columns, sizeof(float)),
                                .centres = allocate(columns, sizeof(float)),
                                .scales = allocate(columns, sizeof(float)),
                                .weights = mlp_weights_create(columns + 1, first_units, second_units, classes)};
    for (size_t i = 0; i < columns; i++)
        parameters.idf[i] = parameters.scales[i] = 1;
    return parameters;
}

MlpParameters parameters_like(const MlpParameters *other, size_t first_units, size_t second_units) {
    MlpParameters parameters =
        parameters_create(&other->spec, first_units, second_units, other->weights.layers[2].outputs);
    memcpy(parameters.idf, other->idf, other->columns * sizeof(float));
    memcpy(parameters.centres, other->centres, other->columns * sizeof(float));
    memcpy(parameters.scales, other->scales, other->columns * sizeof(float));
    return parameters;
}

void parameters_free(MlpParameters *parameters) {
    free(parameters->idf);
    free(parameters->centres);
    free(parameters->scales);
    free(parameters->weights.values);
    *parameters = (MlpParameters){0};
}

VECTORISED(standardise, (const MlpParameters *parameters, const uint16_t *counts, float factor, float *restrict inputs),
           (parameters, counts, factor, inputs)) {
    for (size_t i = 0; i < parameters->weighted; i++)
        inputs[i] = ((float)counts[i] * parameters->idf[i] * factor - parameters->centres[i]) * parameters->scales[i];
}

void parameters_inputs(const MlpParameters *parameters, Fragment *fragment, float *inputs) {
    tfidf_weigh(&parameters->spec, parameters->idf, fragment);
    standardise(parameters, fragment->counts, fragment->kmers ? 1 / fragment->norm : 0, inputs);
    for (size_t i = parameters->weighted; i < parameters->columns; i++)
        inputs[i] = fragment->counts[i] ? LOG_EMPHASIS * log_input(fragment->counts[i]) : 0;
    inputs[parameters->columns] = stage_length_input(&parameters->spec, fragment->kmers ? fragment->kmers : 1);
}

/* He's initialisation, with zero biases. */
void parameters_randomise(MlpParameters *parameters, Random *random) {
    for (int i = 0; i < 3; i++) {
        const Layer *layer = &parameters->weights.layers[i];
        float spread = sqrtf(2 / (float)layer->inputs);
        for (size_t weight = 0; weight < (layer->inputs - 1) * layer->outputs; weight++)
            layer->weights[weight] = spread * random_normal(random);
    }
}

/* A first-layer weight. After the columns come the length input and the constant. */
static float *first_weight(const MlpParameters *parameters, size_t input, size_t unit) {
    return &parameters->weights.values[input * parameters->weights.layers[0].outputs + unit];
}

void parameters_round(MlpParameters *parameters) {
    size_t columns = parameters->weighted;
    float *folded = allocate(columns, sizeof *folded);
    int8_t *rounded = allocate(columns, sizeof *rounded);
    for (size_t unit = 0; unit < parameters->weights.layers[0].outputs; unit++) {
        for (size_t column = 0; column < columns; column++)
            folded[column] =
                *first_weight(parameters, column, unit) * parameters->scales[column] * parameters->idf[column];
        float step = int8_quantize(folded, columns, rounded);
        for (size_t column = 0; column < columns; column++)
            *first_weight(parameters, column, unit) =
                step * (float)rounded[column] / (parameters->scales[column] * parameters->idf[column]);
    }
    free(rounded);
    free(folded);
}

float *parameters_to_stage(const MlpParameters *parameters, Stage *stage) {
    size_t columns = parameters->weighted, units = parameters->weights.layers[0].outputs;
    size_t log_weights = (parameters->columns - columns) * units;
    float *weights = allocate((columns + 1) * units + log_weights, sizeof(float));
    float *biases = weights + columns * units;
    vector_add_scaled(biases + units, first_weight(parameters, columns, 0), LOG_EMPHASIS, log_weights);
    stage->primary.log_weights = log_weights ? biases + units : NULL;
    for (size_t unit = 0; unit < units; unit++) {
        double bias = *first_weight(parameters, parameters->columns + 1, unit);
        for (size_t column = 0; column < columns; column++) {
            float weight = *first_weight(parameters, column, unit) * parameters->scales[column];
            weights[unit * columns + column] = weight;
            bias -= (double)weight * parameters->centres[column];
        }
        biases[unit] = (float)bias;
    }
    stage->spec = parameters->spec;
    stage->idf = parameters->idf;
    stage->primary.length_weights = first_weight(parameters, parameters->columns, 0);
    stage->primary.layers[0] = (Layer){columns, units, true, weights, .bias = biases};
    for (int i = 1; i < 3; i++) {
        Layer *layer = &stage->primary.layers[i];
        *layer = parameters->weights.layers[i];
        layer->bias = layer->weights + --layer->inputs * layer->outputs;
        layer->has_bias = true;
    }
    return weights;
}
