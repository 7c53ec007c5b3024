#include "lib/base/memory.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/base/threads.h"

void *allocated(void *pointer) {
    if (!pointer)
        fatal("out of memory");
    return pointer;
}

void *allocate(size_t count, size_t size) {
    return allocated(calloc(max_size(count, 1), max_size(size, 1)));
}

enum { HUGE_PAGE_BYTES = 2 << 20, CLEARED_AT_ONCE = 2 * HUGE_PAGE_BYTES };

void prefer_huge_pages(const void *block, size_t bytes) {
    const size_t into_page = (uintptr_t)block % (size_t)getpagesize();
    if (bytes >= HUGE_PAGE_BYTES)
        madvise((char *)block - into_page, into_page + bytes, MADV_HUGEPAGE); /* only advice, so it may fail */
}

typedef struct {
    char *block;
    size_t bytes;
} Clearing;

static void clear_piece(void *context, size_t piece, int worker) {
    (void)worker;
    const Clearing *clearing = context;
    const size_t start = piece * CLEARED_AT_ONCE;
    memset(clearing->block + start, 0, min_size(CLEARED_AT_ONCE, clearing->bytes - start));
}

void *allocate_large(size_t count, size_t size) {
    size_t bytes = size && count > SIZE_MAX / size ? SIZE_MAX : max_size(count * size, 1);
    void *block = NULL;
    if (posix_memalign(&block, bytes < HUGE_PAGE_BYTES ? CACHE_LINE_BYTES : HUGE_PAGE_BYTES, bytes) != 0)
        fatal("out of memory");
    prefer_huge_pages(block, bytes);
    parallel_for(pool_shared(), pieces_of(bytes, CLEARED_AT_ONCE), clear_piece, &(Clearing){block, bytes});
    return block;
}

void *reallocate(void *block, size_t count, size_t size) {
    return allocated(reallocarray(block, max_size(count, 1), max_size(size, 1)));
}

void *grow(void *block, size_t *capacity, size_t needed, size_t size) {
    if (block && needed <= *capacity)
        return block;
    *capacity = max_size(needed, *capacity + *capacity / 4 + 16);
    return reallocate(block, *capacity, size);
}

char *text_copy(const char *text) {
    return allocated(strdup(text));
}

char *text_printf(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return allocated(length < 0 ? NULL : text);
}
