#include "lib/contigs/train/examples.h"

#include "lib/contigs/train/drift.h"
#include "lib/dna/mutate.h"

void example_draw(const ExampleMix *mix, const Counter *counter, Random *random, Fragment *fragment, float *targets) {
    size_t classes = mix->corpus->classes.count;
    size_t length =
        (size_t)((double)mix->shortest * pow((double)mix->longest / (double)mix->shortest, random_unit(random)));
    char bases[MAX_FRAGMENT_BASES];
    if (mix->distillation->count && random_unit(random) < mix->teacher_share) {
        length = distillation_draw(mix->distillation, length, random, bases, targets);
    } else {
        Stretch stretch = corpus_draw(mix->corpus, PART_TRAINING, length, random, bases);
        length = stretch.length;
        for (size_t c = 0; c < classes; c++)
            targets[c] = (float)((int)c == stretch.class);
        if (random_unit(random) < mix->drift_share)
            drift(bases, length, random_unit(random), random);
    }
    if (!counter->spec.canonical && random_next(random) & 1)
        reverse_complement(bases, length);
    counter_count(counter, bases, length, fragment);
}
