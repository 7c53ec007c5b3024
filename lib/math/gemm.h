/* Matrix products on the calling thread: float by OpenBLAS, int8 by oneDNN. Matrices are row-major. */
#ifndef DIADEM_MATH_GEMM_H
#define DIADEM_MATH_GEMM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A float matrix operand: `stride` floats from one stored row to the next, to be transposed or not. */
typedef struct {
    const float *values;
    size_t stride;
    bool transposed;
} Operand;

/* c (m x n) = a (m x k) . b (k x n) + keep * c. The last bits of a row depend on its place in the batch. */
void gemm(size_t m, size_t n, size_t k, Operand a, Operand b, float keep, float *c, size_t c_stride);

/* Inputs of int8_product must not exceed this: without VNNI, larger ones saturate a 16-bit sum. */
enum { INT8_MAX_INPUT = 127 };

/* Rounds count weights to int8 and returns the scale that restores them. */
float int8_quantize(const float *weights, size_t count, int8_t *rounded);

/* sums (rows x outputs) = inputs (rows x width) . transposed weights (outputs x width), exactly. */
void int8_product(size_t rows, size_t outputs, size_t width, const uint8_t *inputs, size_t input_stride,
                  const int8_t *weights, int32_t *sums);

#endif
