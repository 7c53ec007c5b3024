#include "lib/dna/bases.h"

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { LOWER_CASE_BIT = 0x20 };

uint64_t bases_pack_plain(const char *letters, size_t length, BaseBlock *block) {
    uint64_t known = 0;
    *block = (BaseBlock){0};
    for (size_t i = 0; i < length; i++) {
        uint64_t letter = (unsigned char)letters[i] | LOWER_CASE_BIT;
        block->strong |= (letter >> 1 & 1) << i;
        block->keto |= (letter >> 2 & 1) << i;
        known |= (uint64_t)(letter == 'a' || letter == 'c' || letter == 'g' || letter == 't' || letter == 'u') << i;
    }
    return known;
}

#ifdef __SSE2__ /* part of every x86-64 CPU, so there is nothing to choose at run time */
static __m128i equals(__m128i letters, char letter) {
    return _mm_cmpeq_epi8(letters, _mm_set1_epi8(letter));
}

uint64_t bases_pack(const char *letters, size_t length, BaseBlock *block) {
    char padded[BLOCK_BASES] = {0};
    if (length < BLOCK_BASES)
        letters = memcpy(padded, letters, length);
    uint64_t strong = 0, keto = 0, known = 0;
    for (unsigned i = 0; i < BLOCK_BASES; i += sizeof(__m128i)) {
        __m128i lower = _mm_or_si128(_mm_loadu_si128((const __m128i *)(letters + i)), _mm_set1_epi8(LOWER_CASE_BIT));
        __m128i t_or_u = equals(_mm_or_si128(lower, _mm_set1_epi8(1)), 'u');
        __m128i a_or_c = equals(_mm_or_si128(lower, _mm_set1_epi8(2)), 'c');
        known |= (uint64_t)_mm_movemask_epi8(_mm_or_si128(_mm_or_si128(t_or_u, a_or_c), equals(lower, 'g'))) << i;
        strong |= (uint64_t)_mm_movemask_epi8(_mm_slli_epi16(lower, 6)) << i;
        keto |= (uint64_t)_mm_movemask_epi8(_mm_slli_epi16(lower, 5)) << i;
    }
    *block = (BaseBlock){strong, keto};
    return known;
}
#else
uint64_t bases_pack(const char *letters, size_t length, BaseBlock *block) {
    return bases_pack_plain(letters, length, block);
}
#endif

void bases_unpack(const BaseBlock *blocks, uint64_t start, size_t length, char *letters) {
    for (size_t i = 0; i < length; i++) {
        const BaseBlock *block = &blocks[(start + i) / BLOCK_BASES];
        unsigned bit = (start + i) % BLOCK_BASES;
        letters[i] = "ACTG"[(block->strong >> bit & 1) | (block->keto >> bit & 1) << 1];
    }
}
