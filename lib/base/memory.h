/* Allocation that never returns NULL: a failure ends the process through fatal(). Release everything with free(). */
#ifndef DIADEM_BASE_MEMORY_H
#define DIADEM_BASE_MEMORY_H

#include <stddef.h>

#include "lib/base/error.h"

enum { CACHE_LINE_BYTES = 64 };

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define NEVER_NULL __attribute__((returns_nonnull))

/* count items of size bytes, zeroed. */
void *allocate(size_t count, size_t size) NEVER_NULL;

/* The same, starting on a cache line, and on huge pages if it is large. The shared pool clears it. */
void *allocate_large(size_t count, size_t size) NEVER_NULL;

/* Asks for huge pages under a large block that is not yet written to: far fewer faults, and fewer misses of the TLB. */
void prefer_huge_pages(const void *block, size_t bytes);

/* Resizes block (or NULL) to count items; new items are not initialised. */
void *reallocate(void *block, size_t count, size_t size) NEVER_NULL;

/* Returns block with room for at least `needed` items, and updates *capacity. Growth is geometric. */
void *grow(void *block, size_t *capacity, size_t needed, size_t size) NEVER_NULL;

/* Returns pointer, or ends the process if it is NULL: for the allocations of other libraries. */
void *allocated(void *pointer) NEVER_NULL;

char *text_copy(const char *text) NEVER_NULL;
char *text_printf(const char *format, ...) PRINTF_LIKE(1) NEVER_NULL;

static inline size_t min_size(size_t a, size_t b) {
    return a < b ? a : b;
}

/* How many pieces of that size hold count items. */
static inline size_t pieces_of(size_t count, size_t size) {
    return (count + size - 1) / size;
}

static inline size_t max_size(size_t a, size_t b) {
    return a > b ? a : b;
}

#endif
