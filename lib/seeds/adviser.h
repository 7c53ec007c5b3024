/* A second opinion on reads, from a network. The seeds know it only through this. */
#ifndef DIADEM_SEEDS_ADVISER_H
#define DIADEM_SEEDS_ADVISER_H

#include "lib/seeds/evidence.h"

enum { ADVISER_BATCH = 64 };

typedef struct {
    void *context;
    size_t label_count; /* it knows the model's first labels; those added later rest on seeds alone */

    /* Returns label_count probabilities for each of at most ADVISER_BATCH pairs, valid until the worker asks again. */
    const float *(*ask)(void *context, const ReadPair *pairs, size_t count, int worker);
} Adviser;

/* Whether there is an adviser, and it knows the best label. It never names a label of its own, so one that it does not
 * know cannot lose reads to those that it does. */
static inline bool adviser_knows(const Adviser *adviser, const Evidence *evidence) {
    return adviser && evidence->step_count && evidence->label < adviser->label_count;
}

#endif
