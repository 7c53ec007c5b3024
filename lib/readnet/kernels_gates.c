#include "lib/readnet/kernels.h"

#include <math.h>

#include "lib/nn/prefetch.h"
#include "lib/readnet/rules.h"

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
        gradient[i] = tanh_gradient(outputs[i], gradient[i]);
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

ALWAYS_INLINE void activate_gates(const float *from_input, const float *from_state, size_t size, bool precise,
                                  float *gates) {
#pragma omp simd
    for (size_t i = 0; i < size; i++) {
        gates[i] = tanh_of(from_input[i] + from_state[i], precise);
        gates[size + i] = sigmoid_of(from_input[size + i] + from_state[size + i], precise);
        gates[2 * size + i] = sigmoid_of(from_input[2 * size + i] + from_state[2 * size + i], precise);
    }
}

ALWAYS_INLINE void update_cells(const float *gates, size_t size, bool precise, float *cell, float *state,
                                float *output) {
#pragma omp simd
    for (size_t i = 0; i < size; i++) {
        const float next_cell = cell_after(cell[i], gates[i], gates[size + i]);
        cell[i] = next_cell;
        state[i] = output[i] = gates[2 * size + i] * tanh_of(next_cell, precise);
    }
}

ALWAYS_INLINE void keep_states(const LstmRun *run, size_t w, size_t token) {
    const float *cell = run->cell + w * run->size, *state = (const float *)run->state + w * run->size;
    float *kept_cell = (float *)run->token_cells + token * run->size;
    float *kept_state = (float *)run->token_states + token * run->size;
#pragma omp simd
    for (size_t i = 0; i < run->size; i++) {
        kept_cell[i] = cell[i];
        kept_state[i] = state[i];
    }
}

/* Two passes, because one long chain of dependent operations would leave the vector units waiting. A step touches one
 * short row for each walk: too many streams for the hardware to prefetch. */
ALWAYS_INLINE void step_forward(const LstmRun *run, size_t count, size_t step, bool precise) {
    const size_t size = run->size, width = 3 * size;
    const bool training = run->token_cells != NULL;
    float *token_gates = run->token_gates, *gates = run->gates, *outputs = run->outputs;
    for (size_t w = 0; w < count; w++) {
        const Walk walk = run->walks[w];
        const size_t token = walk_token(run, walk, step);
        float *from_input = token_gates + token * width, *from_state = gates + w * width;
        prefetch_row(outputs + walk_output(run, walk, token), size);
        if (step + 1 < walk.length)
            prefetch_row(token_gates + walk_token(run, walk, step + 1) * width, width);
        activate_gates(from_input, from_state, size, precise, training ? from_input : from_state);
    }
    for (size_t w = 0; w < count; w++) {
        const size_t token = walk_token(run, run->walks[w], step);
        if (training)
            keep_states(run, w, token);
        update_cells(training ? token_gates + token * width : gates + w * width, size, precise, run->cell + w * size,
                     (float *)run->state + w * size, outputs + walk_output(run, run->walks[w], token));
    }
}

KERNEL(lstm_step_forward, (const LstmRun *run, size_t count, size_t step, bool precise), (run, count, step, precise)) {
    const LstmRun own = *run; /* a copy cannot be changed by the stores */
    if (precise)
        step_forward(&own, count, step, true);
    else
        step_forward(&own, count, step, false);
}

/* A function of its own, because `omp simd` would keep a structure in its loop in memory. */
ALWAYS_INLINE void cell_backward(float cell, float d_state, size_t size, bool precise, float *gates, float *d_gates,
                                 float *d_cell) {
    const float squashed = tanh_of(cell_after(cell, gates[0], gates[size]), precise);
    const CellGradient d = cell_gradient(cell, gates[0], gates[size], gates[2 * size], squashed, *d_cell, d_state);
    gates[0] = d_gates[0] = d.candidate;
    gates[size] = d_gates[size] = d.forget;
    gates[2 * size] = d_gates[2 * size] = d.output;
    *d_cell = d.cell;
}

ALWAYS_INLINE void walk_backward(const LstmRun *run, size_t w, size_t step, bool precise) {
    const size_t size = run->size, token = walk_token(run, run->walks[w], step);
    const float *cell = (const float *)run->token_cells + token * size, *d_state = (const float *)run->state + w * size;
    const float *d_output = (const float *)run->outputs + walk_output(run, run->walks[w], token);
    float *gates = (float *)run->token_gates + token * 3 * size, *d_gates = (float *)run->gates + w * 3 * size;
    float *d_cell = run->cell + w * size;
#pragma omp simd
    for (size_t i = 0; i < size; i++)
        cell_backward(cell[i], d_state[i] + d_output[i], size, precise, gates + i, d_gates + i, d_cell + i);
}

KERNEL(lstm_step_backward, (const LstmRun *run, size_t count, size_t step, bool precise), (run, count, step, precise)) {
    const size_t size = run->size;
    for (size_t w = 0; w < count; w++) {
        if (step > 0) {
            const size_t next = walk_token(run, run->walks[w], step - 1);
            prefetch_row((const float *)run->token_gates + next * 3 * size, 3 * size);
            prefetch_row((const float *)run->outputs + walk_output(run, run->walks[w], next), size);
            prefetch_row((const float *)run->token_cells + next * size, size);
        }
        if (precise)
            walk_backward(run, w, step, true);
        else
            walk_backward(run, w, step, false);
    }
}
