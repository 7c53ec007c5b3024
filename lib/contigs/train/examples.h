/* The examples that a contig network trains on: stretches of the corpus of mixed length, on either strand. Some are
 * drifted to another composition, some get a long read's errors, some are labelled by a teacher, and some are decoys.
 */
#ifndef DIADEM_CONTIGS_TRAIN_EXAMPLES_H
#define DIADEM_CONTIGS_TRAIN_EXAMPLES_H

#include "lib/contigs/features.h"
#include "lib/contigs/train/distillation.h"
#include "lib/contigs/train/word_tables.h"

typedef struct {
    const Corpus *corpus;
    const WordTables *words;
    size_t shortest, longest; /* lengths are spread evenly over their logarithm */
    double drift_share, error_share;
    double decoy_share;               /* ignored unless the corpus has the class `unknown` */
    const Distillation *distillation; /* may be empty */
    double teacher_share;
} ExampleMix;

/* Counts a training example into the fragment, and sets the probability of each class. */
void example_draw(const ExampleMix *mix, const Counter *counter, Random *random, Fragment *fragment, float *targets);

#endif
