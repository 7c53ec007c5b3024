/* Worker threads. Callbacks get a worker number below the pool's size that no other running callback has, to pick their
 * scratch memory with. Results must not depend on it. */
#ifndef DIADEM_BASE_THREADS_H
#define DIADEM_BASE_THREADS_H

#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stddef.h>

#include "lib/base/error.h"

typedef struct Pool Pool;

/* Threads start when they are first needed. A pool of one runs everything on the calling thread. */
Pool *pool_create(int threads);
int pool_size(const Pool *pool);
void pool_free(Pool *pool);

/* Lends a pool, until it is freed, to what every part of a program does in passing: unpacking input, compressing
 * output, checking a model, clearing memory. Without that, pool_shared gives a pool of one. */
void pool_share(Pool *pool);
Pool *pool_shared(void);

/* Calls task for each item in [0, count) and returns when all are done. A callback may do this too: its own worker
 * number is then among the tasks', and workers join in as they become free. */
void parallel_for(Pool *pool, size_t count, void (*task)(void *context, size_t item, int worker), void *context);

/* Set the first two, and leave it in place from job_start until job_wait returns. */
typedef struct Job {
    void (*run)(void *context, int worker);
    void *context;
    struct Job *next;
    sem_t done;
} Job;

/* Urgent jobs are those that others wait for, and go first. A job that a callback starts runs at once, with the worker
 * number 0: were workers to wait for each other, all might. */
typedef enum { JOB_URGENT, JOB_IN_TURN } JobPriority;
void job_start(Pool *pool, Job *job, JobPriority priority);
void job_wait(Job *job);

/* job_wait if that would not block. */
bool job_try_wait(Job *job);

/* Whether job_start would leave the calling thread free. */
bool pool_runs_apart(const Pool *pool);

/* A thread for work that mostly waits, and so should not take a worker. It has a small stack. */
pthread_t thread_start(void *(*run)(void *), void *context, const char *name);

#endif
