#include "lib/readnet/kernels.h"

#include <math.h>
#include <string.h>

#include "lib/nn/prefetch.h"
#include "lib/readnet/network.h"

enum { GATHER_AHEAD = 16 }; /* about as many cache misses as a core can have under way */

KERNEL(embedding_gather, (const Embedding *embedding, const uint32_t *tokens, size_t count, float *out),
       (embedding, tokens, count, out)) {
    const size_t width = embedding->width;
    const float *floats = embedding->floats, *scales = embedding->scales;
    const int8_t *bytes = embedding->bytes;
    for (size_t t = 0; t < count; t++, out += width) {
        size_t row = tokens[t] * width, coming = tokens[t + GATHER_AHEAD < count ? t + GATHER_AHEAD : t] * width;
        if (floats) {
            prefetch_row(floats + coming, width);
#pragma omp simd
            for (size_t i = 0; i < width; i++)
                out[i] = floats[row + i];
        } else {
            prefetch_bytes(bytes + coming, width);
#pragma omp simd
            for (size_t i = 0; i < width; i++)
                out[i] = (float)bytes[row + i] * scales[i];
        }
    }
}

void rows_transpose(const float *in, size_t rows, size_t width, float *out) {
    for (size_t i = 0; i < width; i++)
        for (size_t r = 0; r < rows; r++)
            out[i * rows + r] = in[r * width + i];
}

KERNEL(pool_forward, (const float *in, size_t rows, size_t width, float *pooled), (in, rows, width, pooled)) {
    float *mean = pooled, *largest = pooled + width;
    for (size_t i = 0; i < width; i++)
        mean[i] = largest[i] = in[i];
    for (size_t r = 1; r < rows; r++) {
#pragma omp simd
        for (size_t i = 0; i < width; i++) {
            float value = in[r * width + i], so_far = largest[i];
            mean[i] += value;
            largest[i] = value > so_far ? value : so_far;
        }
    }
    for (size_t i = 0; i < width; i++)
        mean[i] /= (float)rows;
}

KERNEL(pool_backward,
       (const float *in, size_t rows, size_t width, const float *maxima, const float *d_pooled, float *d_in),
       (in, rows, width, maxima, d_pooled, d_in)) {
    float largest[NETWORK_MAX_WIDTH];
    memcpy(largest, maxima, width * sizeof *maxima);
    const float share = 1 / (float)rows;
    for (size_t r = 0; r < rows; r++, in += width, d_in += width) {
#pragma omp simd
        for (size_t i = 0; i < width; i++) {
            float wanted = largest[i], d_largest = d_pooled[width + i];
            bool found = in[i] == wanted;
            d_in[i] = d_pooled[i] * share + (found ? d_largest : 0);
            largest[i] = found ? INFINITY : wanted; /* of equal values, only the first gets the gradient */
        }
    }
}
