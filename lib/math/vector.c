#include "lib/math/vector.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "lib/math/cpu.h"

enum { LANES = 32 }; /* enough independent sums to hide the adder's latency */

VECTORISED(dot, (const float *a, const float *b, size_t count, float *result), (a, b, count, result)) {
    float lanes[LANES] = {0};
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            lanes[lane] += a[i + lane] * b[i + lane];
    float sum = 0;
    for (; i < count; i++)
        sum += a[i] * b[i];
    for (size_t lane = 0; lane < LANES / 4; lane++)
        sum += (lanes[lane] + lanes[lane + LANES / 4]) + (lanes[lane + LANES / 2] + lanes[lane + 3 * LANES / 4]);
    *result = sum;
}

float vector_dot(const float *a, const float *b, size_t count) {
    float result = 0;
    dot(a, b, count, &result);
    return result;
}

KERNEL(vector_add_scaled, (float *restrict sum, const float *values, float factor, size_t count),
       (sum, values, factor, count)) {
    for (size_t i = 0; i < count; i++)
        sum[i] += factor * values[i];
}

/* Magnitudes order like their bits, and an integer maximum is one that the compiler may vectorise. */
VECTORISED(largest_magnitude, (const float *values, size_t count, float *result), (values, count, result)) {
    int32_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        int32_t bits = 0;
        memcpy(&bits, &values[i], sizeof bits);
        bits &= INT32_MAX;
        largest = bits > largest ? bits : largest;
    }
    memcpy(result, &largest, sizeof largest);
}

float vector_largest_magnitude(const float *values, size_t count) {
    float result = 0;
    largest_magnitude(values, count, &result);
    return result;
}

size_t vector_argmax(const float *values, size_t count) {
    size_t best = 0;
    for (size_t i = 1; i < count; i++)
        if (values[i] > values[best])
            best = i;
    return best;
}

void softmax(float *values, size_t count) {
    float largest = values[vector_argmax(values, count)];
    float sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i] = expf(values[i] - largest);
    for (size_t i = 0; i < count; i++)
        values[i] /= sum;
}
