/* Counts the matches of all diagonals at once: word w of count[k] holds bit k of the counts of 64 of them. */
#include "lib/seeds/rescue.h"

#include "lib/math/cpu.h"

enum { WORDS = RESCUE_DIAGONALS / BLOCK_BASES, COUNT_BITS = 6, GROUP = 4, COMPARED = 60, LEAST_MATCHES = 33 };

/* Adds two bits to *sum, and returns the carry. */
ALWAYS_INLINE uint64_t add_bits(uint64_t *sum, uint64_t a, uint64_t b) {
    const uint64_t carry = (*sum & a) | ((*sum ^ a) & b);
    *sum ^= a ^ b;
    return carry;
}

VECTORISED(find_diagonal, (const Window *window, const BaseBlock *genomes, Diagonal *diagonal, int *matches),
           (window, genomes, diagonal, matches)) {
    uint64_t strong[WORDS + 1], keto[WORDS + 1], count[COUNT_BITS][WORDS] = {0}, best[WORDS];
    for (long w = 0; w <= WORDS; w++) {
        const BaseBlock facing = facing_bases(genomes, *diagonal, w * BLOCK_BASES);
        strong[w] = facing.strong;
        keto[w] = facing.keto;
    }
    const BaseBlock read = window->blocks[0];
    for (unsigned first = 0; first < COMPARED; first += GROUP)
#pragma GCC unroll 1
        for (size_t w = 0; w < WORDS; w++) {
            uint64_t same[GROUP];
#pragma GCC unroll 4
            for (unsigned i = first; i < first + GROUP; i++)
                same[i - first] = (bits_from(strong[w], strong[w + 1], i) ^ ((read.strong >> i & 1) - 1)) &
                                  (bits_from(keto[w], keto[w + 1], i) ^ ((read.keto >> i & 1) - 1));
            const uint64_t twos = add_bits(&count[0][w], same[0], same[1]);
            uint64_t carry = add_bits(&count[1][w], twos, add_bits(&count[0][w], same[2], same[3]));
#pragma GCC unroll 4
            for (size_t k = 2; k < COUNT_BITS; k++)
                carry = add_bits(&count[k][w], carry, 0);
        }
    memset(best, 0xff, sizeof best);
    for (int k = COUNT_BITS - 1; k >= 0; k--) {
        uint64_t any = 0;
        for (size_t w = 0; w < WORDS; w++)
            any |= best[w] & count[k][w];
        for (size_t w = 0; w < WORDS; w++)
            best[w] &= count[k][w] | -(uint64_t)!any;
        *matches |= (any != 0) << k;
    }
    long w = 0;
    while (!best[w])
        w++;
    *diagonal = diagonal_moved(*diagonal, w * BLOCK_BASES + __builtin_ctzll(best[w]));
}

bool rescue_window(const Window *window, const BaseBlock *genomes, Diagonal *diagonal) {
    int matches = 0;
    find_diagonal(window, genomes, diagonal, &matches);
    return matches >= LEAST_MATCHES;
}
