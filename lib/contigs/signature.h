/* How far a fragment's bases are from random order, pair by pair. A network cannot work that out from k-mer counts,
 * since what is expected of a pair depends on the bases' own shares; and it differs between lineages of equal GC
 * content. Both strands give the same values. Stored models depend on every detail here. */
#ifndef DIADEM_CONTIGS_SIGNATURE_H
#define DIADEM_CONTIGS_SIGNATURE_H

#include <stddef.h>
#include <stdint.h>

enum {
    CANONICAL_PAIRS = 10,

    /* The first column of each group. */
    PAIR_EXCESS = 0, /* in half standard deviations; 0 for a pair that is too rare */
    PAIR_LACK = PAIR_EXCESS + CANONICAL_PAIRS,
    DEPENDENCE = PAIR_LACK + CANONICAL_PAIRS, /* the root of chi-squared over all pairs, in the same units */
    SKEW, /* in percent: A against T, C against G, A and C against the others, A and G against the others */
    SIGNATURE_COLUMNS = SKEW + 4
};

/* Sets SIGNATURE_COLUMNS values from the codes of bases_encode. Pairs with OTHER_LETTER are skipped. */
void signature_count(const uint8_t *codes, size_t length, uint32_t *values);

void signature_column_name(size_t column, char *name, size_t size);

#endif
