/* Float products of any size, each by the code that is fastest for it. Matrices are row-major. */
#ifndef DIADEM_NN_PRODUCT_H
#define DIADEM_NN_PRODUCT_H

#include "lib/math/gemm.h"

static inline Operand plain(const float *values, size_t stride) {
    return (Operand){values, stride, false};
}

static inline Operand transposed(const float *values, size_t stride) {
    return (Operand){values, stride, true};
}

/* Sets c (m x n) to a (m x k) times b (k x n), or adds that to it. The rows of c are contiguous. */
typedef struct {
    size_t m, n, k;
    Operand a, b;
    float *c;
    bool add;
} Product;

/* For a b that is small or narrow. Unlike BLAS it gives a row the same bits wherever it stands in a, and it costs
 * nothing to start, which counts at the sizes of one read or one step. */
void small_product(const Product *product);

enum { LARGE_PRODUCT = 1 << 17 }; /* the weights at which BLAS's copying starts to pay */

/* small_product(), or BLAS if asked, for a large product, and for a few rows times a transposed b. */
void any_product(const Product *product, bool by_blas);

#endif
