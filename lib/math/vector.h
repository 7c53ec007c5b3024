/* Operations on float vectors. Unlike a BLAS, they give the same bits on every CPU and at every alignment. */
#ifndef DIADEM_MATH_VECTOR_H
#define DIADEM_MATH_VECTOR_H

#include <stddef.h>

float vector_dot(const float *a, const float *b, size_t count);

/* sum += factor * values */
void vector_add_scaled(float *sum, const float *values, float factor, size_t count);

/* NaN if any value is. */
float vector_largest_magnitude(const float *values, size_t count);

/* The index of the first largest of count > 0 values. */
size_t vector_argmax(const float *values, size_t count);

/* Turns count > 0 scores into probabilities, in place. */
void softmax(float *values, size_t count);

#endif
