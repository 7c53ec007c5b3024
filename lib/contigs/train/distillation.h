/* Distillation. What a teacher knows beyond the corpus lies in its answers for other sequence, so stretches of the
 * corpus are drifted far from their origin and labelled with the teacher's probabilities. */
#ifndef DIADEM_CONTIGS_TRAIN_DISTILLATION_H
#define DIADEM_CONTIGS_TRAIN_DISTILLATION_H

#include "lib/base/threads.h"
#include "lib/contigs/stage.h"
#include "lib/contigs/train/corpus.h"

/* A zeroed one is empty. */
typedef struct {
    size_t count, classes;
    Genomes *blocks; /* of stretches labelled by fold, as the threads made them */
    float *targets;
} Distillation;

/* The teacher must have the corpus's classes, or all but `virus`. */
Distillation distillation_create(const Corpus *corpus, const Stage *teacher, size_t count, uint64_t seed, Pool *pool);
void distillation_free(Distillation *distillation);

/* Copies up to `length` bases of a random example, and its probabilities. The stretch has no class. */
Stretch distillation_draw(const Distillation *distillation, size_t length, Random *random, char *bases, float *targets);

#endif
