/* Turns bases into rows of the embedding. A word and its reverse complement share a row, so the tokens of a read's
 * other strand are its own tokens in reverse order. */
#ifndef DIADEM_READNET_TOKENS_H
#define DIADEM_READNET_TOKENS_H

#include <stddef.h>
#include <stdint.h>

enum {
    TOKEN_UNKNOWN = 0,       /* the row of a word with a letter other than A, C, G, T or U */
    TOKEN_MAX_DIRECT_K = 15, /* the longest k-mer that can have a row of its own */
    TOKEN_MAX_SPAN = 32,     /* a word is two bits a base in 64 */
    TOKEN_MAX_ROWS = 1 << 30,
};

typedef struct {
    size_t span;        /* k: the bases that a word covers */
    size_t hashed_rows; /* 0 gives each k-mer a row of its own; otherwise words are hashed into this many */
    size_t codon_gaps;  /* 1 ignores every third base (110110...11); needs hashed rows and a span of 3n + 2 */
} Vocabulary;

/* Returns what is wrong with the vocabulary, or NULL. The other functions need a sound one. */
const char *vocabulary_fault(const Vocabulary *vocabulary);

/* The rows of the embedding, with TOKEN_UNKNOWN. */
size_t vocabulary_rows(const Vocabulary *vocabulary);

/* The number of tokens in `length` bases. */
static inline size_t token_count(const Vocabulary *vocabulary, size_t length) {
    return length < vocabulary->span ? 0 : length - vocabulary->span + 1;
}

/* Writes the token_count() tokens of bases[0..length), in either case. Returns how many are not TOKEN_UNKNOWN. */
size_t tokenize(const Vocabulary *vocabulary, const char *bases, size_t length, uint32_t *tokens);

#endif
