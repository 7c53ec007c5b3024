/* The sample's own mix of classes. A contig's probabilities hold where the classes are about equally common; among a
 * thousand bacterial contigs, one that looks a little like a plastid is still most likely bacterial. */
#ifndef DIADEM_CONTIGS_PRIOR_H
#define DIADEM_CONTIGS_PRIOR_H

#include "lib/contigs/classes.h"

/* A zeroed one is empty. It depends on the contigs, and not on their order. */
typedef struct {
    uint32_t *histogram; /* of the contigs, by their rounded probabilities */
    uint64_t contigs;
    double weights[FIRST_OUTPUTS]; /* once fitted: the logarithm of the factor for each output */
} SampleMix;

void sample_mix_add(SampleMix *mix, const ContigCall *call);

/* Finds the shares that explain the contigs best, by expectation maximisation. */
void sample_mix_fit(SampleMix *mix);

/* The contig's final class in this sample: its own, a class that settles its doubt, or `unknown` if the mix
 * overturns it. */
ContigClass sample_mix_call(const SampleMix *mix, const ContigCall *call, double cutoff);

void sample_mix_free(SampleMix *mix);

#endif
