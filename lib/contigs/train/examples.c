#include "lib/contigs/train/examples.h"

#include "lib/contigs/train/decoys.h"
#include "lib/contigs/train/drift.h"
#include "lib/dna/mutate.h"

/* From unpolished assemblies to old Nanopore reads. */
#define FEWEST_ERRORS 0.005
#define MOST_ERRORS 0.14
/* So many examples lose some of their known words, as a lineage would that has no relative in the corpus. */
#define THINNED_SHARE 0.15F

static Stretch draw_from_corpus(const ExampleMix *mix, size_t length, Random *random, char *bases) {
    Stretch stretch = corpus_draw(mix->corpus, PART_TRAINING, length, random, bases);
    int unknown = random_unit(random) < mix->decoy_share ? names_find(&mix->corpus->classes, "unknown") : -1;
    if (unknown >= 0)
        return (Stretch){make_decoy(bases, stretch.length, random), unknown, stretch.fold};
    if (random_unit(random) < mix->drift_share)
        drift(bases, stretch.length, random_unit(random), random);
    if (random_unit(random) < mix->error_share) {
        double rate = FEWEST_ERRORS + (MOST_ERRORS - FEWEST_ERRORS) * pow(random_unit(random), 2);
        stretch.length = add_read_errors(bases, stretch.length, rate, 0.3 + 0.5 * random_unit(random), random);
    }
    return stretch;
}

static void thin_words(uint16_t *counts, Random *random) {
    float kept = random_unit(random);
    for (size_t group = 0; group < WORD_GROUPS; group++)
        if (counts[group])
            counts[group] = (uint16_t)((float)counts[group] * kept + random_unit(random));
}

void example_draw(const ExampleMix *mix, const Counter *counter, Random *random, Fragment *fragment, float *targets) {
    size_t length = random_length(random, mix->shortest, mix->longest);
    char bases[MAX_FRAGMENT_BASES];
    Stretch stretch;
    if (mix->distillation->count && random_unit(random) < mix->teacher_share) {
        stretch = distillation_draw(mix->distillation, length, random, bases, targets);
    } else {
        stretch = draw_from_corpus(mix, length, random, bases);
        for (size_t c = 0; c < mix->corpus->classes.count; c++)
            targets[c] = (float)((int)c == stretch.class);
    }
    if (!counter->spec.canonical && random_next(random) & 1)
        reverse_complement(bases, stretch.length);
    Counter of_fold = *counter;
    of_fold.spec.words = mix->words->without[stretch.fold];
    counter_count(&of_fold, bases, stretch.length, fragment);
    if (counter->spec.words.id && random_unit(random) < THINNED_SHARE)
        thin_words(fragment->counts + weighted_columns(&counter->spec), random);
}
