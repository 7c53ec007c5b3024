/* A fixed set of stretches from the held-out genomes, at several lengths: it picks the best epoch, and calibrates. */
#ifndef DIADEM_CONTIGS_TRAIN_VALIDATION_H
#define DIADEM_CONTIGS_TRAIN_VALIDATION_H

#include "lib/contigs/predict.h"
#include "lib/contigs/train/corpus.h"

enum { VALIDATION_LENGTHS = 5 };

typedef struct {
    size_t classes, per_length;
    size_t lengths[VALIDATION_LENGTHS];
    char *bases;
    int *truths;           /* length by length */
    Prediction prediction; /* of the last run */
} Validation;

/* About `size` stretches, from shortest to longest bases. */
Validation validation_create(const Corpus *corpus, size_t shortest, size_t longest, size_t size, uint64_t seed);
void validation_free(Validation *validation);

/* Runs a stage that has no temperatures, and returns the mean F1 of the classes that have stretches. */
double validation_run(Validation *validation, const Stage *stage, Pool *pool);

/* For each length, a pair of it and the temperature that gives the last run the least cross-entropy there. */
void validation_temperatures(const Validation *validation, float pairs[VALIDATION_LENGTHS][2]);

#endif
