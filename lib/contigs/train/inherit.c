#include "lib/contigs/train/inherit.h"

#include <stdlib.h>

#include "lib/contigs/mlp.h"
#include "lib/math/gemm.h"
#include "lib/math/vector.h"

enum { SAMPLE_ROWS = 256 };

/* Drifted examples wake the units that stand for lineages outside the corpus, so that those are kept too. */
#define SAMPLE_DRIFT_SHARE 0.7
/* A unit whose activity the kept ones explain to within this share adds only rounding error. */
#define EXPLAINED 1e-4
/* Tiara's logits run into the hundreds. They are scaled to this mean margin, so that training does not spend itself,
 * and what the model knew, on shrinking them. */
#define LOGIT_MARGIN 40.0F

typedef struct {
    size_t own, model;
} ColumnPair;

/* The columns that stand for the same thing in the parameters and in the model. The caller frees the list. */
static ColumnPair *pair_columns(const FeatureSpec *own, const FeatureSpec *model, size_t *count) {
    size_t kmers = (size_t)1 << (2 * own->k);
    size_t frames = own->frames && model->frames ? weighted_columns(own) - kmer_columns(own) : 0;
    Counter *counters[2] = {counter_create(own), counter_create(model)};
    ColumnPair *pairs = allocate(*count = kmers + frames, sizeof *pairs);
    for (size_t kmer = 0; kmer < kmers; kmer++)
        pairs[kmer] = (ColumnPair){counter_column(counters[0], kmer), counter_column(counters[1], kmer)};
    for (size_t i = 0; i < frames; i++)
        pairs[kmers + i] = (ColumnPair){kmer_columns(own) + i, kmer_columns(model) + i};
    counter_free(counters[0]);
    counter_free(counters[1]);
    return pairs;
}

/* For each of the parameters' columns, the mean of `values` over the model's columns that stand for it, or `otherwise`.
 */
static void mean_by_column(const ColumnPair *pairs, size_t count, const float *values, float otherwise, size_t columns,
                           float *means) {
    uint8_t *met = allocate(columns, 1);
    for (size_t column = 0; column < columns; column++)
        means[column] = otherwise;
    for (const ColumnPair *pair = pairs; pair < pairs + count; pair++)
        means[pair->own] = met[pair->own]++ ? (means[pair->own] + values[pair->model]) / 2 : values[pair->model];
    free(met);
}

void inherit_idf(MlpParameters *parameters, const Stage *model) {
    size_t count = 0;
    ColumnPair *pairs = pair_columns(&parameters->spec, &model->spec, &count);
    mean_by_column(pairs, count, model->idf, model->idf[0], parameters->columns, parameters->idf);
    free(pairs);
}

/* Parameters of the model's own sizes that compute what it does. Pooling the strands lengthens the vector of counts by
 * about the square root of two, which the weights make up for. */
static MlpParameters inherit_whole(const MlpParameters *like, const Stage *model) {
    const Layer *layers = model->primary.layers;
    size_t columns = like->columns;
    size_t units = layers[0].outputs;
    MlpParameters copy = parameters_like(like, units, layers[1].outputs);
    size_t count = 0;
    ColumnPair *pairs = pair_columns(&like->spec, &model->spec, &count);
    float pooling = like->spec.canonical == model->spec.canonical ? 1 : sqrtf(2);
    float *row = allocate(columns, sizeof *row);
    for (size_t unit = 0; unit < units; unit++) {
        mean_by_column(pairs, count, layers[0].weights + unit * layers[0].inputs, 0, columns, row);
        for (size_t column = 0; column < columns; column++)
            copy.weights.values[column * units + unit] = pooling * row[column] / like->scales[column];
        copy.weights.values[columns * units + unit] =
            model->primary.length_weights ? model->primary.length_weights[unit] : 0;
        copy.weights.values[(columns + 1) * units + unit] =
            layers[0].bias[unit] + pooling * vector_dot(row, like->centres, columns);
    }
    size_t unknown = (size_t)fmax(0, names_find(&model->classes, "unknown"));
    for (int i = 1; i < 3; i++) {
        const Layer *layer = &copy.weights.layers[i];
        for (size_t input = 0; input < layer->inputs; input++) {
            const float *own =
                input < layers[i].inputs ? layers[i].weights + input * layers[i].outputs : layers[i].bias;
            for (size_t output = 0; output < layer->outputs; output++) /* a new `virus` starts as `unknown` */
                layer->weights[input * layer->outputs + output] = own[output < layers[i].outputs ? output : unknown];
        }
    }
    free(row);
    free(pairs);
    return copy;
}

/* Fills products[1] and products[2] with the sums of products of those layers' inputs, and returns the mean distance
 * from the best logit to the second. */
static float sample_activity(const MlpParameters *whole, const ExampleMix *mix, size_t examples, Random *random,
                             float *products[3]) {
    const Layer *layers = whole->weights.layers;
    size_t classes = layers[2].outputs;
    MlpBatch batch = mlp_batch_create(&whole->weights, SAMPLE_ROWS);
    Counter *counter = counter_create(&whole->spec);
    Fragment fragment = {.counts = allocate(whole->columns, sizeof *fragment.counts)};
    float margins = 0;
    size_t done = 0;
    for (; done < examples; done += SAMPLE_ROWS) {
        for (size_t row = 0; row < SAMPLE_ROWS; row++) {
            example_draw(mix, counter, random, &fragment, batch.targets);
            parameters_inputs(whole, &fragment, batch.inputs[0] + row * layers[0].inputs);
        }
        mlp_forward(&batch);
        for (int i = 1; i < 3; i++)
            gemm(layers[i].inputs, layers[i].inputs, SAMPLE_ROWS, transposed(batch.inputs[i], layers[i].inputs),
                 plain(batch.inputs[i], layers[i].inputs), 1, products[i], layers[i].inputs);
        for (size_t row = 0; row < SAMPLE_ROWS; row++)
            margins += logit_margin(batch.logits + row * classes, classes);
    }
    free(fragment.counts);
    counter_free(counter);
    mlp_batch_free(&batch);
    return margins / (float)done;
}

/* One step of Gauss-Jordan elimination. Afterwards the row of each pivot so far holds its regression coefficient for
 * every input, and the diagonal of the other rows what is left unexplained of them. */
static void eliminate(float *products, size_t size, size_t pivot) {
    float *pivot_row = products + pivot * size;
    float factor = 1 / pivot_row[pivot];
    for (size_t i = 0; i < size; i++)
        pivot_row[i] *= factor;
    for (size_t row = 0; row < size; row++)
        if (row != pivot && products[row * size + pivot] != 0)
            vector_add_scaled(products + row * size, pivot_row, -products[row * size + pivot], size);
}

#define NO_UNIT SIZE_MAX

/* Chooses up to `wanted` of a layer's inputs, greedily, and last in the list its constant. Returns the list, with
 * NO_UNIT where too few say anything, and sets new_weights, a row for each of the list. */
static size_t *keep_inputs(const Layer *layer, float *products, size_t wanted, float *new_weights) {
    size_t size = layer->inputs;
    size_t *kept = allocate(wanted + 1, sizeof *kept);
    float *least = allocate(size, sizeof *least);
    for (size_t i = 0; i < size; i++)
        least[i] = (float)EXPLAINED * products[i * size + i];
    eliminate(products, size, kept[wanted] = size - 1);
    for (size_t place = 0; place < wanted; place++) {
        float most = 0;
        kept[place] = NO_UNIT;
        for (size_t i = 0; i + 1 < size; i++) {
            const float *out = layer->weights + i * layer->outputs;
            float worth = products[i * size + i] * vector_dot(out, out, layer->outputs);
            if (products[i * size + i] > least[i] && worth > most) {
                most = worth;
                kept[place] = i;
            }
        }
        if (kept[place] != NO_UNIT) {
            eliminate(products, size, kept[place]);
            least[kept[place]] = INFINITY;
        }
    }
    for (size_t place = 0; place <= wanted; place++)
        if (kept[place] != NO_UNIT)
            gemm(1, layer->outputs, size, plain(products + kept[place] * size, size),
                 plain(layer->weights, layer->outputs), 0, new_weights + place * layer->outputs, layer->outputs);
    free(least);
    return kept;
}

/* Copies the kept outputs of a layer's weights, which already have the parameters' inputs. The others stay as they are.
 */
static void keep_outputs(MlpParameters *parameters, int number, const float *weights, size_t outputs,
                         const size_t *kept) {
    const Layer *layer = &parameters->weights.layers[number];
    for (size_t input = 0; input < layer->inputs; input++)
        for (size_t unit = 0; unit < layer->outputs; unit++)
            if (kept[unit] != NO_UNIT)
                layer->weights[input * layer->outputs + unit] = weights[input * outputs + kept[unit]];
}

void inherit_weights(MlpParameters *parameters, const Stage *model, ExampleMix mix, size_t examples, Random *random) {
    mix.drift_share = SAMPLE_DRIFT_SHARE;
    MlpParameters whole = inherit_whole(parameters, model);
    const Layer *layers = whole.weights.layers;
    float *products[3] = {0};
    float *regressed[3] = {0};
    size_t *kept[3] = {0};
    for (int i = 1; i < 3; i++)
        products[i] = allocate(layers[i].inputs * layers[i].inputs, sizeof(float));
    float margin = sample_activity(&whole, &mix, examples, random, products);
    for (int i = 1; i < 3; i++) {
        size_t wanted = parameters->weights.layers[i].inputs - 1;
        regressed[i] = allocate((wanted + 1) * layers[i].outputs, sizeof(float));
        kept[i] = keep_inputs(&layers[i], products[i], wanted, regressed[i]);
    }
    keep_outputs(parameters, 0, layers[0].weights, layers[0].outputs, kept[1]);
    keep_outputs(parameters, 1, regressed[1], layers[1].outputs, kept[2]);
    const Layer *last = &parameters->weights.layers[2];
    for (size_t i = 0; i < last->inputs * last->outputs; i++)
        last->weights[i] = regressed[2][i] * fminf(1, LOGIT_MARGIN / margin);
    for (int i = 1; i < 3; i++) {
        free(products[i]);
        free(regressed[i]);
        free(kept[i]);
    }
    parameters_free(&whole);
}
