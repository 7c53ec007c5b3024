#include "lib/io/mapping.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include "lib/base/memory.h"
#include "lib/base/unfinished.h"

typedef struct Mapping {
    const void *owner, *data;
    const char *path;
    char *pages;
    size_t bytes;
    struct Mapping *next;
} Mapping;

static Mapping *mappings;

static struct iovec text_piece(const char *text) {
    return (struct iovec){(void *)text, strlen(text)};
}

static void on_bus_error(int signal_number, siginfo_t *info, void *context) {
    (void)context;
    static atomic_flag reported = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&reported))
        pause(); /* another thread is ending the process */
    unfinished_remove_all();
    for (const Mapping *mapping = mappings; mapping; mapping = mapping->next) {
        if ((uintptr_t)info->si_addr - (uintptr_t)mapping->pages >= mapping->bytes)
            continue;
        struct iovec message[] = {text_piece(program_invocation_short_name), text_piece(": "),
                                  text_piece(mapping->path), text_piece(": " FILE_CHANGED "\n")};
        if (writev(STDERR_FILENO, message, COUNT_OF(message)) > 0)
            _exit(1);
    }
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

const void *mapping_open(const void *owner, const char *path, int descriptor, size_t offset, size_t bytes,
                         Error *error) {
    size_t into_page = offset % (size_t)getpagesize(), length = max_size(into_page + bytes, 1);
    char *pages = mmap(NULL, length, PROT_READ, MAP_SHARED, descriptor, (off_t)(offset - into_page));
    if (pages == MAP_FAILED) {
        error_from_errno(error, path);
        return NULL;
    }
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO}, NULL);
    Mapping *mapping = allocate(1, sizeof *mapping);
    *mapping = (Mapping){owner, pages + into_page, path, pages, length, mappings};
    mappings = mapping;
    return mapping->data;
}

static void close_those_of(const void *owner, const void *data) {
    for (Mapping **link = &mappings; *link;) {
        Mapping *mapping = *link;
        if (mapping->owner != owner && mapping->data != data) {
            link = &mapping->next;
            continue;
        }
        *link = mapping->next;
        munmap(mapping->pages, mapping->bytes);
        free(mapping);
    }
}

void mapping_close(const void *data) {
    close_those_of(NULL, data);
}

void mappings_close_all(const void *owner) {
    close_those_of(owner, NULL);
}
