/* Finding a byte that is too common for memchr to pay. */
#ifndef DIADEM_BASE_BYTES_H
#define DIADEM_BASE_BYTES_H

#include <stdint.h>
#ifdef __SSE2__ /* part of every x86-64 CPU, so there is nothing to choose at run time */
#include <emmintrin.h>
#endif

enum { MASK_BYTES = 64 };

/* A bit for each of MASK_BYTES bytes, the first in bit 0: whether it has this value. */
static inline uint64_t bytes_equal(const void *bytes, char value) {
    uint64_t bits = 0;
#ifdef __SSE2__
    for (int i = 0; i < MASK_BYTES / 16; i++) {
        __m128i equal = _mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)bytes + i), _mm_set1_epi8(value));
        bits |= (uint64_t)_mm_movemask_epi8(equal) << 16 * i;
    }
#else
    for (int i = 0; i < MASK_BYTES; i++)
        bits |= (uint64_t)(((const char *)bytes)[i] == value) << i;
#endif
    return bits;
}

#endif
