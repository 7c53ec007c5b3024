/* Asks for memory ahead of its use, where rows are too scattered for the hardware to foresee. */
#ifndef DIADEM_NN_PREFETCH_H
#define DIADEM_NN_PREFETCH_H

#include "lib/base/memory.h"
#include "lib/math/cpu.h"

ALWAYS_INLINE void prefetch_bytes(const void *start, size_t count) {
    for (size_t i = 0; i < count; i += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)start + i);
}

ALWAYS_INLINE void prefetch_row(const float *row, size_t count) {
    prefetch_bytes(row, count * sizeof *row);
}

#endif
