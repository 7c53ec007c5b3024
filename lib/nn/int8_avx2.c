#include "lib/nn/int8.h"

#if defined(__x86_64__)

#include <immintrin.h>
#include <stdbool.h>
#include <string.h>

#include "lib/base/memory.h"

#define AVX2 __attribute__((target("avx2,fma")))
#define AVX2_INLINE AVX2 static inline __attribute__((always_inline))

enum {
    LANES = 8,
    TILE_ROWS = INT8_TILE_ROWS,
    TILE_VECTORS = INT8_PANEL / LANES,
};

/* The lowest of one vector and the highest of another, folded together by negating the second. */
AVX2_INLINE Int8Range range_of(__m256 lowest, __m256 highest) {
    __m256 negated = _mm256_xor_ps(highest, _mm256_set1_ps(-0.F));
    __m256 both = _mm256_min_ps(_mm256_unpacklo_ps(lowest, negated), _mm256_unpackhi_ps(lowest, negated));
    __m128 half = _mm_min_ps(_mm256_castps256_ps128(both), _mm256_extractf128_ps(both, 1));
    half = _mm_min_ps(half, _mm_movehl_ps(half, half));
    return int8_range(half[0], -half[1]);
}

AVX2_INLINE __m256i round_vector(const float *in, __m256 lowest, __m256 factor) {
    return _mm256_cvtps_epi32(_mm256_mul_ps(_mm256_sub_ps(_mm256_loadu_ps(in), lowest), factor));
}

/* Packing works within each half of a vector, so the quads come out shuffled. */
AVX2_INLINE __m256i pack_bytes(__m256i a, __m256i b, __m256i c, __m256i d) {
    __m256i bytes = _mm256_packus_epi16(_mm256_packs_epi32(a, b), _mm256_packs_epi32(c, d));
    return _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

/* The last vector of a row overlaps the one before it. */
AVX2_INLINE Int8Range measure_row(const float *in, size_t inputs) {
    __m256 lowest = _mm256_loadu_ps(in + inputs - LANES), highest = lowest;
    for (size_t i = 0; i + LANES < inputs; i += LANES) {
        lowest = _mm256_min_ps(lowest, _mm256_loadu_ps(in + i));
        highest = _mm256_max_ps(highest, _mm256_loadu_ps(in + i));
    }
    return range_of(lowest, highest);
}

AVX2_INLINE void round_row(const float *in, size_t inputs, Int8Range range, uint8_t *bytes) {
    const __m256 lowest = _mm256_set1_ps(range.lowest), factor = _mm256_set1_ps(1 / range.step);
    size_t i = 0;
    for (; i + sizeof(__m256i) <= inputs; i += sizeof(__m256i)) {
        __m256i parts[4];
        for (size_t part = 0; part < 4; part++)
            parts[part] = round_vector(in + i + part * LANES, lowest, factor);
        _mm256_storeu_si256((__m256i *)(bytes + i), pack_bytes(parts[0], parts[1], parts[2], parts[3]));
    }
    for (; i < inputs; i += LANES) {
        const size_t start = min_size(i, inputs - LANES);
        __m256i part = round_vector(in + start, lowest, factor);
        _mm_storel_epi64((__m128i *)(bytes + start), _mm256_castsi256_si128(pack_bytes(part, part, part, part)));
    }
}

/* Two passes, so that the rows' long chains of dependent operations overlap. */
AVX2_INLINE void round_rows(const float *in, size_t inputs, size_t depth, size_t rows, uint8_t *bytes,
                            Int8Range *ranges) {
    for (size_t r = 0; r < rows; r++)
        ranges[r] = measure_row(in + r * inputs, inputs);
    for (size_t r = 0; r < rows; r++)
        round_row(in + r * inputs, inputs, ranges[r], bytes + r * depth);
}

AVX2 void int8_round_avx2(const Int8Layer *layer, const float *in, size_t rows, uint8_t *bytes, Int8Range *ranges) {
    if (layer->inputs == INT8_RUN)
        round_rows(in, INT8_RUN, INT8_RUN, rows, bytes, ranges);
    else
        round_rows(in, layer->inputs, layer->depth, rows, bytes, ranges);
}

typedef struct {
    __m256i at[TILE_ROWS][TILE_VECTORS];
} Tile;

/* Sets the 16-bit sums to the products of the quad at input i, or adds those to them. */
AVX2_INLINE void multiply_quad(const uint8_t *bytes, size_t depth, const int8_t *panel, size_t i, bool first,
                               Tile *sums) {
    __m256i weights[TILE_VECTORS];
    for (size_t v = 0; v < TILE_VECTORS; v++)
        weights[v] = _mm256_load_si256((const __m256i *)(panel + i * INT8_PANEL) + v);
    for (size_t r = 0; r < TILE_ROWS; r++) {
        int32_t quad = 0;
        memcpy(&quad, bytes + r * depth + i, sizeof quad);
        for (size_t v = 0; v < TILE_VECTORS; v++) {
            __m256i sum = _mm256_maddubs_epi16(_mm256_set1_epi32(quad), weights[v]);
            if (!first)
                sum = _mm256_add_epi16(sums->at[r][v], sum);
            __asm__("" : "+x"(sum)); /* or the compiler reorders the additions until it runs out of registers */
            sums->at[r][v] = sum;
        }
    }
}

/* Sets the 32-bit totals to the products of `count` inputs from `start`, or adds those to them. */
AVX2_INLINE void multiply_run(const uint8_t *bytes, size_t depth, const int8_t *panel, size_t start, size_t count,
                              bool first, Tile *totals) {
    Tile sums;
    multiply_quad(bytes, depth, panel, start, true, &sums);
#pragma GCC unroll 8
    for (size_t i = INT8_QUAD; i < count; i += INT8_QUAD)
        multiply_quad(bytes, depth, panel, start + i, false, &sums);
    for (size_t r = 0; r < TILE_ROWS; r++)
        for (size_t v = 0; v < TILE_VECTORS; v++) {
            __m256i wide = _mm256_madd_epi16(sums.at[r][v], _mm256_set1_epi16(1));
            totals->at[r][v] = first ? wide : _mm256_add_epi32(totals->at[r][v], wide);
        }
}

/* Makes TILE_ROWS x INT8_PANEL outputs, whose rows are `stride` apart. */
AVX2_INLINE void multiply_tile(const Int8Layer *layer, size_t depth, const uint8_t *bytes, const Int8Range *ranges,
                               size_t column, float *out, size_t stride) {
    const int8_t *panel = layer->weights + column * depth;
    Tile totals;
    size_t start = min_size(depth, INT8_RUN);
    if (depth >= INT8_RUN)
        multiply_run(bytes, depth, panel, 0, INT8_RUN, true, &totals);
    else
        multiply_run(bytes, depth, panel, 0, depth, true, &totals);
    for (; start + INT8_RUN <= depth; start += INT8_RUN)
        multiply_run(bytes, depth, panel, start, INT8_RUN, false, &totals);
    if (start < depth)
        multiply_run(bytes, depth, panel, start, depth - start, false, &totals);
#pragma GCC unroll 4
    for (size_t v = 0; v < TILE_VECTORS; v++) {
        const size_t j = column + v * LANES;
        const __m256 sums = _mm256_loadu_ps(layer->sums + j), bias = _mm256_loadu_ps(layer->bias + j);
        const __m256 scales = _mm256_loadu_ps(layer->scales + j);
#pragma GCC unroll 4
        for (size_t r = 0; r < TILE_ROWS; r++) {
            __m256 base = _mm256_fmadd_ps(_mm256_set1_ps(ranges[r].lowest), sums, bias);
            __m256 steps = _mm256_mul_ps(_mm256_cvtepi32_ps(totals.at[r][v]), _mm256_set1_ps(ranges[r].step));
            _mm256_storeu_ps(out + r * stride + v * LANES, _mm256_fmadd_ps(steps, scales, base));
        }
    }
}

/* A tile that overhangs the output. */
AVX2 __attribute__((noinline)) static void multiply_edge(const Int8Layer *layer, const uint8_t *bytes,
                                                         const Int8Range *ranges, size_t rows, size_t column,
                                                         float *out) {
    float tile[TILE_ROWS * INT8_PANEL];
    multiply_tile(layer, layer->depth, bytes, ranges, column, tile, INT8_PANEL);
    for (size_t r = 0; r < min_size(rows, TILE_ROWS); r++)
        memcpy(out + r * layer->outputs, tile + r * INT8_PANEL,
               min_size(INT8_PANEL, layer->outputs - column) * sizeof *tile);
}

/* One panel of weights against every row. */
AVX2_INLINE void multiply_panel(const Int8Layer *given, size_t depth, const uint8_t *bytes, const Int8Range *ranges,
                                size_t rows, size_t column, float *out) {
    const Int8Layer layer = *given; /* a copy cannot be changed by the stores to out */
    const size_t whole_rows = column + INT8_PANEL <= layer.outputs ? rows / TILE_ROWS * TILE_ROWS : 0;
    size_t r = 0;
    for (; r < whole_rows; r += TILE_ROWS)
        multiply_tile(&layer, depth, bytes + r * depth, ranges + r, column, out + r * layer.outputs + column,
                      layer.outputs);
    for (; r < rows; r += TILE_ROWS)
        multiply_edge(given, bytes + r * depth, ranges + r, rows - r, column, out + r * layer.outputs + column);
}

/* Compiled for one and for two runs as well, because with so few inputs the loops cost as much as the products. */
AVX2 void int8_multiply_avx2(const Int8Layer *layer, const uint8_t *bytes, const Int8Range *ranges, size_t rows,
                             float *out) {
    const size_t one_run = INT8_RUN, two_runs = 2 * one_run;
    for (size_t column = 0; column < layer->outputs; column += INT8_PANEL) {
        if (layer->depth == one_run)
            multiply_panel(layer, one_run, bytes, ranges, rows, column, out);
        else if (layer->depth == two_runs)
            multiply_panel(layer, two_runs, bytes, ranges, rows, column, out);
        else
            multiply_panel(layer, layer->depth, bytes, ranges, rows, column, out);
    }
}

#endif
