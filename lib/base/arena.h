/* Many arrays in one allocation. Lay them out once in a zeroed Arena to learn the size, then again after
 * arena_open(): so the memory that is stated before training is the memory that is taken. */
#ifndef DIADEM_BASE_ARENA_H
#define DIADEM_BASE_ARENA_H

#include "lib/base/memory.h"

typedef struct {
    char *block; /* release it with free() */
    size_t used;
} Arena;

/* A zeroed array that starts on a cache line; NULL while measuring. */
static inline void *arena_take(Arena *arena, size_t count, size_t size) {
    const size_t start = arena->used;
    arena->used += pieces_of(count * size, CACHE_LINE_BYTES) * CACHE_LINE_BYTES;
    return arena->block ? arena->block + start : NULL;
}

static inline float *arena_floats(Arena *arena, size_t count) {
    return (float *)arena_take(arena, count, sizeof(float));
}

static inline void arena_open(Arena *arena) {
    *arena = (Arena){(char *)allocate_large(arena->used, 1), 0};
}

#endif
