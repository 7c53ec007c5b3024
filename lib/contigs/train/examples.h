/* The examples that a contig network trains on: stretches of the corpus of mixed length, on either strand, some drifted
 * to another composition, and some labelled by a teacher. */
#ifndef DIADEM_CONTIGS_TRAIN_EXAMPLES_H
#define DIADEM_CONTIGS_TRAIN_EXAMPLES_H

#include "lib/contigs/features.h"
#include "lib/contigs/train/corpus.h"
#include "lib/contigs/train/distillation.h"

typedef struct {
    const Corpus *corpus;
    size_t shortest, longest; /* lengths are spread evenly over their logarithm */
    double drift_share;
    const Distillation *distillation; /* may be empty */
    double teacher_share;
} ExampleMix;

/* Counts a training example into the fragment, and sets the probability of each class. */
void example_draw(const ExampleMix *mix, const Counter *counter, Random *random, Fragment *fragment, float *targets);

#endif
