/* Adam for the embedding: only the rows that a batch used are updated. A row is met too rarely for momentum to mean
 * anything, so it has no first moment, and one second moment for all its values. That is a third of the memory and of
 * the traffic of moments for every value. */
#ifndef DIADEM_NN_SPARSE_ADAM_H
#define DIADEM_NN_SPARSE_ADAM_H

#include "lib/base/arena.h"

#include <stdint.h>

/* One thread's working memory. It gathers the gradient of one part of the rows; parts can be updated side by side, and
 * the result does not depend on how many there are. */
typedef struct {
    size_t width, part, parts, count;
    unsigned slot_bits;
    uint32_t *slots;   /* a hash table of indices into rows, plus one */
    uint32_t *rows;    /* count distinct rows */
    float **gradients; /* the gradient of each */
    uint32_t *chosen;
} SparseAdam;

/* most_tokens is the size of a batch. */
void sparse_adam_lay_out(SparseAdam *adam, size_t width, size_t most_tokens, Arena *arena);

void sparse_adam_begin(SparseAdam *adam, size_t part, size_t parts);

/* Takes those of the tokens that are in the part. Their rows of gradients (count x width) are borrowed and changed. */
void sparse_adam_add(SparseAdam *adam, const uint32_t *tokens, size_t count, float *gradients);

/* The rate with the bias correction for step 1, 2, ... folded in. */
float sparse_adam_step_size(double rate, long step);

/* variances has one value for each row of the table. */
void sparse_adam_apply(const SparseAdam *adam, float *table, float *variances, float step_size);

#endif
