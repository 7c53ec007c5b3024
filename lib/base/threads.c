#include "lib/base/threads.h"

#include <htslib/thread_pool.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/memory.h"

enum { BATCHES_PER_WORKER = 2 }; /* one being worked on, one waiting */

struct Pool {
    int size;
    hts_tpool *threads;
    hts_tpool_process *queue;
    atomic_bool *worker_taken;
};

Pool *pool_create(int threads) {
    Pool *pool = allocate(1, sizeof *pool);
    pool->size = threads;
    return pool;
}

int pool_size(const Pool *pool) {
    return pool->size;
}

void pool_free(Pool *pool) {
    if (pool && pool->threads) {
        hts_tpool_process_destroy(pool->queue);
        hts_tpool_destroy(pool->threads);
        free(pool->worker_taken);
    }
    free(pool);
}

static void start_job(Pool *pool, void *(*run)(void *), void *job) {
    if (!pool->threads) {
        pool->worker_taken = allocate((size_t)pool->size, sizeof *pool->worker_taken);
        if (!(pool->threads = hts_tpool_init(pool->size)))
            fatal("cannot start %d threads: out of memory, or too many processes", pool->size);
        pool->queue = allocated(hts_tpool_process_init(pool->threads, 2 * BATCHES_PER_WORKER * pool->size, 0));
    }
    if (hts_tpool_dispatch(pool->threads, pool->queue, run, job) < 0)
        fatal("out of memory");
}

static void await_oldest_job(Pool *pool) {
    hts_tpool_delete_result(allocated(hts_tpool_next_result_wait(pool->queue)), 0);
}

typedef struct {
    void (*task)(void *context, size_t item, int worker);
    void *context;
    size_t count;
    atomic_size_t next_item;
    atomic_int next_worker;
} Loop;

static void *run_loop(void *job) {
    Loop *loop = job;
    int worker = atomic_fetch_add(&loop->next_worker, 1);
    for (size_t item = 0; (item = atomic_fetch_add(&loop->next_item, 1)) < loop->count;)
        loop->task(loop->context, item, worker);
    return NULL;
}

void parallel_for(Pool *pool, size_t count, void (*task)(void *context, size_t item, int worker), void *context) {
    Loop loop = {.task = task, .context = context, .count = count};
    size_t workers = min_size(count, (size_t)pool->size);
    for (size_t i = 1; i < workers; i++)
        start_job(pool, run_loop, &loop);
    run_loop(&loop);
    for (size_t i = 1; i < workers; i++)
        await_oldest_job(pool);
}

typedef struct {
    Pool *pool;
    const Pipeline *pipeline;
    void *batch;
} Slot;

static void *run_slot(void *job) {
    Slot *slot = job;
    int worker = 0;
    while (atomic_exchange(&slot->pool->worker_taken[worker], true))
        worker = (worker + 1) % slot->pool->size;
    slot->pipeline->work(slot->pipeline->context, slot->batch, worker);
    atomic_store(&slot->pool->worker_taken[worker], false);
    return NULL;
}

typedef struct {
    Slot *slots;
    size_t size, oldest, under_way;
} Ring;

static size_t ring_index(const Ring *ring, size_t after_oldest) {
    size_t index = ring->oldest + after_oldest;
    return index < ring->size ? index : index - ring->size;
}

/* Waits until at most `keep` batches are under way, and writes the finished ones unless status is already -1. */
static int drain(Ring *ring, size_t keep, int status, Error *error) {
    for (; ring->under_way > keep; ring->under_way--) {
        Slot *slot = &ring->slots[ring->oldest];
        ring->oldest = ring_index(ring, 1);
        await_oldest_job(slot->pool);
        if (status == 0)
            status = slot->pipeline->write(slot->pipeline->context, slot->batch, error);
    }
    return status;
}

int pipeline_run(Pool *pool, const Pipeline *pipeline, Error *error) {
    Ring ring = {.size = pool->size > 1 ? BATCHES_PER_WORKER * (size_t)pool->size + 1 : 1};
    ring.slots = allocate(ring.size, sizeof *ring.slots);
    for (size_t i = 0; i < ring.size; i++)
        ring.slots[i] = (Slot){pool, pipeline, allocate(1, pipeline->batch_size)};

    int status = 0;
    while ((status = drain(&ring, ring.size - 1, status, error)) == 0) {
        Slot *slot = &ring.slots[ring_index(&ring, ring.under_way)];
        int got = pipeline->read(pipeline->context, slot->batch, error);
        if (got <= PIPELINE_END) {
            status = got;
            break;
        }
        if (got == PIPELINE_BATCH && pool->size > 1) {
            start_job(pool, run_slot, slot);
            ring.under_way++;
        } else if ((status = drain(&ring, 0, 0, error)) == 0) {
            pipeline->work(pipeline->context, slot->batch, got == PIPELINE_BATCH ? 0 : ALL_WORKERS);
            status = pipeline->write(pipeline->context, slot->batch, error);
        }
        if (got == PIPELINE_LARGE_BATCH) {
            pipeline->release(slot->batch);
            memset(slot->batch, 0, pipeline->batch_size);
        }
    }
    status = drain(&ring, 0, status, error);

    for (size_t i = 0; i < ring.size; i++) {
        pipeline->release(ring.slots[i].batch);
        free(ring.slots[i].batch);
    }
    free(ring.slots);
    return status;
}
