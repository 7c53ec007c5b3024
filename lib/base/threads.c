/* Not on htslib's pool, which can neither take back a job that has not started nor put one first. */
#include "lib/base/threads.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/base/memory.h"

enum { WORKER_STACK_BYTES = 8 << 20, HELPER_STACK_BYTES = 1 << 20 };

/* Up to this size, a loop's caller takes part, which spares a training step one wake-up in few. In a larger pool it
 * only waits, and its CPU time then shows what is serial. */
enum { SMALL_POOL = 8 };

typedef struct {
    Job *first, *last;
} JobQueue;

/* Only a thread that holds a seat runs callbacks, and the seat is their worker number. */
struct Pool {
    int size;
    pthread_mutex_t lock;
    pthread_cond_t wanted;
    JobQueue queues[2]; /* by priority */
    pthread_t *threads;
    bool *seat_taken;
    int queued, started, idle, seated;
    bool is_closing;
};

static Pool lone_pool = {.size = 1}, *shared_pool = &lone_pool;
static _Thread_local struct {
    const Pool *pool; /* in which this thread holds a seat, or NULL */
    int seat;
} own;

Pool *pool_create(int threads) {
    Pool *pool = allocate(1, sizeof *pool);
    *pool = (Pool){threads, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
                   .threads = allocate((size_t)threads, sizeof(pthread_t)),
                   .seat_taken = allocate((size_t)threads, sizeof(bool))};
    return pool;
}

int pool_size(const Pool *pool) {
    return pool->size;
}

void pool_free(Pool *pool) {
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->is_closing = true;
    pthread_cond_broadcast(&pool->wanted);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->started; i++)
        pthread_join(pool->threads[i], NULL);
    shared_pool = shared_pool == pool ? &lone_pool : shared_pool;
    free(pool->threads);
    free(pool->seat_taken);
    free(pool);
}

void pool_share(Pool *pool) {
    shared_pool = pool;
}

Pool *pool_shared(void) {
    return shared_pool;
}

bool pool_runs_apart(const Pool *pool) {
    return pool->size > 1 && !own.pool;
}

static pthread_t start_with_stack(void *(*run)(void *), void *context, const char *name, size_t stack_bytes) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    if (pthread_create(&thread, &attributes, run, context) != 0)
        fatal("cannot start a thread: out of memory, or too many processes");
    pthread_attr_destroy(&attributes);
    pthread_setname_np(thread, name);
    return thread;
}

pthread_t thread_start(void *(*run)(void *), void *context, const char *name) {
    return start_with_stack(run, context, name, HELPER_STACK_BYTES);
}

/* These five are called under the lock. A thread takes the seat that it had, if it can: its scratch memory is near. */
static void take_seat(Pool *pool) {
    int seat = own.seat % pool->size;
    while (pool->seat_taken[seat])
        seat = (seat + 1) % pool->size;
    pool->seat_taken[seat] = true;
    pool->seated++;
    own.pool = pool;
    own.seat = seat;
}

static void leave_seat(Pool *pool) {
    pool->seat_taken[own.seat] = false;
    pool->seated--;
    own.pool = NULL;
}

/* Returns whether the job was still in the queue. */
static bool take_out(Pool *pool, JobQueue *queue, const Job *job) {
    Job *before = NULL, **link = &queue->first;
    while (*link && *link != job)
        link = &(before = *link)->next;
    if (!*link)
        return false;
    if (!(*link = job->next))
        queue->last = before;
    pool->queued--;
    return true;
}

static void *work(void *context);

static void enqueue(Pool *pool, Job *job, JobPriority priority) {
    JobQueue *queue = &pool->queues[priority];
    sem_init(&job->done, 0, 0);
    job->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = job;
    queue->last = job;
    if (++pool->queued > pool->idle && pool->started < pool->size)
        pool->threads[pool->started++] = start_with_stack(work, pool, "worker", WORKER_STACK_BYTES);
    pthread_cond_signal(&pool->wanted);
}

/* NULL when the pool closes. */
static Job *await_job(Pool *pool) {
    pool->idle++;
    while (!pool->is_closing && (!pool->queued || pool->seated == pool->size))
        pthread_cond_wait(&pool->wanted, &pool->lock);
    pool->idle--;
    JobQueue *queue = &pool->queues[pool->queues[JOB_URGENT].first ? JOB_URGENT : JOB_IN_TURN];
    Job *job = queue->first;
    return job && take_out(pool, queue, job) ? job : NULL;
}

static void *work(void *context) {
    Pool *pool = context;
    pthread_mutex_lock(&pool->lock);
    for (Job *job = NULL; (job = await_job(pool));) {
        take_seat(pool);
        pthread_mutex_unlock(&pool->lock);
        job->run(job->context, own.seat);
        sem_post(&job->done);
        pthread_mutex_lock(&pool->lock);
        leave_seat(pool);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

void job_start(Pool *pool, Job *job, JobPriority priority) {
    if (!pool_runs_apart(pool)) {
        job->run(job->context, 0);
        sem_init(&job->done, 0, 1);
        return;
    }
    pthread_mutex_lock(&pool->lock);
    enqueue(pool, job, priority);
    pthread_mutex_unlock(&pool->lock);
}

void job_wait(Job *job) {
    TEMP_FAILURE_RETRY(sem_wait(&job->done));
}

bool job_try_wait(Job *job) {
    return sem_trywait(&job->done) == 0;
}

typedef struct {
    void (*task)(void *context, size_t item, int worker);
    void *context;
    size_t count;
    atomic_size_t next_item;
} Loop;

static void run_loop(void *context, int worker) {
    Loop *loop = context;
    for (size_t item = 0; (item = atomic_fetch_add(&loop->next_item, 1)) < loop->count;)
        loop->task(loop->context, item, worker);
}

static void share_loop(Pool *pool, Loop *loop) {
    pthread_mutex_lock(&pool->lock);
    const bool sits_down = !own.pool && pool->seated < pool->size && (pool->size <= SMALL_POOL || loop->count == 1);
    if (sits_down)
        take_seat(pool);
    const bool takes_part = own.pool == pool;
    const size_t helper_count = min_size(loop->count, (size_t)pool->size) - takes_part;
    Job *helpers = allocate(helper_count, sizeof *helpers);
    for (size_t i = 0; i < helper_count; i++) {
        helpers[i] = (Job){.run = run_loop, .context = loop};
        enqueue(pool, &helpers[i], JOB_URGENT);
    }
    pthread_mutex_unlock(&pool->lock);
    if (takes_part) {
        run_loop(loop, own.seat);
        pthread_mutex_lock(&pool->lock);
        for (size_t i = 0; i < helper_count; i++)
            if (take_out(pool, &pool->queues[JOB_URGENT], &helpers[i]))
                sem_post(&helpers[i].done);
        if (sits_down)
            leave_seat(pool);
        if (sits_down && pool->queued)
            pthread_cond_signal(&pool->wanted);
        pthread_mutex_unlock(&pool->lock);
    }
    for (size_t i = 0; i < helper_count; i++)
        job_wait(&helpers[i]);
    free(helpers);
}

void parallel_for(Pool *pool, size_t count, void (*task)(void *context, size_t item, int worker), void *context) {
    Loop loop = {.task = task, .context = context, .count = count};
    if (pool->size == 1 || count == 0)
        run_loop(&loop, 0);
    else if (own.pool == pool && count == 1)
        run_loop(&loop, own.seat);
    else
        share_loop(pool, &loop);
}
