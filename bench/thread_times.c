/* Preloaded, it adds a line to the file THREAD_TIMES for each thread that ends: its name, and its CPU seconds. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct {
    void *(*run)(void *);
    void *context;
} ThreadStart;

static void report(const char *name) {
    struct timespec used;
    const char *path = getenv("THREAD_TIMES");
    FILE *file = path && clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used) == 0 ? fopen(path, "a") : NULL;
    if (!file)
        abort();
    fprintf(file, "%s\t%ld.%09ld\n", name, (long)used.tv_sec, used.tv_nsec);
    fclose(file);
}

__attribute__((destructor)) static void report_main(void) {
    report("main");
}

static void *run_and_report(void *context) {
    const ThreadStart start = *(ThreadStart *)context;
    free(context);
    void *result = start.run(start.context);
    char name[16] = "";
    pthread_getname_np(pthread_self(), name, sizeof name);
    report(name);
    return result;
}

// NOLINTNEXTLINE(*-parameter-name)
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *context) {
    __typeof__(pthread_create) *real = dlsym(RTLD_NEXT, "pthread_create");
    ThreadStart *start = malloc(sizeof *start);
    if (!start)
        abort();
    *start = (ThreadStart){run, context};
    return real(thread, attributes, run_and_report, start);
}
