/* A linear layer in 8-bit integers. Each row of the input is rounded on its own and the sums are exact, so a row's
 * result depends neither on the other rows nor on which of the two kernels made it. */
#ifndef DIADEM_NN_INT8_H
#define DIADEM_NN_INT8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/base/threads.h"

/* Without VNNI, half of the multiplier's time goes to widening 16-bit sums. Weights are therefore rounded so that, for
 * any input, the products of INT8_RUN neighbouring inputs can be summed in two 16-bit halves: one half for the first
 * two inputs of each quad, one for the last two. */
enum {
    INT8_QUAD = 4,      /* inputs that one instruction takes */
    INT8_RUN = 32,      /* inputs from one widening to the next */
    INT8_PANEL = 16,    /* outputs that the AVX2 kernel makes together */
    INT8_TILE_ROWS = 4, /* rows that it reads together, whether or not they are all in use */
};

typedef struct {
    size_t inputs, outputs;
    size_t depth;    /* inputs, rounded up to whole quads */
    bool in_panels;  /* it is for the AVX2 kernel, not for oneDNN */
    int8_t *weights; /* for oneDNN [output][input]; for the AVX2 kernel [panel][quad][output][input] */
    /* For each output, padded to whole panels: */
    float *scales; /* what one step of its weights stands for */
    float *sums;   /* the sum of its rounded weights, scaled */
    float *bias;
} Int8Layer;

/* A rounded row stands for lowest + step * bytes. */
typedef struct {
    float lowest, step;
} Int8Range;

/* weights is inputs x outputs; bias may be NULL. */
Int8Layer *int8_layer_create(const float *weights, const float *bias, size_t inputs, size_t outputs, Pool *pool);
void int8_layer_free(Int8Layer *layer);

size_t int8_scratch_bytes(size_t inputs, size_t rows);

/* out (rows x outputs) = in (rows x inputs) . weights + bias. scratch has int8_scratch_bytes(). */
void int8_layer_apply(const Int8Layer *layer, const float *in, size_t rows, float *out, void *scratch);

/* ---- The AVX2 kernels (int8_avx2.c), for int8.c alone ---- */

/* The range that spans lowest to highest. */
static inline Int8Range int8_range(float lowest, float highest) {
    const float steps = 127, narrowest = 1e-20F;
    float width = highest - lowest > narrowest ? highest - lowest : narrowest;
    return (Int8Range){lowest, width * (1 / steps)};
}

/* Needs at least 8 inputs. */
void int8_round_avx2(const Int8Layer *layer, const float *in, size_t rows, uint8_t *bytes, Int8Range *ranges);
void int8_multiply_avx2(const Int8Layer *layer, const uint8_t *bytes, const Int8Range *ranges, size_t rows, float *out);

#endif
