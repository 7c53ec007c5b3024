/* A model's genomes, end to end at two bits a base. What must not be matched (unknown letters, low complexity,
 * adapters, the gaps between contigs) is replaced by random bases, so nothing downstream needs a mask. */
#ifndef DIADEM_SEEDS_GENOMES_H
#define DIADEM_SEEDS_GENOMES_H

#include "lib/base/error.h"
#include "lib/base/random.h"
#include "lib/base/threads.h"
#include "lib/cli/progress.h"
#include "lib/dna/bases.h"
#include "lib/taxa/reference.h"

/* Unused blocks before the first genome and after the last, so that an alignment never runs off the array. */
enum { GENOMES_MARGIN_BLOCKS = 8 };
#define GENOMES_MAX_BASES (UINT64_C(1) << 36)

typedef struct {
    const BaseBlock *blocks;
    const uint64_t *starts; /* count + 1 positions in bases, each the start of a block */
    const uint32_t *labels;
    size_t count;
} Genomes;

/* Fills *genomes with a copy of `old`, which may be empty, followed by the files' genomes, and lengths[i] with the
 * bases in files[i]. A file with no usable sequence is an error. Release with genomes_free, also after a failure. */
MUST_CHECK int genomes_read(Genomes *genomes, const Genomes *old, const Genome *files, size_t count, uint64_t *lengths,
                            Pool *pool, Progress *progress, Error *error);
void genomes_free(Genomes *genomes);

/* Writes the letters of a random stretch of a genome, `wanted` long unless the genome is shorter. Returns its length.
 */
size_t genomes_draw(const Genomes *genomes, size_t genome, size_t wanted, Random *random, char *letters);

static inline size_t genomes_block_count(const Genomes *genomes) {
    return genomes->starts[genomes->count] / BLOCK_BASES + GENOMES_MARGIN_BLOCKS;
}

static inline uint32_t genomes_label_at(const Genomes *genomes, uint64_t position) {
    size_t first = 0;
    for (size_t left = genomes->count; left > 1; left -= left / 2)
        first += genomes->starts[first + left / 2] <= position ? left / 2 : 0;
    return genomes->labels[first];
}

#endif
