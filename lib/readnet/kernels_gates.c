#include "lib/readnet/kernels.h"

#include <math.h>

#include "lib/nn/prefetch.h"

ALWAYS_INLINE float clamp(float x, float limit) {
    x = x < limit ? x : limit;
    return x > -limit ? x : -limit;
}

/* scale * tanh(scale * x), by minimax rational fits, which vectorise where libm's tanhf does not. The scale is a
 * constant, so the compiler folds it into the coefficients. */
ALWAYS_INLINE float scaled_tanh(float x, float scale, bool precise) {
    const float a = scale * scale, aa = a * a;
    x = clamp(x, (precise ? 8.5F : 5.0F) / scale);
    const float s = x * x;
    if (!precise)
        return x * (a + s * (aa * 0.102491628F + s * (aa * a * 0.000671830083F))) /
               (1 + s * (a * 0.435558962F + s * (aa * 0.0128363495F)));
    const float t = a * s;
    return a * x * (1 + t * (0.134125014F + t * (0.00353314569F + t * (2.12368136e-05F + t * 1.4250047e-08F)))) /
           (1 + t * (0.467458252F + t * (0.0260193856F + t * (0.000334743482F + t * 8.13715986e-07F))));
}

ALWAYS_INLINE float tanh_of(float x, bool precise) {
    return scaled_tanh(x, 1, precise);
}

ALWAYS_INLINE float sigmoid_of(float x, bool precise) {
    return 0.5F + scaled_tanh(x, 0.5F, precise);
}

ALWAYS_INLINE void tanh_each(float *values, size_t count, bool precise) {
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        values[i] = tanh_of(values[i], precise);
}

KERNEL(tanh_forward, (float *values, size_t count, bool precise), (values, count, precise)) {
    if (precise)
        tanh_each(values, count, true);
    else
        tanh_each(values, count, false);
}

KERNEL(tanh_backward, (const float *outputs, float *gradient, size_t count), (outputs, gradient, count)) {
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        gradient[i] *= 1 - outputs[i] * outputs[i];
}

/* exp(x) for x <= 0, good to 2e-7 of its value: 2^n times a Taylor polynomial of the remainder. */
ALWAYS_INLINE float exp_of(float x) {
    const float lowest = -60, log2_high = 0.693359375F, log2_low = -2.12194440e-4F;
    const uint32_t exponent_bias = 127, mantissa_bits = 23;
    x = x > lowest ? x : lowest;
    int32_t n = (int32_t)(x * (float)M_LOG2E - 0.5F);
    float r = x - (float)n * log2_high - (float)n * log2_low;
    union {
        uint32_t bits;
        float value;
    } power = {((uint32_t)n + exponent_bias) << mantissa_bits};
    return power.value *
           (1 + r * (1 + r * (0.5F + r * (1.F / 6 + r * (1.F / 24 + r * (1.F / 120 + r * (1.F / 720)))))));
}

/* In lanes, so that every instruction set adds in the same order. */
ALWAYS_INLINE float sum_of(const float *values, size_t count) {
    enum { LANES = 8 };
    float lanes[LANES] = {0}, sum = 0;
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            lanes[lane] += values[i + lane];
    for (; i < count; i++)
        sum += values[i];
    for (size_t lane = 0; lane < LANES; lane++)
        sum += lanes[lane];
    return sum;
}

KERNEL(position_softmax_forward, (const float *scores, size_t positions, size_t heads, size_t padding, float *weights),
       (scores, positions, heads, padding, weights)) {
    rows_transpose(scores, positions, heads, weights);
    for (size_t head = 0; head < heads; head++, weights += positions) {
        float largest = padding ? 0 : weights[0];
        for (size_t t = 0; t < positions; t++)
            largest = weights[t] > largest ? weights[t] : largest;
        for (size_t t = 0; t < positions; t++)
            weights[t] = exp_of(weights[t] - largest);
        float sum = padding ? (float)padding * exp_of(-largest) : 0;
        sum += sum_of(weights, positions);
        const float share = 1 / sum;
        for (size_t t = 0; t < positions; t++)
            weights[t] *= share;
    }
}

void position_softmax_backward(const float *weights, size_t positions, size_t heads, float *gradient) {
    for (size_t head = 0; head < heads; head++, weights += positions) {
        float mean = 0;
        for (size_t t = 0; t < positions; t++)
            mean += weights[t] * gradient[t * heads + head];
        for (size_t t = 0; t < positions; t++)
            gradient[t * heads + head] = weights[t] * (gradient[t * heads + head] - mean);
    }
}

ALWAYS_INLINE size_t token_at(const Walk *walk, size_t step) {
    return (size_t)(walk->first + (ptrdiff_t)step * walk->step);
}

ALWAYS_INLINE void activate_gates(const float *from_input, const float *from_state, size_t size, bool precise,
                                  float *gates) {
#pragma omp simd
    for (size_t i = 0; i < size; i++) {
        gates[i] = tanh_of(from_input[i] + from_state[i], precise);
        gates[size + i] = sigmoid_of(from_input[size + i] + from_state[size + i], precise);
        gates[2 * size + i] = sigmoid_of(from_input[2 * size + i] + from_state[2 * size + i], precise);
    }
}

ALWAYS_INLINE void update_cells(const float *gates, size_t size, bool precise, float *cell, float *kept_cell,
                                float *state, float *output) {
#pragma omp simd
    for (size_t i = 0; i < size; i++) {
        float next_cell = gates[i] + gates[size + i] * (cell[i] - gates[i]);
        float next_state = gates[2 * size + i] * tanh_of(next_cell, precise);
        cell[i] = kept_cell[i] = next_cell;
        state[i] = output[i] = next_state;
    }
}

/* Two passes, because one long chain of dependent operations would leave the vector units waiting. A step touches one
 * short row for each walk: too many streams for the hardware to prefetch. */
ALWAYS_INLINE void step_forward(const LstmRun *run, size_t count, size_t step, bool precise) {
    const size_t size = run->size, width = 3 * size;
    const bool training = run->token_cells != NULL;
    for (size_t w = 0; w < count; w++) {
        const Walk *walk = &run->walks[w];
        size_t token = token_at(walk, step);
        float *from_input = run->token_gates + token * width, *from_state = run->gates + w * width;
        prefetch_row(run->outputs + (walk->strand_offset + token) * 2 * size, size);
        if (step + 1 < walk->length)
            prefetch_row(run->token_gates + token_at(walk, step + 1) * width, width);
        activate_gates(from_input, from_state, size, precise, training ? from_input : from_state);
    }
    for (size_t w = 0; w < count; w++) {
        size_t token = token_at(&run->walks[w], step);
        float *cell = run->cell + w * size;
        update_cells(training ? run->token_gates + token * width : run->gates + w * width, size, precise, cell,
                     training ? run->token_cells + token * size : cell, run->state + w * size,
                     run->outputs + (run->walks[w].strand_offset + token) * 2 * size);
    }
}

KERNEL(lstm_step_forward, (const LstmRun *run, size_t count, size_t step), (run, count, step)) {
    if (run->precise)
        step_forward(run, count, step, true);
    else
        step_forward(run, count, step, false);
}

ALWAYS_INLINE void walk_backward(const LstmRun *run, size_t w, size_t step, bool precise) {
    const size_t size = run->size, token = token_at(&run->walks[w], step);
    const float *cell = run->token_cells + token * size, *d_output = run->outputs + token * 2 * size;
    const float *earlier_cell = step ? run->token_cells + token_at(&run->walks[w], step - 1) * size : run->initial_cell;
    const float *d_state = run->state + w * size;
    float *gates = run->token_gates + token * 3 * size, *d_gates = run->gates + w * 3 * size;
    float *d_cell = run->cell + w * size;
#pragma omp simd
    for (size_t i = 0; i < size; i++) {
        float candidate = gates[i], forget = gates[size + i], output = gates[2 * size + i];
        float squashed = tanh_of(cell[i], precise), d_next_state = d_state[i] + d_output[i];
        float d_next_cell = d_cell[i] + d_next_state * output * (1 - squashed * squashed);
        float d_candidate = d_next_cell * (1 - forget);
        gates[i] = d_gates[i] = d_candidate * (1 - candidate * candidate);
        gates[size + i] = d_gates[size + i] = d_candidate * forget * (earlier_cell[i] - candidate);
        gates[2 * size + i] = d_gates[2 * size + i] = d_next_state * squashed * output * (1 - output);
        d_cell[i] = d_next_cell * forget;
    }
}

KERNEL(lstm_step_backward, (const LstmRun *run, size_t count, size_t step), (run, count, step)) {
    const size_t size = run->size;
    for (size_t w = 0; w < count; w++) {
        if (step >= 2) {
            size_t next = token_at(&run->walks[w], step - 1);
            prefetch_row(run->token_gates + next * 3 * size, 3 * size);
            prefetch_row(run->outputs + next * 2 * size, size);
            prefetch_row(run->token_cells + token_at(&run->walks[w], step - 2) * size, size);
        }
        if (run->precise)
            walk_backward(run, w, step, true);
        else
            walk_backward(run, w, step, false);
    }
}
