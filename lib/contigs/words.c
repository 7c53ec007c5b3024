#include "lib/contigs/words.h"

#include "lib/math/cpu.h"

enum { WORD_LETTERS = 10, LETTER_BITS = 4, MIN_DISTINCT_LETTERS = 5, SAMPLING_BITS = 2 };
/* Its low zero bits shift all but a word's last letters out of the product. */
#define HASH_FACTOR (0x9e3779b97fU << (64 - WORD_LETTERS * LETTER_BITS))

/* For codons in the order AAA, AAC, ... TTT. TGA is tryptophan, as in most mitochondria; the stops are never read. */
enum { A, C, DE, FY, G, H, ILMV, KR, NQ, P, ST, W };
// clang-format off
static const uint8_t LETTER[64] = {
    KR, NQ, KR, NQ,  ST, ST, ST, ST,  KR, ST, KR, ST,  ILMV, ILMV, ILMV, ILMV,
    NQ, H,  NQ, H,   P,  P,  P,  P,   KR, KR, KR, KR,  ILMV, ILMV, ILMV, ILMV,
    DE, DE, DE, DE,  A,  A,  A,  A,   G,  G,  G,  G,   ILMV, ILMV, ILMV, ILMV,
    W,  FY, W,  FY,  ST, ST, ST, ST,  W,  C,  W,  C,   ILMV, FY,   ILMV, FY};
// clang-format on

static bool is_varied(uint64_t letters) {
    unsigned seen = 0;
    for (int i = 0; i < WORD_LETTERS; i++, letters >>= LETTER_BITS)
        seen |= 1U << letters % (1 << LETTER_BITS);
    return __builtin_popcount(seen) >= MIN_DISTINCT_LETTERS;
}

ALWAYS_INLINE size_t list_words(const uint8_t *codons, int bases, bool varied_only, uint32_t *restrict words) {
    uint64_t letters = 0;
    size_t count = 0;
    int at = 0;
    for (; at < 3 * (WORD_LETTERS - 1) && at < bases; at += 3)
        letters = letters << LETTER_BITS | LETTER[codons[at]];
        /* Every word is written, and kept only if it is sampled: a branch here could not be predicted. */
#pragma GCC unroll 4
    for (; at < bases; at += 3) {
        letters = letters << LETTER_BITS | LETTER[codons[at]];
        uint64_t hash = letters * HASH_FACTOR;
        words[count] = (uint32_t)(hash >> (32 - SAMPLING_BITS));
        count += hash < UINT64_C(1) << (64 - SAMPLING_BITS) && (!varied_only || is_varied(letters));
    }
    return count;
}

size_t words_of_gene(const uint8_t *codons, int bases, bool varied_only, uint32_t *words) {
    return varied_only ? list_words(codons, bases, true, words) : list_words(codons, bases, false, words);
}

void words_count(WordLookups lookups, uint32_t *counts) {
    const WordTable *table = &lookups.table;
    uint32_t *words = lookups.words;
    for (size_t i = 0; i < lookups.count; i++)
        words[i] = table->slots[word_slot(words[i], table->slot_count)] ^ word_tag(words[i]) << GROUP_BITS;
    size_t known = 0;
    for (size_t i = 0; i < lookups.count; i++) {
        words[known] = words[i];
        known += words[i] - 1 < WORD_GROUPS - 1;
    }
    for (size_t i = 0; i < known; i++)
        counts[words[i]]++;
}
