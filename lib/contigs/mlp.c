#include "lib/contigs/mlp.h"

#include <math.h>
#include <stdlib.h>

#include "lib/math/cpu.h"
#include "lib/math/gemm.h"
#include "lib/math/vector.h"

/* Rounding moves a probability p in proportion to p (1 - p), so a fragment with this lead, or 98%, is left alone. */
#define SURE_MARGIN 4.0F
/* The int8 path leaves out units whose greatest possible effect is below this share of the strongest unit's. Nearly
 * half of Tiara's are such: they died early in training, near their initial weights. */
#define WEAK_UNIT 0.01F
/* In int8 steps. Below it, what is left of rounding is float noise. */
#define LOSSLESS_ERROR 1e-3F

MlpRows *mlp_rows_create(const Stage *stage) {
    size_t columns = feature_columns(&stage->spec);
    size_t units = max_size(stage->primary.layers[0].outputs, stage->secondary.layers[0].outputs);
    MlpRows *rows = allocate(1, sizeof *rows);
    rows->stage = stage;
    rows->small_counts = allocate(BLOCK_FRAGMENTS, columns);
    rows->excesses = grow(NULL, &rows->excess_capacity, 1, sizeof *rows->excesses);
    rows->sums = allocate(BLOCK_FRAGMENTS * units, sizeof *rows->sums);
    rows->inputs = allocate(BLOCK_FRAGMENTS * columns, sizeof(float));
    rows->products = allocate(BLOCK_FRAGMENTS * units, sizeof(float));
    rows->first = allocate(units, sizeof(float));
    rows->second = allocate(MAX_HIDDEN_UNITS, sizeof(float));
    rows->counts = allocate(columns, sizeof *rows->counts);
    rows->secondary_logits = allocate(BLOCK_FRAGMENTS * stage->classes.count, sizeof(float));
    for (unsigned count = 0; count <= INT8_MAX_INPUT; count++)
        rows->log_inputs[count] = log_input(count);
    return rows;
}

void mlp_rows_free(MlpRows *rows) {
    if (!rows)
        return;
    free(rows->small_counts);
    free(rows->excesses);
    free(rows->sums);
    free(rows->inputs);
    free(rows->products);
    free(rows->first);
    free(rows->second);
    free(rows->counts);
    free(rows->secondary_logits);
    free(rows);
}

void mlp_rows_clear(MlpRows *rows) {
    rows->count = rows->excess_count = 0;
}

VECTORISED(clip_counts, (const uint16_t *counts, size_t columns, uint8_t *restrict clipped, bool *any_excess),
           (counts, columns, clipped, any_excess)) {
    uint16_t all_bits = 0;
    for (size_t i = 0; i < columns; i++) {
        clipped[i] = (uint8_t)(counts[i] < INT8_MAX_INPUT ? counts[i] : INT8_MAX_INPUT);
        all_bits |= counts[i];
    }
    *any_excess = all_bits > INT8_MAX_INPUT;
}

void mlp_rows_add(MlpRows *rows, const Fragment *fragment, size_t place) {
    size_t columns = feature_columns(&rows->stage->spec);
    uint8_t *clipped = rows->small_counts + rows->count * columns;
    size_t first_excess = rows->excess_count;
    bool any_excess = false;
    clip_counts(fragment->counts, columns, clipped, &any_excess);
    for (uint8_t *full = clipped;
         any_excess && (full = memchr(full, INT8_MAX_INPUT, columns - (size_t)(full - clipped))); full++) {
        uint32_t column = (uint32_t)(full - clipped);
        rows->excesses = grow(rows->excesses, &rows->excess_capacity, rows->excess_count + 1, sizeof(Excess));
        rows->excesses[rows->excess_count++] = (Excess){column, fragment->counts[column] - INT8_MAX_INPUT};
    }
    rows->rows[rows->count++] = (MlpRow){place, fragment->kmers, fragment->norm, {first_excess, rows->excess_count}};
}

void mlp_rows_keep(MlpRows *rows, const bool *wanted) {
    size_t columns = feature_columns(&rows->stage->spec);
    size_t kept = 0;
    for (size_t row = 0; row < rows->count; row++)
        if (wanted[rows->rows[row].place]) {
            memmove(rows->small_counts + kept * columns, rows->small_counts + row * columns, columns);
            rows->rows[kept++] = rows->rows[row];
        }
    rows->count = kept;
}

VECTORISED(multiply, (const float *a, const float *b, size_t count, float *restrict product), (a, b, count, product)) {
    for (size_t i = 0; i < count; i++)
        product[i] = a[i] * b[i];
}

static bool rounds_without_loss(const float *weights, const int8_t *rounded, float scale, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (fabsf(weights[i] - scale * (float)rounded[i]) > LOSSLESS_ERROR * scale)
            return false;
    return true;
}

/* For an input of unit length, a bound on how far the unit can move the second layer. */
static float unit_reach(const Layer *layers, size_t unit) {
    const float *in = layers[0].weights + unit * layers[0].inputs;
    const float *out = layers[1].weights + unit * layers[1].outputs;
    return (sqrtf(vector_dot(in, in, layers[0].inputs)) + fabsf(layers[0].bias[unit])) *
           sqrtf(vector_dot(out, out, layers[1].outputs));
}

static void choose_units(QuantizedMlp *rounded, bool inputs_have_unit_length) {
    size_t units = rounded->mlp->layers[0].outputs;
    float *reach = allocate(units, sizeof *reach);
    for (size_t unit = 0; unit < units && inputs_have_unit_length; unit++)
        reach[unit] = unit_reach(rounded->mlp->layers, unit);
    float least = WEAK_UNIT * vector_largest_magnitude(reach, units);
    rounded->unit_of_row = allocate(units, sizeof *rounded->unit_of_row);
    for (uint32_t unit = 0; unit < units; unit++)
        if (reach[unit] >= least)
            rounded->unit_of_row[rounded->kept++] = unit;
    free(reach);
}

QuantizedMlp mlp_quantize(const Stage *stage, const Mlp *mlp) {
    const Layer *layer = &mlp->layers[0];
    QuantizedMlp rounded = {.mlp = mlp};
    choose_units(&rounded, !stage->spec.frames && !mlp->length_weights);
    rounded.rounded = allocate(rounded.kept, layer->inputs);
    rounded.scales = allocate(rounded.kept, sizeof *rounded.scales);
    rounded.lossless = rounded.kept == layer->outputs;
    float *folded = allocate(layer->inputs, sizeof *folded);
    for (size_t row = 0; row < rounded.kept; row++) {
        int8_t *weights = rounded.rounded + row * layer->inputs;
        multiply(layer->weights + rounded.unit_of_row[row] * layer->inputs, stage->idf, layer->inputs, folded);
        rounded.scales[row] = int8_quantize(folded, layer->inputs, weights);
        rounded.lossless = rounded.lossless && rounds_without_loss(folded, weights, rounded.scales[row], layer->inputs);
    }
    free(folded);
    return rounded;
}

void quantized_mlp_free(QuantizedMlp *rounded) {
    free(rounded->unit_of_row);
    free(rounded->rounded);
    free(rounded->scales);
}

float logit_margin(const float *logits, size_t count) {
    size_t best = vector_argmax(logits, count);
    float second = -INFINITY;
    for (size_t i = 0; i < count; i++)
        second = i != best && logits[i] > second ? logits[i] : second;
    return logits[best] - second;
}

/* outputs = bias + ReLU(inputs) . weights. Few units are active, so only their rows are read. */
VECTORISED(sparse_layer, (const Layer *layer, const float *inputs, float *restrict outputs), (layer, inputs, outputs)) {
    uint16_t active[MAX_HIDDEN_UNITS + 1];
    size_t count = 0;
    for (size_t unit = 0; unit < layer->inputs; unit++) {
        active[count] = (uint16_t)unit;
        count += inputs[unit] > 0;
    }
    size_t width = layer->outputs;
    memcpy(outputs, layer->bias, width * sizeof *outputs);
    for (size_t next = 0; next < count; next += 4) {
        const float *rows[4];
        float values[4];
        for (size_t place = 0; place < 4; place++) {
            bool exists = next + place < count;
            size_t unit = exists ? active[next + place] : 0; // NOLINT(clang-analyzer-core.uninitialized.Assign)
            rows[place] = layer->weights + unit * width;
            values[place] = exists ? inputs[unit] : 0;
        }
        for (size_t i = 0; i < width; i++)
            outputs[i] +=
                (values[0] * rows[0][i] + values[1] * rows[1][i]) + (values[2] * rows[2][i] + values[3] * rows[3][i]);
    }
}

/* The first layer's bias, and what the row's LOG_COLUMNS add to it. */
static void start_first_layer(const Mlp *mlp, MlpRows *rows, const MlpRow *row) {
    const Layer *layer = &mlp->layers[0];
    const Layer logs = {mlp->log_weights ? LOG_COLUMNS : 0, layer->outputs, true, (float *)mlp->log_weights,
                        .bias = layer->bias};
    const uint8_t *counts = rows->small_counts + (size_t)(row - rows->rows) * feature_columns(&rows->stage->spec);
    float inputs[LOG_COLUMNS];
    for (size_t i = 0; i < logs.inputs; i++)
        inputs[i] = rows->log_inputs[counts[layer->inputs + i]];
    sparse_layer(&logs, inputs, rows->first);
}

/* From the first layer's products with a row to its logits. Leaves that layer's values in rows->first. */
static void finish_row(const Mlp *mlp, MlpRows *rows, const MlpRow *row, const float *products, float *logits) {
    const Layer *layers = mlp->layers;
    start_first_layer(mlp, rows, row);
    vector_add_scaled(rows->first, products, 1, layers[0].outputs);
    if (mlp->length_weights)
        vector_add_scaled(rows->first, mlp->length_weights, stage_length_input(&rows->stage->spec, row->kmers),
                          layers[0].outputs);
    sparse_layer(&layers[1], rows->first, rows->second);
    sparse_layer(&layers[2], rows->second, logits + row->place * layers[2].outputs);
}

VECTORISED(weigh_counts,
           (const uint8_t *counts, const float *idf, size_t columns, float factor, float *restrict inputs),
           (counts, idf, columns, factor, inputs)) {
    for (size_t i = 0; i < columns; i++)
        inputs[i] = (float)counts[i] * idf[i] * factor;
}

static void weigh_row(const MlpRows *rows, size_t number, float *inputs) {
    size_t columns = feature_columns(&rows->stage->spec);
    const MlpRow *row = &rows->rows[number];
    weigh_counts(rows->small_counts + number * columns, rows->stage->idf, columns, 1 / row->norm, inputs);
    for (size_t i = row->excesses.start; i < row->excesses.end; i++)
        inputs[rows->excesses[i].column] +=
            (float)rows->excesses[i].amount * rows->stage->idf[rows->excesses[i].column] / row->norm;
}

static void run_float(const Mlp *mlp, MlpRows *rows, bool alone, float *logits) {
    const Layer *layer = &mlp->layers[0];
    size_t columns = feature_columns(&rows->stage->spec);
    for (size_t row = 0; row < rows->count; row++)
        weigh_row(rows, row, rows->inputs + row * columns);
    if (!alone)
        gemm(rows->count, layer->outputs, layer->inputs, plain(rows->inputs, columns),
             transposed(layer->weights, layer->inputs), 0, rows->products, layer->outputs);
    for (size_t unit = 0; unit < layer->outputs && alone; unit++)
        for (size_t row = 0; row < rows->count; row++)
            rows->products[row * layer->outputs + unit] =
                vector_dot(layer->weights + unit * layer->inputs, rows->inputs + row * columns, layer->inputs);
    for (size_t row = 0; row < rows->count; row++)
        finish_row(mlp, rows, &rows->rows[row], rows->products + row * layer->outputs, logits);
}

/* Completes a row's integer sums with its excesses, and scales them into rows->products. */
static void scale_sums(const QuantizedMlp *rounded, MlpRows *rows, size_t number) {
    const MlpRow *row = &rows->rows[number];
    size_t inputs = rounded->mlp->layers[0].inputs;
    int32_t *sums = rows->sums + number * rounded->kept;
    for (const Excess *excess = rows->excesses + row->excesses.start; excess < rows->excesses + row->excesses.end;
         excess++)
        for (size_t i = 0; i < rounded->kept && excess->column < inputs; i++)
            sums[i] += excess->amount * rounded->rounded[i * inputs + excess->column];
    float factor = 1 / row->norm;
    for (size_t i = 0; i < rounded->kept; i++)
        rows->products[rounded->unit_of_row[i]] = (float)sums[i] * rounded->scales[i] * factor;
}

/* Replaces the products of the units that finish_row found active, or within an int8 step of it, with float values. */
static void refine_products(const QuantizedMlp *rounded, MlpRows *rows, size_t number) {
    const Layer *layer = &rounded->mlp->layers[0];
    weigh_row(rows, number, rows->inputs);
    for (size_t i = 0; i < rounded->kept; i++) {
        size_t unit = rounded->unit_of_row[i];
        if (rows->first[unit] * rows->stage->idf[0] > -rounded->scales[i])
            rows->products[unit] = vector_dot(layer->weights + unit * layer->inputs, rows->inputs, layer->inputs);
    }
}

static void run_int8(const QuantizedMlp *rounded, MlpRows *rows, float *logits) {
    const Layer *layers = rounded->mlp->layers;
    int8_product(rows->count, rounded->kept, layers[0].inputs, rows->small_counts, feature_columns(&rows->stage->spec),
                 rounded->rounded, rows->sums);
    for (size_t unit = 0; unit < layers[0].outputs; unit++)
        rows->products[unit] = -INFINITY; /* the units that were left out stay silent */
    for (size_t number = 0; number < rows->count; number++) {
        const MlpRow *row = &rows->rows[number];
        scale_sums(rounded, rows, number);
        finish_row(rounded->mlp, rows, row, rows->products, logits);
        if (!rounded->lossless &&
            logit_margin(logits + row->place * layers[2].outputs, layers[2].outputs) < SURE_MARGIN) {
            refine_products(rounded, rows, number);
            finish_row(rounded->mlp, rows, row, rows->products, logits);
        }
    }
}

void mlp_logits(const QuantizedMlp *rounded, MlpRows *rows, Precision precision, float *logits) {
    if (precision == PRECISION_INT8)
        run_int8(rounded, rows, logits);
    else
        run_float(rounded->mlp, rows, precision == PRECISION_FLOAT_ALONE, logits);
}
