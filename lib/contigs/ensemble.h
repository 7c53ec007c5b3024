/* One stage's probabilities for a block of fragments: its network, its voter and its calibration. */
#ifndef DIADEM_INFERENCE_H
#define DIADEM_INFERENCE_H

#include "lib/contigs/mlp.h"

/* Up to BLOCK_FRAGMENTS weighted fragments, and where their results go. */
typedef struct {
    size_t count;
    void (*load)(const void *context, size_t row, Fragment *fragment);
    const void *context;
    float *probabilities; /* count x classes */
    uint32_t *weights; /* each fragment's weight in its contig's mean; 0, with no probabilities, if it says nothing */
} FragmentBlock;

typedef struct Inference Inference;

/* Borrows the stage. Keeps scratch memory for so many workers. */
Inference *inference_create(const Stage *stage, int workers);
void inference_free(Inference *inference);

/* Whether int8 holds the first layers as they are. */
bool inference_is_lossless(const Inference *inference);

void inference_run(Inference *inference, const FragmentBlock *block, Precision precision, int worker);

#endif
