/* What the kernels' files share. mk/network.mk lets the compiler fuse multiplications and additions in them. */
#ifndef DIADEM_LSTMATTN_VECTOR_CODE_H
#define DIADEM_LSTMATTN_VECTOR_CODE_H

#include <stddef.h>

#include "lib/math/cpu.h"

/* VECTORISED, for a function that other files call. */
#define KERNEL(name, parameters, arguments)                                                                            \
    static void name##_vectorised parameters;                                                                          \
    void name parameters {                                                                                             \
        name##_vectorised arguments;                                                                                   \
    }                                                                                                                  \
    VECTORISED(name##_vectorised, parameters, arguments)

enum { CACHE_LINE_BYTES = 64 };

ALWAYS_INLINE void prefetch_bytes(const void *start, size_t count) {
    for (size_t i = 0; i < count; i += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)start + i);
}

ALWAYS_INLINE void prefetch_row(const float *row, size_t count) {
    prefetch_bytes(row, count * sizeof *row);
}

#endif
