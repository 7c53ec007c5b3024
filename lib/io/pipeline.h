/* Batches are read on the calling thread, worked on in the pool, and written in their order by a thread of its own. A
 * fixed number is under way, so memory does not grow with the input. With a pool of one, all is on the calling thread.
 */
#ifndef DIADEM_IO_PIPELINE_H
#define DIADEM_IO_PIPELINE_H

#include "lib/base/threads.h"

/* read and write run at the same time, so neither may look at what the other changes. Both should only move bytes. */
typedef struct {
    void *context;
    size_t batch_size; /* the bytes of a batch structure; a few are made, zeroed, and used again and again */
    int (*read)(void *context, void *batch, Error *error); /* 1, 0 at the end, or -1 */
    int (*work)(void *context, void *batch, int worker, Error *error);
    int (*write)(void *context, void *batch, Error *error); /* or NULL */
    void (*release)(void *batch);                           /* frees what a batch holds; it may never have been used */
    /* Or NULL. The bytes of a batch that was just read, if they can be many, as a chromosome's are: fewer such batches
     * are under way at once. Their work should use parallel_for. */
    size_t (*weigh)(const void *batch);
} Pipeline;

/* The error is that of the first batch that fails. */
MUST_CHECK int pipeline_run(Pool *pool, const Pipeline *pipeline, Error *error);

#endif
