#include "lib/base/memory.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

void *allocated(void *pointer) {
    if (!pointer)
        fatal("out of memory");
    return pointer;
}

void *allocate(size_t count, size_t size) {
    return allocated(calloc(max_size(count, 1), max_size(size, 1)));
}

void *allocate_large(size_t count, size_t size) {
    const size_t huge_page = 2 << 20;
    size_t bytes = size && count > SIZE_MAX / size ? SIZE_MAX : max_size(count * size, 1);
    void *block = NULL;
    if (posix_memalign(&block, bytes < huge_page ? CACHE_LINE_BYTES : huge_page, bytes) != 0)
        fatal("out of memory");
    if (bytes >= huge_page)
        madvise(block, bytes, MADV_HUGEPAGE); /* only advice, so it may fail */
    return memset(block, 0, bytes);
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
