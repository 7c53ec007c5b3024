/* The CPU's vector loops, from which device_cpu.c makes its operations. Matrices are row-major floats. */
#ifndef DIADEM_READNET_KERNELS_H
#define DIADEM_READNET_KERNELS_H

#include "lib/readnet/device.h"

/* ---- Rows (kernels_rows.c) ---- */

/* Copies the tokens' rows to out (count x width). */
void embedding_gather(const Embedding *embedding, const uint32_t *tokens, size_t count, float *out);

/* Sets out (width x rows). */
void rows_transpose(const float *in, size_t rows, size_t width, float *out);

/* Sets pooled (2 x width) to the mean and the maximum of the rows of in (rows x width). */
void pool_forward(const float *in, size_t rows, size_t width, float *pooled);

/* Sets d_in. */
void pool_backward(const float *in, size_t rows, size_t width, const float *maxima, const float *d_pooled, float *d_in);

/* ---- Gates and attention (kernels_gates.c). `precise` asks for a tanh good to 4e-7; otherwise it is good to 6e-5.
 * ---- */

void tanh_forward(float *values, size_t count, bool precise);
void tanh_backward(const float *outputs, float *gradient, size_t count);

/* Sets weights (heads x positions) to the softmax of each column of scores (positions x heads). The denominator also
 * counts `padding` scores of zero. */
void position_softmax_forward(const float *scores, size_t positions, size_t heads, size_t padding, float *weights);

/* Turns gradient (positions x heads) from that of the weights into that of the scores. */
void position_softmax_backward(const float *weights, size_t positions, size_t heads, float *gradient);

/* What follows the recurrent product in a step, and the way back through that. */
void lstm_step_forward(const LstmRun *run, size_t count, size_t step, bool precise);
void lstm_step_backward(const LstmRun *run, size_t count, size_t step, bool precise);

#endif
