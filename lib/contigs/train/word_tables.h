/* Learns a model's table of protein words from a corpus. A network must not see a genome's own words come back from
 * the table, or it would trust words far more than they deserve in a new genome. So each fold of the corpus also gets a
 * table that was made without it. */
#ifndef DIADEM_CONTIGS_TRAIN_WORD_TABLES_H
#define DIADEM_CONTIGS_TRAIN_WORD_TABLES_H

#include "lib/base/threads.h"
#include "lib/contigs/train/corpus.h"
#include "lib/contigs/words.h"

/* A zeroed one has no tables. */
typedef struct {
    WordTable whole, without[FOLDS];
    uint16_t *slots; /* of them all; the caller frees it */
} WordTables;

/* Each table takes at most `bytes`. There are none if the corpus has more kinds than a table has groups.
 */
WordTables word_tables_learn(const Corpus *corpus, size_t bytes, Pool *pool);

#endif
