/* The three layers of one network, run on a block of fragments. */
#ifndef DIADEM_CONTIGS_MLP_H
#define DIADEM_CONTIGS_MLP_H

#include "lib/contigs/stage.h"

enum { BLOCK_FRAGMENTS = 128 };

typedef enum {
    /* The first layer in int8. Where rounding matters, a doubtful fragment's active units are done again in float. */
    PRECISION_INT8,
    /* Float throughout, by BLAS: the last bits depend on a fragment's place in its block. */
    PRECISION_FLOAT,
    /* Float throughout, a fragment at a time: slower, but always the same bits. */
    PRECISION_FLOAT_ALONE
} Precision;

/* The part of a count that does not fit the int8 product. */
typedef struct {
    uint32_t column;
    int32_t amount;
} Excess;

typedef struct {
    size_t place; /* in the caller's block */
    uint32_t kmers;
    float norm;
    Span excesses;
} MlpRow;

/* The fragments that a network is run on, and one worker's scratch memory for it. */
typedef struct {
    const Stage *stage;
    MlpRow rows[BLOCK_FRAGMENTS];
    size_t count;
    uint8_t *small_counts; /* count x columns, each at most INT8_MAX_INPUT */
    Excess *excesses;
    size_t excess_count, excess_capacity;
    int32_t *sums;
    float *inputs, *products; /* the int8 path touches only their first rows */
    float *first, *second;
    uint16_t *counts;                     /* for the caller: of one fragment */
    float *secondary_logits;              /* for the caller: of a block */
    float log_inputs[INT8_MAX_INPUT + 1]; /* by count */
} MlpRows;

MlpRows *mlp_rows_create(const Stage *stage);
void mlp_rows_free(MlpRows *rows);
void mlp_rows_clear(MlpRows *rows);

/* Adds a weighted fragment whose norm is above 0. */
void mlp_rows_add(MlpRows *rows, const Fragment *fragment, size_t place);

/* Drops the rows whose place is not wanted. */
void mlp_rows_keep(MlpRows *rows, const bool *wanted);

/* A network, with its first layer also in int8. The idf is folded into that, so it multiplies the counts themselves. */
typedef struct {
    const Mlp *mlp;
    size_t kept; /* units */
    uint32_t *unit_of_row;
    int8_t *rounded;
    float *scales;
    bool lossless; /* as it is for the networks that Diadem trains */
} QuantizedMlp;

QuantizedMlp mlp_quantize(const Stage *stage, const Mlp *mlp);
void quantized_mlp_free(QuantizedMlp *rounded);

/* Writes each row's logits at its place in `logits`, which has a column for each class. */
void mlp_logits(const QuantizedMlp *rounded, MlpRows *rows, Precision precision, float *logits);

/* How far the best of the logits is ahead of the second. */
float logit_margin(const float *logits, size_t count);

#endif
