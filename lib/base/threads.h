/* Worker threads, on htslib's pool. Callbacks get a worker number below the pool's size that no other running callback
 * has, to pick their scratch memory with. Results must not depend on it. */
#ifndef DIADEM_BASE_THREADS_H
#define DIADEM_BASE_THREADS_H

#include <stddef.h>

#include "lib/base/error.h"

typedef struct Pool Pool;

/* Threads start when they are first needed. A pool of one runs everything on the calling thread. */
Pool *pool_create(int threads);
int pool_size(const Pool *pool);
void pool_free(Pool *pool);

/* Calls task for each item in [0, count) and returns when all are done. Not to be called from a worker. */
void parallel_for(Pool *pool, size_t count, void (*task)(void *context, size_t item, int worker), void *context);

/* What Pipeline.read returns, besides -1. */
enum {
    PIPELINE_END,
    PIPELINE_BATCH,
    PIPELINE_LARGE_BATCH /* too large to hold several of: it is worked on and written before more is read */
};

/* The worker number for a large batch, whose work runs on the calling thread and may use parallel_for. */
enum { ALL_WORKERS = -1 };

/* Reads and writes batches in order on the calling thread, and works on them in the pool. */
typedef struct {
    void *context;
    size_t batch_size; /* the bytes of a batch structure; a few are made, zeroed, and used again and again */
    int (*read)(void *context, void *batch, Error *error);
    void (*work)(void *context, void *batch, int worker);
    int (*write)(void *context, void *batch, Error *error);
    void (*release)(void *batch); /* frees what a batch holds; it may never have been used */
} Pipeline;

/* Stops at the first failed read or write. */
MUST_CHECK int pipeline_run(Pool *pool, const Pipeline *pipeline, Error *error);

#endif
