#include "lib/io/pipeline.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/memory.h"

enum {
    BATCHES_PER_WORKER = 2,      /* one being worked on, one waiting */
    BYTES_PER_WORKER = 48 << 20, /* past this, one more batch is read only so that the workers never run out */
    HEAVY_BYTES = 16 << 20,      /* such a batch gives its memory back */
};

typedef struct {
    Job job;
    const Pipeline *pipeline;
    void *batch;
    size_t weight;
    int status;
    Error error;
} Slot;

typedef struct {
    Slot *slots;
    size_t size, most_weight;
    pthread_mutex_t lock;
    pthread_cond_t has_batch, has_room;
    size_t read, written, weight; /* the last is of those under way */
    bool has_ended, has_failed;
    Error error;
} Ring;

static void work_on(void *context, int worker) {
    Slot *slot = context;
    slot->status = slot->pipeline->work(slot->pipeline->context, slot->batch, worker, &slot->error);
}

static void write_next(Ring *ring) {
    Slot *slot = &ring->slots[ring->written % ring->size];
    const Pipeline *pipeline = slot->pipeline;
    job_wait(&slot->job);
    const bool fails =
        !ring->has_failed &&
        (slot->status < 0 || (pipeline->write && pipeline->write(pipeline->context, slot->batch, &slot->error) < 0));
    if (fails)
        ring->error = slot->error;
    if (slot->weight > HEAVY_BYTES) {
        pipeline->release(slot->batch);
        memset(slot->batch, 0, pipeline->batch_size);
    }
    pthread_mutex_lock(&ring->lock);
    ring->written++;
    ring->weight -= slot->weight;
    ring->has_failed |= fails;
    pthread_cond_signal(&ring->has_room);
    pthread_mutex_unlock(&ring->lock);
}

static bool await_batch(Ring *ring) {
    pthread_mutex_lock(&ring->lock);
    while (ring->written == ring->read && !ring->has_ended)
        pthread_cond_wait(&ring->has_batch, &ring->lock);
    const bool has_batch = ring->written < ring->read;
    pthread_mutex_unlock(&ring->lock);
    return has_batch;
}

static void *write_all(void *ring) {
    while (await_batch(ring))
        write_next(ring);
    return NULL;
}

/* The slot to read into, or NULL after a failure. */
static Slot *await_room(Ring *ring) {
    pthread_mutex_lock(&ring->lock);
    for (size_t under_way = 0; !ring->has_failed && ((under_way = ring->read - ring->written) == ring->size ||
                                                     (under_way > 1 && ring->weight > ring->most_weight));)
        pthread_cond_wait(&ring->has_room, &ring->lock);
    Slot *slot = ring->has_failed ? NULL : &ring->slots[ring->read % ring->size];
    pthread_mutex_unlock(&ring->lock);
    return slot;
}

/* NULL ends the input. */
static void hand_on(Ring *ring, const Slot *slot) {
    pthread_mutex_lock(&ring->lock);
    ring->read += slot != NULL;
    ring->weight += slot ? slot->weight : 0;
    ring->has_ended = !slot;
    pthread_cond_signal(&ring->has_batch);
    pthread_mutex_unlock(&ring->lock);
}

static int read_all(Ring *ring, Pool *pool, const Pipeline *pipeline, Error *error) {
    int got = 0;
    for (Slot *slot = NULL;
         (slot = await_room(ring)) && (got = pipeline->read(pipeline->context, slot->batch, error)) > 0;) {
        slot->weight = pipeline->weigh ? pipeline->weigh(slot->batch) : 0;
        job_start(pool, &slot->job, JOB_IN_TURN);
        hand_on(ring, slot);
        if (ring->size == 1)
            write_next(ring);
    }
    hand_on(ring, NULL);
    return got;
}

int pipeline_run(Pool *pool, const Pipeline *pipeline, Error *error) {
    const size_t workers = (size_t)pool_size(pool), size = pool_runs_apart(pool) ? BATCHES_PER_WORKER * workers + 2 : 1;
    Ring ring = {allocate(size, sizeof(Slot)),
                 size,
                 BYTES_PER_WORKER * workers,
                 PTHREAD_MUTEX_INITIALIZER,
                 PTHREAD_COND_INITIALIZER,
                 PTHREAD_COND_INITIALIZER,
                 .read = 0};
    for (Slot *slot = ring.slots; slot < ring.slots + size; slot++)
        *slot = (Slot){{.run = work_on, .context = slot}, pipeline, allocate(1, pipeline->batch_size), .weight = 0};
    const pthread_t writer = size > 1 ? thread_start(write_all, &ring, "writer") : pthread_self();
    const int got = read_all(&ring, pool, pipeline, error);
    if (size > 1)
        pthread_join(writer, NULL);
    if (ring.has_failed)
        *error = ring.error;
    for (size_t i = 0; i < size; i++) {
        pipeline->release(ring.slots[i].batch);
        free(ring.slots[i].batch);
    }
    free(ring.slots);
    return ring.has_failed || got < 0 ? -1 : 0;
}
