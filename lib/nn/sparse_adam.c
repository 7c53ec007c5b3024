#include "lib/nn/sparse_adam.h"

#include <math.h>
#include <string.h>

#include "lib/math/vector.h"
#include "lib/nn/prefetch.h"
#include "lib/nn/rules.h"

enum { AHEAD = 12, ROWS_PER_LINE = CACHE_LINE_BYTES / sizeof(float), LANES = 8 };

static uint32_t scramble(uint32_t value) {
    const uint32_t golden_ratio = 0x9E3779B1U;
    return value * golden_ratio;
}

void sparse_adam_lay_out(SparseAdam *adam, size_t width, size_t most_tokens, Arena *arena) {
    *adam = (SparseAdam){.width = width, .slot_bits = 1};
    while ((size_t)1 << adam->slot_bits < 2 * most_tokens)
        adam->slot_bits++;
    adam->slots = arena_take(arena, (size_t)1 << adam->slot_bits, sizeof *adam->slots);
    adam->rows = arena_take(arena, most_tokens, sizeof *adam->rows);
    adam->gradients = arena_take(arena, most_tokens, sizeof *adam->gradients);
    adam->chosen = arena_take(arena, most_tokens, sizeof *adam->chosen);
}

void sparse_adam_begin(SparseAdam *adam, size_t part, size_t parts) {
    adam->part = part;
    adam->parts = parts;
    adam->count = 0;
    memset(adam->slots, 0, sizeof *adam->slots << adam->slot_bits);
}

void sparse_adam_add(SparseAdam *adam, const uint32_t *tokens, size_t count, float *gradients) {
    const uint32_t mask = (1U << adam->slot_bits) - 1;
    size_t chosen = 0;
    for (uint32_t t = 0; t < count; t++) { /* without a branch; rows whose variances share a line share a part */
        adam->chosen[chosen] = t;
        chosen += scramble(tokens[t] / ROWS_PER_LINE) * (uint64_t)adam->parts >> 32 == adam->part;
    }
    for (size_t i = 0; i < chosen; i++) {
        const uint32_t row = tokens[adam->chosen[i]];
        float *gradient = gradients + adam->chosen[i] * adam->width;
        uint32_t slot = scramble(row) >> (32 - adam->slot_bits);
        while (adam->slots[slot] && adam->rows[adam->slots[slot] - 1] != row)
            slot = (slot + 1) & mask;
        if (adam->slots[slot]) {
            vector_add_scaled(adam->gradients[adam->slots[slot] - 1], gradient, 1, adam->width);
        } else {
            adam->rows[adam->count] = row;
            adam->gradients[adam->count++] = gradient;
            adam->slots[slot] = (uint32_t)adam->count;
        }
    }
}

ALWAYS_INLINE float mean_square(const float *values, size_t count) {
    typedef float Lanes __attribute__((vector_size(LANES * sizeof(float)), aligned(sizeof(float)), may_alias));
    Lanes sums = {0};
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        sums += *(const Lanes *)(values + i) * *(const Lanes *)(values + i);
    float sum = ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]));
    for (; i < count; i++)
        sum += values[i] * values[i];
    return sum / (float)count;
}

float sparse_adam_step_size(double rate, long step) {
    return (float)(rate * sqrt(1 - pow(ADAM_VARIANCE_DECAY, (double)step)));
}

KERNEL(sparse_adam_apply, (const SparseAdam *adam, float *table, float *variances, float step_size),
       (adam, table, variances, step_size)) {
    const size_t width = adam->width;
    for (size_t r = 0; r < adam->count; r++) {
        const size_t coming = r + AHEAD < adam->count ? r + AHEAD : r;
        prefetch_row(table + adam->rows[coming] * width, width);
        prefetch_row(adam->gradients[coming], width);
        prefetch_row(variances + adam->rows[coming], 1);

        const float *gradient = adam->gradients[r];
        float *row = table + adam->rows[r] * width;
        const float factor = sparse_adam_rule(mean_square(gradient, width), variances + adam->rows[r], step_size);
#pragma omp simd
        for (size_t i = 0; i < width; i++)
            row[i] -= factor * gradient[i];
    }
}
