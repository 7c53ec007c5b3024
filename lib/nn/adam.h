/* The Adam optimiser, on flat arrays, with its usual constants. */
#ifndef DIADEM_NN_ADAM_H
#define DIADEM_NN_ADAM_H

#include <stddef.h>

/* The rate with Adam's bias correction for step 1, 2, ... folded in. */
float adam_step_size(double rate, long step);

/* One update of count weights. `mean` and `variance` are the running moments, zero at the start. Any slice of the
 * arrays may be updated on its own. */
void adam_update(float *weights, const float *gradient, float *mean, float *variance, size_t count, float step_size);

#endif
