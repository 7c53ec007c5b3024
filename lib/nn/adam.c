#include "lib/nn/adam.h"

#include <math.h>

#include "lib/math/cpu.h"

#define MEAN_DECAY 0.9F
#define VARIANCE_DECAY 0.999F
#define EPSILON 1e-8F
/* Keeps the moments of a weight without gradient from decaying into denormal numbers, which are very slow. */
#define FLOOR 1e-30F

float adam_step_size(double rate, long step) {
    return (float)(rate * sqrt(1 - pow(VARIANCE_DECAY, (double)step)) / (1 - pow(MEAN_DECAY, (double)step)));
}

KERNEL(adam_update,
       (float *restrict weights, const float *restrict gradient, float *restrict mean, float *restrict variance,
        size_t count, float step_size),
       (weights, gradient, mean, variance, count, step_size)) {
    for (size_t i = 0; i < count; i++) {
        mean[i] = MEAN_DECAY * mean[i] + (1 - MEAN_DECAY) * gradient[i] + FLOOR;
        variance[i] = VARIANCE_DECAY * variance[i] + (1 - VARIANCE_DECAY) * gradient[i] * gradient[i] + FLOOR;
        weights[i] -= step_size * mean[i] / (sqrtf(variance[i]) + EPSILON);
    }
}
