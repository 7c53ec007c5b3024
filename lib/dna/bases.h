/* The one encoding of bases. Bits 1 and 2 of the ASCII letter, in either case and with U for T, tell the four apart:
 * "strong" is set for C and G, "keto" for G and T. A complement therefore flips keto and leaves strong. */
#ifndef DIADEM_DNA_BASES_H
#define DIADEM_DNA_BASES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { BLOCK_BASES = 64, OTHER_LETTER = 4 };

#define BASE_LETTERS "ACGTUacgtu"

/* Strong in bit 0, keto in bit 1. Any other letter passes for one of the four. */
static inline uint8_t base_bits(char letter) {
    return (uint8_t)letter >> 1 & 3;
}

static inline char base_letter(unsigned bits) {
    return "ACTG"[bits & 3];
}

static inline bool is_base(char letter) {
    uint8_t upper = (uint8_t)letter & 0xdf;
    return ((upper | 2) == 'C') | (upper == 'G') | ((upper | 1) == 'U');
}

/* The bits in alphabetical order, which numbers k-mers and codons: 0 to 3 for A, C, G and T. */
static inline uint8_t base_code(char letter) {
    return base_bits(letter) ^ base_bits(letter) >> 1;
}

/* The code of each letter, or OTHER_LETTER. */
void bases_encode(const char *letters, size_t length, uint8_t *restrict codes);

/* 64 bases as two bit planes, the first in bit 0, to be compared, reversed or hashed with a few word operations. */
typedef struct {
    uint64_t strong, keto;
} BaseBlock;

/* Packs letters[0..length), or the first 64 of them, in either case and with U for T.
 * Returns a mask of the positions that hold one of the four bases. */
uint64_t bases_pack(const char *letters, size_t length, BaseBlock *block);

/* The same result as bases_pack, without vector instructions. */
uint64_t bases_pack_plain(const char *letters, size_t length, BaseBlock *block);

/* Writes the upper-case letters of blocks' bases [start, start + length). One more block must follow them. */
void bases_unpack(const BaseBlock *blocks, uint64_t start, size_t length, char *letters);

static inline uint64_t blocks_for(uint64_t bases) {
    return (bases + BLOCK_BASES - 1) / BLOCK_BASES;
}

/* A mask of the lowest `count` bits; any count is allowed. */
static inline uint64_t low_bits(size_t count) {
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

/* The 64 bits that start `shift` (0 to 63) bits into `first` and go on into `second`. */
static inline uint64_t bits_from(uint64_t first, uint64_t second, unsigned shift) {
    return first >> shift | (second << 1) << (63 - shift);
}

static inline uint64_t bits_reverse(uint64_t bits) {
    bits = __builtin_bswap64(bits);
    bits = (bits & 0x0f0f0f0f0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f0f0f0f0f);
    bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
    return (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
}

/* The 64 bases from `start` on. The block after the one that holds `start` must exist. */
static inline BaseBlock bases_at(const BaseBlock *blocks, uint64_t start) {
    const BaseBlock *pair = blocks + start / BLOCK_BASES;
    unsigned shift = start % BLOCK_BASES;
    return (BaseBlock){bits_from(pair[0].strong, pair[1].strong, shift), bits_from(pair[0].keto, pair[1].keto, shift)};
}

static inline BaseBlock bases_reverse_complement(BaseBlock block) {
    return (BaseBlock){bits_reverse(block.strong), ~bits_reverse(block.keto)};
}

#endif
