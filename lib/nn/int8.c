#include "lib/nn/int8.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/memory.h"
#include "lib/math/cpu.h"
#include "lib/nn/product.h"

enum {
    /* The most that the weights of one sign may add up to in half a run, less what rounding up can add. */
    HALF_RUN_LIMIT = INT16_MAX / INT8_MAX_INPUT - INT8_RUN / 4,
    STRIP = 256, /* outputs that one task rounds */
    VECTOR_FLOATS = 8,
    CACHED_WEIGHTS = 1 << 19,
    BLOCK_ROWS = 32,
};

static size_t round_up(size_t count, size_t unit) {
    return pieces_of(count, unit) * unit;
}

/* oneDNN has wider instructions where there is AVX-512, but it repacks the weights at every call. */
static bool suits_own_kernel(size_t weights) {
    return cpu_level() == CPU_AVX2 || (cpu_level() == CPU_AVX512 && weights < LARGE_PRODUCT);
}

typedef struct {
    Int8Layer *layer;
    const float *weights;
} Rounding;

ALWAYS_INLINE float larger(float a, float b) {
    return a > b ? a : b;
}

/* The smallest steps that keep each weight within a byte and each half of a run within 16 bits. */
ALWAYS_INLINE void choose_scales(const Int8Layer *layer, const float *weights, size_t count, float *restrict scales) {
    const float smallest = 1e-30F;
    for (size_t j = 0; j < count; j++)
        scales[j] = smallest;
    for (size_t run = 0; run < layer->inputs; run += INT8_RUN) {
        float positive[2][STRIP] = {{0}}, negative[2][STRIP] = {{0}};
        for (size_t i = run; i < min_size(run + INT8_RUN, layer->inputs); i++) {
            const size_t half = i % INT8_QUAD / 2;
            for (size_t j = 0; j < count; j++) {
                float weight = weights[i * layer->outputs + j];
                positive[half][j] += larger(weight, 0);
                negative[half][j] += larger(-weight, 0);
                scales[j] = larger(scales[j], fabsf(weight) * (1.F / INT8_MAX));
            }
        }
        for (size_t half = 0; half < 2; half++)
            for (size_t j = 0; j < count; j++)
                scales[j] = larger(scales[j], larger(positive[half][j], negative[half][j]) * (1.F / HALF_RUN_LIMIT));
    }
}

/* Where the quad of weights from input i to output j is kept. */
ALWAYS_INLINE int8_t *quad_at(const Int8Layer *layer, size_t i, size_t j) {
    if (layer->in_panels)
        return layer->weights + (j / INT8_PANEL * layer->depth + i) * INT8_PANEL + j % INT8_PANEL * INT8_QUAD;
    return layer->weights + j * layer->depth + i;
}

VECTORISED(round_strip, (void *context, size_t strip, int worker), (context, strip, worker)) {
    (void)worker;
    const Rounding *rounding = context;
    const Int8Layer layer = *rounding->layer;
    const size_t first = strip * STRIP, count = min_size(STRIP, layer.outputs - first);
    const float *weights = rounding->weights + first, *scales = layer.scales + first;
    int32_t sums[STRIP] = {0};
    choose_scales(&layer, weights, count, layer.scales + first);
    for (size_t i = 0; i < layer.inputs; i += INT8_QUAD) {
        uint32_t quads[STRIP] = {0};
        for (size_t q = 0; q < min_size(INT8_QUAD, layer.inputs - i); q++)
            for (size_t j = 0; j < count; j++) {
                int32_t rounded = (int32_t)rintf(weights[(i + q) * layer.outputs + j] / scales[j]);
                sums[j] += rounded;
                quads[j] |= (uint32_t)(rounded & UINT8_MAX) << (8 * q);
            }
        for (size_t j = 0; j < count; j++)
            memcpy(quad_at(&layer, i, first + j), &quads[j], INT8_QUAD);
    }
    for (size_t j = 0; j < count; j++)
        layer.sums[first + j] = (float)sums[j] * scales[j];
}

Int8Layer *int8_layer_create(const float *weights, const float *bias, size_t inputs, size_t outputs, Pool *pool) {
    const size_t padded = round_up(outputs, INT8_PANEL), depth = round_up(inputs, INT8_QUAD);
    Int8Layer *layer = allocate(1, sizeof *layer);
    *layer = (Int8Layer){.inputs = inputs,
                         .outputs = outputs,
                         .depth = depth,
                         .in_panels = suits_own_kernel(inputs * outputs),
                         .weights = allocate_large(padded, depth),
                         .scales = allocate(padded, sizeof(float)),
                         .sums = allocate(padded, sizeof(float)),
                         .bias = allocate(padded, sizeof(float))};
    if (bias)
        memcpy(layer->bias, bias, outputs * sizeof *bias);
    parallel_for(pool, pieces_of(outputs, STRIP), round_strip, &(Rounding){layer, weights});
    return layer;
}

void int8_layer_free(Int8Layer *layer) {
    if (!layer)
        return;
    free(layer->weights);
    free(layer->scales);
    free(layer->sums);
    free(layer->bias);
    free(layer);
}

size_t int8_scratch_bytes(size_t inputs, size_t rows) {
    return round_up(rows, INT8_TILE_ROWS) * (sizeof(Int8Range) + round_up(inputs, INT8_QUAD));
}

static void round_rows(const Int8Layer *layer, const float *in, size_t rows, uint8_t *bytes, Int8Range *ranges) {
    for (size_t r = 0; r < rows; r++, in += layer->inputs, bytes += layer->depth) {
        float lowest = in[0], highest = in[0];
        for (size_t i = 0; i < layer->inputs; i++) {
            lowest = in[i] < lowest ? in[i] : lowest;
            highest = larger(in[i], highest);
        }
        ranges[r] = int8_range(lowest, highest);
        const float factor = 1 / ranges[r].step;
        for (size_t i = 0; i < layer->inputs; i++)
            bytes[i] = (uint8_t)rintf(larger((in[i] - lowest) * factor, 0));
    }
}

/* Turns the integer sums in out into floats, by the operations that the AVX2 kernel uses. */
VECTORISED(scale_sums, (const Int8Layer *layer, const Int8Range *ranges, size_t rows, float *out),
           (layer, ranges, rows, out)) {
    typedef int32_t Sum __attribute__((may_alias));
    const float *scales = layer->scales, *sums = layer->sums, *bias = layer->bias;
    const size_t outputs = layer->outputs;
    for (size_t r = 0; r < rows; r++, out += outputs) {
        const Int8Range range = ranges[r];
#pragma omp simd
        for (size_t j = 0; j < outputs; j++)
            out[j] = fmaf((float)((const Sum *)out)[j] * range.step, scales[j], fmaf(range.lowest, sums[j], bias[j]));
    }
}

static void apply_to_block(const Int8Layer *layer, const float *in, size_t rows, float *out, void *scratch) {
    Int8Range *ranges = scratch;
    /* The padding of a row may hold anything, because its weights are zero. */
    uint8_t *bytes = (uint8_t *)(ranges + round_up(rows, INT8_TILE_ROWS));
#if defined(__x86_64__)
    if (cpu_level() != CPU_PLAIN && layer->inputs >= VECTOR_FLOATS)
        int8_round_avx2(layer, in, rows, bytes, ranges);
    else
        round_rows(layer, in, rows, bytes, ranges);
    if (layer->in_panels) {
        int8_multiply_avx2(layer, bytes, ranges, rows, out);
        return;
    }
#else
    round_rows(layer, in, rows, bytes, ranges);
#endif
    int8_product(rows, layer->outputs, layer->depth, bytes, layer->depth, layer->weights, (int32_t *)out);
    scale_sums(layer, ranges, rows, out);
}

/* While the weights fit the cache, a few rows at a time keep the inputs and outputs there too. */
void int8_layer_apply(const Int8Layer *layer, const float *in, size_t rows, float *out, void *scratch) {
    const size_t block = layer->in_panels && layer->depth * layer->outputs <= CACHED_WEIGHTS ? BLOCK_ROWS : rows;
    for (size_t r = 0; r < rows; r += block)
        apply_to_block(layer, in + r * layer->inputs, min_size(block, rows - r), out + r * layer->outputs, scratch);
}
