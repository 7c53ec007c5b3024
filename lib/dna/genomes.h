/* Labelled genomes, or pieces of them, end to end at two bits a base: what seeds index, and what every trainer draws
 * its examples from. */
#ifndef DIADEM_DNA_GENOMES_H
#define DIADEM_DNA_GENOMES_H

#include "lib/base/random.h"
#include "lib/dna/bases.h"

/* Blocks of zeros before the first sequence and after the last, so that no reader of whole blocks runs off the array.
 */
enum { GENOMES_MARGIN_BLOCKS = 8 };

/* A zeroed store is empty. One that points into a model file must be neither appended to nor freed. */
typedef struct {
    BaseBlock *blocks;
    uint64_t *starts; /* count + 1 positions in bases, unless count is 0 */
    uint32_t *labels;
    size_t count;
    size_t capacity, block_capacity;
} Genomes;

/* Each appends a sequence. A letter that is no base passes for one. */
void genomes_append(Genomes *genomes, const BaseBlock *blocks, uint64_t length, uint32_t label);
void genomes_append_letters(Genomes *genomes, const char *letters, size_t length, uint32_t label);

void genomes_free(Genomes *genomes);

/* `wanted` bases from a random place in a sequence, or all of a shorter one. Writes their letters and returns how many.
 */
size_t genomes_draw(const Genomes *genomes, size_t index, size_t wanted, Random *random, char *letters);

static inline uint64_t genomes_length(const Genomes *genomes, size_t index) {
    return genomes->starts[index + 1] - genomes->starts[index];
}

static inline uint64_t genomes_bases(const Genomes *genomes) {
    return genomes->count ? genomes->starts[genomes->count] - genomes->starts[0] : 0;
}

static inline size_t genomes_block_count(const Genomes *genomes) {
    return genomes->count ? blocks_for(genomes->starts[genomes->count]) + GENOMES_MARGIN_BLOCKS : 0;
}

/* The sequence that holds a position. */
static inline size_t genomes_index_at(const Genomes *genomes, uint64_t position) {
    size_t first = 0;
    for (size_t left = genomes->count; left > 1; left -= left / 2)
        first += genomes->starts[first + left / 2] <= position ? left / 2 : 0;
    return first;
}

static inline uint32_t genomes_label_at(const Genomes *genomes, uint64_t position) {
    return genomes->labels[genomes_index_at(genomes, position)];
}

#endif
