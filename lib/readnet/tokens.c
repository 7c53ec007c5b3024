#include "lib/readnet/tokens.h"

#include "lib/dna/bases.h"

enum { CODON = 3 };

const char *vocabulary_fault(const Vocabulary *vocabulary) {
    if (vocabulary->span < 1 || vocabulary->span > TOKEN_MAX_SPAN)
        return "k must be from 1 to 32";
    if (vocabulary->hashed_rows == 0 && vocabulary->span > TOKEN_MAX_DIRECT_K)
        return "a k above 15 needs hashed rows";
    if (vocabulary->hashed_rows > TOKEN_MAX_ROWS)
        return "there are too many hashed rows";
    if (vocabulary->codon_gaps && (vocabulary->hashed_rows == 0 || vocabulary->span % CODON != 2))
        return "codon gaps need hashed rows and a k of 3n + 2";
    return NULL;
}

size_t vocabulary_rows(const Vocabulary *vocabulary) {
    if (vocabulary->hashed_rows)
        return 1 + vocabulary->hashed_rows;
    size_t kmers = (size_t)1 << (2 * vocabulary->span);
    size_t palindromes = vocabulary->span % 2 ? 0 : (size_t)1 << vocabulary->span;
    return 1 + (kmers + palindromes) / 2;
}

/* Numbers the pairs {k-mer, reverse complement} without gaps and without a table. Stored models depend on this order.
 * For an even k the first halves of the two strands are an unordered pair that fixes the k-mer: a cell of a triangle.
 * For an odd k exactly one strand has A or C in the middle, so that base's high bit can go. */
static inline uint32_t direct_index(uint64_t forward, uint64_t reverse, size_t k) {
    if (k % 2) {
        uint64_t strand = forward >> k & 1 ? reverse : forward;
        return (uint32_t)(strand >> (k + 1) << k | (strand & (((uint64_t)1 << k) - 1)));
    }
    uint64_t high = (forward > reverse ? forward : reverse) >> k;
    uint64_t low = (forward > reverse ? reverse : forward) >> k;
    return (uint32_t)(high * (high + 1) / 2 + low);
}

/* Stored models depend on this hash. */
static inline uint32_t hashed_index(uint64_t forward, uint64_t reverse, size_t rows) {
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15U;
    uint64_t hash = (forward < reverse ? forward : reverse) * golden_ratio;
    hash = (hash ^ hash >> 32) * golden_ratio;
    return (uint32_t)((hash >> 32) * rows >> 32);
}

static uint64_t without_third_positions(uint64_t mask, size_t span) {
    for (size_t base = CODON - 1; base < span; base += CODON)
        mask &= ~((uint64_t)3 << (2 * base));
    return mask;
}

size_t tokenize(const Vocabulary *vocabulary, const char *bases, size_t length, uint32_t *tokens) {
    const size_t span = vocabulary->span, rows = vocabulary->hashed_rows;
    const uint64_t whole = UINT64_MAX >> (64 - 2 * span);
    const uint64_t kept = vocabulary->codon_gaps ? without_third_positions(whole, span) : whole;
    uint64_t forward = 0, reverse = 0;
    size_t clean_run = 0, known = 0;
    for (size_t i = 0; i < length; i++) {
        const uint64_t code = base_code(bases[i]);
        clean_run = is_base(bases[i]) ? clean_run + 1 : 0;
        forward = (forward << 2 | code) & whole;
        reverse = reverse >> 2 | (3 - code) << (2 * span - 2);
        if (i + 1 < span)
            continue;
        uint32_t index =
            rows ? hashed_index(forward & kept, reverse & kept, rows) : direct_index(forward, reverse, span);
        *tokens++ = clean_run >= span ? 1 + index : TOKEN_UNKNOWN;
        known += clean_run >= span;
    }
    return known;
}
