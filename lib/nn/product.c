#include "lib/nn/product.h"

#include <string.h>

#include "lib/base/memory.h"
#include "lib/math/cpu.h"

enum {
    LANES = 8,
    TILE_ROWS = 4,            /* with two vectors a row, eight sums: enough to keep two multiply-add units busy */
    TILE_COLUMNS = 2 * LANES, /* one cache line */
    PANEL_DEPTH = 128,        /* rows of b at a time, so that a panel stays in the first cache */
    BLOCK_ROWS = 256,         /* rows of a at a time, so that they stay in the second */
};

typedef float Lanes __attribute__((vector_size(LANES * sizeof(float)), aligned(sizeof(float)), may_alias));

/* A strip of b of TILE_COLUMNS columns, and the strip of c that it makes. */
typedef struct {
    const float *values;
    size_t stride, first_row, depth, first_column, columns;
} Panel;

/* Strips that are transposed or too narrow are copied, so that one inner loop serves all. */
ALWAYS_INLINE Panel take_panel(const Product *product, size_t row, size_t column, float *copy) {
    const Operand *b = &product->b;
    Panel panel = {copy,   TILE_COLUMNS,
                   row,    min_size(PANEL_DEPTH, product->k - row),
                   column, min_size(TILE_COLUMNS, product->n - column)};
    if (!b->transposed && panel.columns == TILE_COLUMNS) {
        panel.values = b->values + row * b->stride + column;
        panel.stride = b->stride;
        return panel;
    }
    const size_t row_step = b->transposed ? 1 : b->stride, column_step = b->transposed ? b->stride : 1;
    if (panel.columns < TILE_COLUMNS)
        memset(copy, 0, panel.depth * TILE_COLUMNS * sizeof *copy);
    for (size_t j = 0; j < panel.columns; j++)
        for (size_t i = 0; i < panel.depth; i++)
            copy[i * TILE_COLUMNS + j] = b->values[(row + i) * row_step + (column + j) * column_step];
    return panel;
}

ALWAYS_INLINE void store_row(const Lanes *left, const Lanes *right, size_t columns, bool add, float *c) {
    if (columns == TILE_COLUMNS) {
        Lanes *out = (Lanes *)c;
        if (add) {
            out[0] += *left;
            out[1] += *right;
        } else {
            out[0] = *left;
            out[1] = *right;
        }
        return;
    }
    float row[TILE_COLUMNS];
    memcpy(row, left, sizeof *left);
    memcpy(row + LANES, right, sizeof *right);
    for (size_t j = 0; j < columns % TILE_COLUMNS; j++)
        c[j] = (add ? c[j] : 0) + row[j];
}

/* Rows past the end repeat the last one, so that every row goes through the same instructions. */
ALWAYS_INLINE void multiply_tile(const Product *product, const Panel *panel, size_t first_row) {
    const Operand *a = &product->a;
    const size_t row_step = a->transposed ? 1 : a->stride, depth_step = a->transposed ? a->stride : 1;
    const float *rows[TILE_ROWS];
    Lanes left[TILE_ROWS], right[TILE_ROWS];
    for (size_t i = 0; i < TILE_ROWS; i++) {
        rows[i] = a->values + min_size(first_row + i, product->m - 1) * row_step + panel->first_row * depth_step;
        left[i] = right[i] = (Lanes){0};
    }
#pragma GCC unroll 4
    for (size_t d = 0; d < panel->depth; d++) {
        const Lanes *b = (const Lanes *)(panel->values + d * panel->stride);
        for (size_t i = 0; i < TILE_ROWS; i++) {
            left[i] += rows[i][d * depth_step] * b[0];
            right[i] += rows[i][d * depth_step] * b[1];
        }
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < TILE_ROWS; i++)
        if (first_row + i < product->m)
            store_row(&left[i], &right[i], panel->columns, product->add || panel->first_row > 0,
                      product->c + (first_row + i) * product->n + panel->first_column);
}

KERNEL(small_product, (const Product *product), (product)) {
    const Product own = *product; /* a copy cannot be changed by the stores to c */
    _Alignas(CACHE_LINE_BYTES) float copy[PANEL_DEPTH * TILE_COLUMNS];
    for (size_t block = 0; block < own.m; block += BLOCK_ROWS)
        for (size_t depth = 0; depth < own.k; depth += PANEL_DEPTH)
            for (size_t column = 0; column < own.n; column += TILE_COLUMNS) {
                Panel panel = take_panel(&own, depth, column, copy);
                for (size_t row = block; row < min_size(block + BLOCK_ROWS, own.m); row += TILE_ROWS)
                    multiply_tile(&own, &panel, row);
            }
}

void any_product(const Product *product, bool by_blas) {
    size_t weights = product->n * (product->a.transposed ? product->m : product->k);
    if (!by_blas && weights < LARGE_PRODUCT && !(product->b.transposed && product->m < BLOCK_ROWS))
        small_product(product);
    else
        gemm(product->m, product->n, product->k, product->a, product->b, product->add ? 1 : 0, product->c, product->n);
}
