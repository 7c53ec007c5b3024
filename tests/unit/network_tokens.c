/* A word and its reverse complement share a row; without hashing, nothing else does, and no row is spare. */
#include <string.h>

#include "lib/base/memory.h"
#include "lib/dna/mutate.h"
#include "lib/readnet/tokens.h"
#include "tests/unit/check.h"

static void test_rows_are_all_used(size_t k) {
    const Vocabulary vocabulary = {.span = k};
    const size_t rows = vocabulary_rows(&vocabulary);
    unsigned *uses = allocate(rows, sizeof *uses);
    for (size_t code = 0; code < (size_t)1 << (2 * k); code++) {
        char word[TOKEN_MAX_DIRECT_K], other[TOKEN_MAX_DIRECT_K];
        for (size_t i = 0; i < k; i++)
            word[i] = other[i] = "ACGT"[code >> (2 * i) & 3];
        reverse_complement(other, k);
        uint32_t token = 0;
        CHECK(tokenize(&vocabulary, word, k, &token) == 1 && token != TOKEN_UNKNOWN && token < rows);
        uses[token] += memcmp(word, other, k) == 0 ? 2 : 1;
    }
    for (size_t row = 1; row < rows; row++)
        CHECK(uses[row] == 2);
    free(uses);
}

static void test_strands_agree(Vocabulary vocabulary, Random *random) {
    enum { LENGTH = 200, GAP = 90 };
    char bases[LENGTH];
    uint32_t forward[LENGTH], reverse[LENGTH];
    for (size_t i = 0; i < LENGTH; i++)
        bases[i] = "ACGT"[random_below(random, 4)];
    const size_t count = token_count(&vocabulary, LENGTH);
    CHECK(vocabulary_fault(&vocabulary) == NULL && tokenize(&vocabulary, bases, LENGTH, forward) == count);
    reverse_complement(bases, LENGTH);
    bases[GAP] = 'N';
    CHECK(tokenize(&vocabulary, bases, LENGTH, reverse) == count - vocabulary.span);
    for (size_t i = 0; i < count; i++) {
        CHECK(forward[i] < vocabulary_rows(&vocabulary));
        CHECK(reverse[i] == (i <= GAP && GAP < i + vocabulary.span ? TOKEN_UNKNOWN : forward[count - 1 - i]));
    }
}

int main(void) {
    Random random = test_random();
    for (size_t k = 1; k <= 8; k++)
        test_rows_are_all_used(k);
    for (size_t k = 1; k <= TOKEN_MAX_SPAN; k++) {
        test_strands_agree((Vocabulary){k, k <= TOKEN_MAX_DIRECT_K ? 0 : 1000, 0}, &random);
        test_strands_agree((Vocabulary){k, TOKEN_MAX_ROWS, k % 3 == 2}, &random);
    }
    /* Stored models depend on these. */
    uint32_t token = 0;
    CHECK(tokenize(&(Vocabulary){20, 1000000, 1}, "ACGTTGCAGTCCATAGGACT", 20, &token) == 1 && token == 386516);
    CHECK(vocabulary_rows(&(Vocabulary){.span = 12}) == 8390657);
    return 0;
}
