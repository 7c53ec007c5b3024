#include "lib/dna/bases.h"

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "lib/base/memory.h"
#include "lib/math/cpu.h"

enum { LOWER_CASE_BIT = 0x20 };

KERNEL(bases_encode, (const char *letters, size_t length, uint8_t *restrict codes), (letters, length, codes)) {
    for (size_t i = 0; i < length; i++)
        codes[i] = is_base(letters[i]) ? base_code(letters[i]) : OTHER_LETTER;
}

uint64_t bases_pack_plain(const char *letters, size_t length, BaseBlock *block) {
    uint64_t known = 0;
    *block = (BaseBlock){0};
    for (size_t i = 0; i < min_size(length, BLOCK_BASES); i++) {
        block->strong |= (uint64_t)(base_bits(letters[i]) & 1) << i;
        block->keto |= (uint64_t)(base_bits(letters[i]) >> 1) << i;
        known |= (uint64_t)is_base(letters[i]) << i;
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

/* A byte of 0 or 1 for each of the lowest eight bits. */
static uint64_t spread_bits(uint64_t bits) {
    uint64_t seven = (bits & 0x7f) * 0x0002040810204081;
    return (seven & 0x0001010101010101) | (bits & 0x80) << 49;
}

/* Eight letters at a time, each as its distance from A. */
void bases_unpack(const BaseBlock *blocks, uint64_t start, size_t length, char *letters) {
    for (size_t done = 0; done < length; done += BLOCK_BASES) {
        BaseBlock block = bases_at(blocks, start + done);
        uint64_t words[BLOCK_BASES / 8];
        for (size_t i = 0; i < COUNT_OF(words); i++) {
            uint64_t strong = spread_bits(block.strong >> 8 * i), keto = spread_bits(block.keto >> 8 * i);
            words[i] = 'A' * UINT64_C(0x0101010101010101) + ('C' - 'A') * strong + ('T' - 'A') * keto -
                       ('C' + 'T' - 'A' - 'G') * (strong & keto);
        }
        memcpy(letters + done, words, min_size(length - done, BLOCK_BASES));
    }
}
