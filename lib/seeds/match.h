/* Finds the labels that a read resembles: its seeds are looked up, and each place that they point to is aligned. */
#ifndef DIADEM_SEEDS_MATCH_H
#define DIADEM_SEEDS_MATCH_H

#include "lib/io/pairs.h"
#include "lib/seeds/table.h"

/* One label's vote: the sums of its best alignments over both mates, or over the windows of a long read. */
typedef struct {
    uint32_t label;
    bool distinctive; /* some seed behind it is not one that very many labels share */
    uint64_t place;   /* in the genomes, of its first alignment */
    int64_t searched; /* the bases of the windows in which it was found */
    int64_t score, strict_score, mismatches, wobble_mismatches, transversions, gc_gain; /* see Segment */
} Match;

/* Scratch memory for each worker of a pool. It borrows the table and the genomes. */
typedef struct Matchers Matchers;

Matchers *matchers_create(const SeedTable *table, const Genomes *genomes, size_t label_count, const Pool *pool);
void matchers_free(Matchers *matchers);

/* Returns how many labels the pair matches. The caller may change *matches, which lasts until the worker's next call.
 */
size_t match_read(Matchers *matchers, int worker, const ReadPair *pair, Match **matches);

static inline size_t pair_bases(const ReadPair *pair) {
    return pair->mates[0].length + (pair->mate_count == 2 ? pair->mates[1].length : 0);
}

#endif
