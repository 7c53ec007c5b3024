#include "lib/dna/genomes.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/memory.h"

/* Adds a sequence whose bits are all zero, and returns its start. */
static uint64_t extend(Genomes *genomes, uint64_t length, uint32_t label) {
    const size_t old_blocks = genomes_block_count(genomes), last = genomes->count++;
    if (last + 2 > genomes->capacity) {
        genomes->starts = grow(genomes->starts, &genomes->capacity, last + 2, sizeof *genomes->starts);
        genomes->labels = reallocate(genomes->labels, genomes->capacity, sizeof *genomes->labels);
    }
    genomes->starts[0] = (uint64_t)GENOMES_MARGIN_BLOCKS * BLOCK_BASES;
    genomes->starts[last + 1] = genomes->starts[last] + length;
    genomes->labels[last] = label;
    const size_t blocks = genomes_block_count(genomes);
    genomes->blocks = grow(genomes->blocks, &genomes->block_capacity, blocks, sizeof(BaseBlock));
    memset(genomes->blocks + old_blocks, 0, (blocks - old_blocks) * sizeof(BaseBlock));
    return genomes->starts[last];
}

/* Sets the bits of the first `count` bases of a block, or of all 64, from a position on. */
static void put_block(BaseBlock *blocks, uint64_t position, BaseBlock block, size_t count) {
    BaseBlock *pair = blocks + position / BLOCK_BASES;
    const unsigned shift = position % BLOCK_BASES;
    const uint64_t strong = block.strong & low_bits(count), keto = block.keto & low_bits(count);
    pair[0].strong |= strong << shift;
    pair[0].keto |= keto << shift;
    pair[1] = (BaseBlock){strong >> 1 >> (63 - shift), keto >> 1 >> (63 - shift)};
}

void genomes_append(Genomes *genomes, const BaseBlock *blocks, uint64_t length, uint32_t label) {
    const uint64_t start = extend(genomes, length, label);
    for (uint64_t done = 0; done < length; done += BLOCK_BASES)
        put_block(genomes->blocks, start + done, *blocks++, length - done);
}

void genomes_append_letters(Genomes *genomes, const char *letters, size_t length, uint32_t label) {
    const uint64_t start = extend(genomes, length, label);
    for (size_t done = 0; done < length; done += BLOCK_BASES) {
        BaseBlock block;
        bases_pack(letters + done, length - done, &block);
        put_block(genomes->blocks, start + done, block, length - done);
    }
}

void genomes_free(Genomes *genomes) {
    free(genomes->blocks);
    free(genomes->starts);
    free(genomes->labels);
    *genomes = (Genomes){0};
}

size_t genomes_draw(const Genomes *genomes, size_t index, size_t wanted, Random *random, char *letters) {
    const size_t size = genomes_length(genomes, index), length = min_size(size, wanted);
    bases_unpack(genomes->blocks, genomes->starts[index] + random_below(random, size - length + 1), length, letters);
    return length;
}
