/* The arithmetic of the network. The layers only arrange calls to these operations and to lib/nn, so a back end for
 * another device replaces no more than them. Matrices are row-major floats. */
#ifndef DIADEM_READNET_KERNELS_H
#define DIADEM_READNET_KERNELS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* ---- MlpRows (kernels_rows.c) ---- */

/* The rows of an embedding: floats, or else bytes with a scale for each column. */
typedef struct {
    size_t width;
    const float *floats;
    const int8_t *bytes;
    const float *scales;
} Embedding;

/* Copies the tokens' rows to out (count x width). */
void embedding_gather(const Embedding *embedding, const uint32_t *tokens, size_t count, float *out);

/* Sets out (width x rows). */
void rows_transpose(const float *in, size_t rows, size_t width, float *out);

/* Sets pooled (2 x width) to the mean and the maximum of the rows of in (rows x width). */
void pool_forward(const float *in, size_t rows, size_t width, float *pooled);

/* Sets d_in. Overwrites largest, which is a copy of the maxima. */
void pool_backward(const float *in, size_t rows, size_t width, float *largest, const float *d_pooled, float *d_in);

/* ---- Gates and attention (kernels_gates.c). `precise` asks for a tanh good to 4e-7; otherwise it is good to 6e-5.
 * ---- */

void tanh_forward(float *values, size_t count, bool precise);
void tanh_backward(const float *outputs, float *gradient, size_t count);

/* Sets weights (heads x positions) to the softmax of each column of scores (positions x heads). The denominator also
 * counts `padding` scores of zero. */
void position_softmax_forward(const float *scores, size_t positions, size_t heads, size_t padding, float *weights);

/* Turns gradient (positions x heads) from that of the weights into that of the scores. */
void position_softmax_backward(const float *weights, size_t positions, size_t heads, float *gradient);

/* The tokens that one sequence visits: at step s it is at row first + s * step of the arrays that have one strand,
 * and strand_offset rows further in those that have both. */
typedef struct {
    ptrdiff_t first, step;
    size_t length, strand_offset;
} Walk;

/* One direction of the LSTM over several sequences, longest first. Gates are in the order candidate, forget, output. */
typedef struct {
    size_t size;
    const Walk *walks;
    bool precise;
    float *gates;       /* walks x 3 size: the recurrent product of this step, or its gradient */
    float *cell;        /* walks x size: the cell state, or its gradient */
    float *state;       /* walks x size: the output state, or its gradient */
    float *token_gates; /* tokens x 3 size: the input product; in training, then the gates, then their gradient */
    float *token_cells; /* tokens x size, in training only */
    float *outputs;     /* tokens x size in rows of 2 size: each token's output state, or its gradient */
    const float *initial_cell;
} LstmRun;

/* Advances the first `count` walks by their step number `step`. */
void lstm_step_forward(const LstmRun *run, size_t count, size_t step);

/* Takes the gradient back through the same step, as far as the gates and the earlier cell state. */
void lstm_step_backward(const LstmRun *run, size_t count, size_t step);

#endif
