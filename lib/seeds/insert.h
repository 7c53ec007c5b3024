/* Finds the insert that short reads hold: where mates overlap, and where a read runs on into its adapter. */
#ifndef DIADEM_SEEDS_INSERT_H
#define DIADEM_SEEDS_INSERT_H

#include "lib/dna/bases.h"
#include "lib/io/pairs.h"

enum { SHORT_READ_BASES = 512 };

typedef struct {
    BaseBlock bases;
    uint64_t known;
} ReadBlock;

/* A short read, or two joined, between empty blocks. */
typedef struct {
    ReadBlock blocks[2 * SHORT_READ_BASES / BLOCK_BASES + 2];
    size_t length;
} PackedRead;

/* Packs what was read of the insert, and returns in how many pieces: 2 for mates that do not meet. Returns 0 if a read
 * is longer than SHORT_READ_BASES. */
size_t insert_pieces(const ReadPair *pair, PackedRead pieces[2]);

/* The 64 bases from a start between -64 and the read's last base. */
static inline ReadBlock packed_read_at(const PackedRead *read, long start) {
    const ReadBlock *pair = read->blocks + (size_t)(start + BLOCK_BASES) / BLOCK_BASES;
    const unsigned shift = (size_t)(start + BLOCK_BASES) % BLOCK_BASES;
    return (ReadBlock){{bits_from(pair[0].bases.strong, pair[1].bases.strong, shift),
                        bits_from(pair[0].bases.keto, pair[1].bases.keto, shift)},
                       bits_from(pair[0].known, pair[1].known, shift)};
}

#endif
