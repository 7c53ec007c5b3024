/* The arithmetic of one LSTM cell and of one logit, for the kernels of every back end. */
#ifndef DIADEM_READNET_RULES_H
#define DIADEM_READNET_RULES_H

#include "lib/nn/rules.h"
#include "lib/readnet/device.h"

/* The other strand has the same tokens backwards. So it needs no input products of its own: each direction's weights
 * just walk the same rows the other way. */
RULE size_t walk_token(const LstmRun *run, Walk walk, size_t step) {
    return walk.start + (walk.strand == run->direction ? step : walk.length - 1 - step);
}

/* Where the token's output state starts in LstmRun.outputs. */
RULE size_t walk_output(const LstmRun *run, Walk walk, size_t token) {
    return (2 * (walk.strand * run->tokens + token) + run->direction) * run->size;
}

/* The input gate is 1 - forget. */
RULE float cell_after(float cell, float candidate, float forget) {
    return candidate + forget * (cell - candidate);
}

/* Gradients of the cell state before a step, and of the gates before their tanh or sigmoid. */
typedef struct {
    float cell, candidate, forget, output;
} CellGradient;

/* `cell` is the state before the step, and `squashed` the tanh of that after it. */
RULE CellGradient cell_gradient(float cell, float candidate, float forget, float output, float squashed,
                                float d_next_cell, float d_next_state) {
    const float d_sum = d_next_cell + tanh_gradient(squashed, d_next_state * output);
    const float d_candidate = d_sum * (1 - forget);
    const CellGradient gradient = {d_sum * forget, tanh_gradient(candidate, d_candidate),
                                   d_candidate * forget * (cell - candidate),
                                   d_next_state * squashed * output * (1 - output)};
    return gradient;
}

/* Errors too small to matter are dropped: further back they would become denormal numbers, which are very slow. */
RULE float logit_gradient(float probability, bool is_label) {
    const float negligible = 1e-7F;
    return is_label ? probability - 1 : probability > negligible ? probability : 0;
}

#endif
