/* The three layers of one network, run on a block of fragments. */
#ifndef DIADEM_TOWER_H
#define DIADEM_TOWER_H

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
} Row;

/* The fragments that a tower is run on, and one worker's scratch memory for it. */
typedef struct {
    const Stage *stage;
    Row rows[BLOCK_FRAGMENTS];
    size_t count;
    uint8_t *small_counts; /* count x columns, each at most INT8_MAX_INPUT */
    Excess *excesses;
    size_t excess_count, excess_capacity;
    int32_t *sums;
    float *inputs, *products; /* the int8 path touches only their first rows */
    float *first, *second;
} Rows;

Rows *rows_create(const Stage *stage);
void rows_free(Rows *rows);
void rows_clear(Rows *rows);

/* Adds a weighted fragment whose norm is above 0. */
void rows_add(Rows *rows, const Fragment *fragment, size_t place);

/* Drops the rows whose place is not wanted. */
void rows_keep(Rows *rows, const bool *wanted);

/* A tower, with its first layer also in int8. The idf is folded into that, so it multiplies the counts themselves. */
typedef struct {
    const Tower *tower;
    size_t kept; /* units */
    uint32_t *unit_of_row;
    int8_t *rounded;
    float *scales;
    bool lossless; /* as it is for the networks that Diadem trains */
} RoundedTower;

RoundedTower tower_round(const Stage *stage, const Tower *tower);
void rounded_tower_free(RoundedTower *rounded);

/* Writes each row's scores at its place in `scores`, which has a column for each class. */
void tower_run(const RoundedTower *rounded, Rows *rows, Precision precision, float *scores);

/* How far the best of the scores is ahead of the second. */
float score_lead(const float *scores, size_t count);

#endif
