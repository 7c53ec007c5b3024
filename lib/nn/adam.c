#include "lib/nn/adam.h"

#include <math.h>

#include "lib/math/cpu.h"
#include "lib/nn/rules.h"

float adam_step_size(double rate, long step) {
    return (float)(rate * sqrt(1 - pow(ADAM_VARIANCE_DECAY, (double)step)) / (1 - pow(ADAM_MEAN_DECAY, (double)step)));
}

KERNEL(adam_update,
       (float *restrict weights, const float *restrict gradient, float *restrict mean, float *restrict variance,
        size_t count, float step_size),
       (weights, gradient, mean, variance, count, step_size)) {
    for (size_t i = 0; i < count; i++)
        adam_rule(&weights[i], gradient[i], &mean[i], &variance[i], step_size);
}
