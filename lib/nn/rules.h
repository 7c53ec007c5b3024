/* The arithmetic of single values that a CPU's loops and a GPU's kernels share. */
#ifndef DIADEM_NN_RULES_H
#define DIADEM_NN_RULES_H

#include <math.h>

#ifdef __CUDACC__
#define RULE static inline __device__
#else
#define RULE static inline __attribute__((always_inline))
#endif

#define ADAM_MEAN_DECAY 0.9F
#define ADAM_VARIANCE_DECAY 0.999F
#define ADAM_EPSILON 1e-8F

/* A value that is not a number stays one, so that it reaches the result. */
RULE float relu_of(float x) {
    return x < 0 ? 0 : x;
}

RULE float relu_gradient(float output, float d_output) {
    return output > 0 ? d_output : 0;
}

RULE float tanh_gradient(float output, float d_output) {
    return d_output * (1 - output * output);
}

/* The floor keeps the moments of a weight without gradient from decaying into denormal numbers, which are very slow. */
RULE void adam_rule(float *weight, float gradient, float *mean, float *variance, float step_size) {
    const float floor = 1e-30F;
    *mean = ADAM_MEAN_DECAY * *mean + (1 - ADAM_MEAN_DECAY) * gradient + floor;
    *variance = ADAM_VARIANCE_DECAY * *variance + (1 - ADAM_VARIANCE_DECAY) * gradient * gradient + floor;
    *weight -= step_size * *mean / (sqrtf(*variance) + ADAM_EPSILON);
}

/* Updates a row's variance from the mean square of its gradient, and returns the multiple of the gradient to subtract.
 */
RULE float sparse_adam_rule(float mean_square, float *variance, float step_size) {
    *variance = ADAM_VARIANCE_DECAY * *variance + (1 - ADAM_VARIANCE_DECAY) * mean_square;
    return step_size / (sqrtf(*variance) + ADAM_EPSILON);
}

#endif
