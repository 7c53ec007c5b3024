#include "lib/base/unfinished.h"

#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/memory.h"

enum { MAX_UNFINISHED = 1024 }; /* the usual limit on open files */

static _Atomic(const char *) paths[MAX_UNFINISHED];
static atomic_bool is_ending;
static atomic_int changes_under_way;

/* By system calls alone, since a signal handler may not allocate as nftw does. */
static void remove_at(int parent, const char *name) {
    if (unlinkat(parent, name, 0) == 0)
        return;
    const int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0)
        return;
    _Alignas(struct dirent64) char entries[2048];
    for (ssize_t length = 0; (length = getdents64(folder, entries, sizeof entries)) > 0;)
        for (const char *at = entries; at < entries + length; at += ((const struct dirent64 *)at)->d_reclen) {
            const char *entry = at + offsetof(struct dirent64, d_name);
            if (strcmp(entry, ".") != 0 && strcmp(entry, "..") != 0)
                remove_at(folder, entry);
        }
    close(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

void unfinished_remove(const char *path) {
    remove_at(AT_FDCWD, path);
}

void unfinished_remove_all(void) {
    is_ending = true;
    while (changes_under_way)
        sched_yield();
    for (size_t i = 0; i < MAX_UNFINISHED; i++) {
        const char *path = atomic_load(&paths[i]);
        if (path)
            unfinished_remove(path);
    }
}

/* It stays the handler until all is removed: a second signal may come to another thread. */
static void remove_and_die(int signal_number) {
    unfinished_remove_all();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

/* Signals that the caller ignores (nohup) or handles itself are left alone. Schedulers warn with SIGUSR1 and SIGUSR2,
 * SIGBUS comes when a mapped model is overwritten, and the OpenMP runtime calls exit() when it has no memory. */
static void catch_endings(void) {
    static const int ending[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE, SIGTERM, SIGALRM,
                                 SIGUSR1, SIGUSR2, SIGXCPU, SIGABRT, SIGBUS,  SIGSEGV};
    static bool caught;
    if (caught)
        return;
    caught = true;
    atexit(unfinished_remove_all);
    for (size_t i = 0; i < sizeof ending / sizeof *ending; i++) {
        struct sigaction action;
        if (sigaction(ending[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL) {
            action.sa_handler = remove_and_die;
            action.sa_flags = 0;
            sigaction(ending[i], &action, NULL);
        }
    }
    signal(SIGXFSZ, SIG_IGN); /* a file size limit then fails the write, like a full disk */
}

/* No change is half made while the files are removed, and none is made after. */
static sigset_t begin_change(void) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    changes_under_way++;
    if (is_ending)
        for (changes_under_way--;;)
            pause();
    return before;
}

static void end_change(sigset_t before) {
    changes_under_way--;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static size_t place_of(const char *path) {
    size_t place = 0;
    while (place < MAX_UNFINISHED && paths[place] != path)
        place++;
    return place;
}

char *unfinished_name(const char *folder, const char *name) {
    unsigned tag = 0;
    if (getentropy(&tag, sizeof tag) < 0)
        fatal("the system gives no random numbers");
    return text_printf("%s/.%.200s.%08x.partial", folder, name, tag);
}

static int create(const char *path, mode_t mode) {
    const size_t place = place_of(NULL);
    if (place == MAX_UNFINISHED)
        fatal("more than %d output files at once", MAX_UNFINISHED);
    catch_endings();
    const sigset_t before = begin_change();
    const int descriptor =
        S_ISDIR(mode) ? mkdir(path, mode & 0777) : open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    paths[place] = descriptor < 0 ? NULL : path;
    end_change(before);
    return descriptor;
}

int unfinished_create(const char *path, mode_t mode) {
    return create(path, mode);
}

int unfinished_create_folder(const char *path) {
    return create(path, S_IFDIR | 0777);
}

void unfinished_forget(const char *path) {
    const size_t place = place_of(path);
    const sigset_t before = begin_change();
    if (place < MAX_UNFINISHED)
        paths[place] = NULL;
    end_change(before);
}
