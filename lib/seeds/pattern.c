#include "lib/seeds/pattern.h"

#include "lib/math/cpu.h"

/* A word of 64 bases holds the whole of each seed that starts in its first half. */
enum { WORD_STARTS = 32, WORDS = SEED_SCAN_BASES / WORD_STARTS, CODON = 3, RANK_BITS = 4, MIDDLE = 9 };

/* A position's rank is made of parities of the bases that mirror each other in the seed's three middle codons. */
ALWAYS_INLINE uint64_t chosen_starts(unsigned reach, uint64_t strong, uint64_t keto) {
    uint64_t outer = strong ^ strong >> 7, inner = strong >> 1 ^ strong >> 6, middle = strong >> 3 ^ strong >> 4;
    const uint64_t rank[RANK_BITS] = {outer ^ inner ^ middle, keto >> 3 ^ keto >> 4 ^ outer,
                                      keto >> 1 ^ keto >> 6 ^ middle, keto ^ keto >> 7 ^ inner};
    uint64_t chosen = UINT64_MAX;
#pragma GCC unroll 8
    for (int codons = -SEED_MAX_REACH; codons <= SEED_MAX_REACH; codons++) {
        uint64_t greater = 0;
#pragma GCC unroll 4
        for (int bit = 0; bit < RANK_BITS; bit++) {
            uint64_t own = rank[bit] >> MIDDLE, other = rank[bit] >> (MIDDLE + CODON * codons);
            greater = (own & ~other) | (~(own ^ other) & greater);
        }
        if (codons)
            chosen &= greater | -(uint64_t)(codons * codons > (int)(reach * reach));
    }
    return chosen;
}

ALWAYS_INLINE Seed hashed(uint64_t word) {
    word *= 0x9e3779b97f4a7c15;
    return (word ^ word >> 32) * 0xd6e8feb86659fd93 & ~low_bits(64 - SEED_HASH_BITS);
}

VECTORISED(list_seeds, (unsigned reach, const BaseBlock *blocks, size_t starts, Seed *restrict seeds, size_t *listed),
           (reach, blocks, starts, seeds, listed)) {
    uint64_t strong[WORDS], keto[WORDS], back_strong[WORDS], back_keto[WORDS], chosen[WORDS];
    for (size_t w = 0; w < WORDS; w++) {
        BaseBlock word = bases_at(blocks, w * WORD_STARTS);
        strong[w] = word.strong;
        keto[w] = word.keto;
    }
#pragma GCC unroll 1
    for (size_t w = 0; w < WORDS; w++) {
        chosen[w] = chosen_starts(reach, strong[w], keto[w]);
        back_strong[w] = bits_reverse(strong[w]);
        back_keto[w] = ~bits_reverse(keto[w]);
    }
    size_t count = 0;
    for (size_t first = 0; first < starts; first += BLOCK_BASES) {
        const uint64_t *halves = chosen + first / WORD_STARTS;
        for (uint64_t left = ((uint32_t)halves[0] | halves[1] << WORD_STARTS) & low_bits(starts - first); left;
             left &= left - 1) {
            size_t start = first + (size_t)__builtin_ctzll(left), w = start / WORD_STARTS;
            unsigned ahead = start % WORD_STARTS, behind = BLOCK_BASES - SEED_SPAN - ahead;
            uint64_t forward = seed_word((BaseBlock){strong[w] >> ahead, keto[w] >> ahead});
            uint64_t reverse = seed_word((BaseBlock){back_strong[w] >> behind, back_keto[w] >> behind});
            seeds[count++] = hashed(reverse < forward ? reverse : forward) | start;
        }
    }
    *listed = count;
}

size_t seeds_list(unsigned reach, const BaseBlock *blocks, size_t starts, Seed *seeds) {
    size_t count = 0;
    list_seeds(reach, blocks, starts, seeds, &count);
    return count;
}
