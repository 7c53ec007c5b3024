#include "lib/contigs/train/distillation.h"

#include <stdlib.h>

#include "lib/contigs/predict.h"
#include "lib/contigs/train/drift.h"

#define FARTHEST_DISTANCE 2.0F /* twice that of the drifted examples whose label is kept */

enum { EXAMPLES_PER_TASK = BLOCK_FRAGMENTS };

struct Distillation {
    size_t count, classes, room; /* room: the bases set aside for each */
    char *bases;
    size_t *lengths;
    float *targets;
};

typedef struct {
    Distillation *distillation;
    const Corpus *corpus;
    const StagePredictor *teacher;
    uint64_t seed;
} Labelling;

static void label_examples(void *context, size_t task, int worker) {
    const Labelling *job = context;
    Distillation *distillation = job->distillation;
    size_t first = task * EXAMPLES_PER_TASK;
    size_t count = min_size(EXAMPLES_PER_TASK, distillation->count - first);
    Random random = random_stream(job->seed, task);
    Prediction prediction = {0};
    for (size_t i = 0; i < count; i++) {
        char *bases = distillation->bases + (first + i) * distillation->room;
        Stretch stretch = corpus_draw(job->corpus, PART_TRAINING, distillation->room, &random, bases);
        drift(bases, stretch.length, FARTHEST_DISTANCE * random_unit(&random), &random);
        distillation->lengths[first + i] = stretch.length;
        prediction_add(&prediction, bases, stretch.length, 1);
    }
    stage_predict(job->teacher, &prediction, NULL, worker);
    memcpy(distillation->targets + first * distillation->classes, prediction.probabilities,
           count * distillation->classes * sizeof(float));
    prediction_free(&prediction);
}

Distillation *distillation_create(const Corpus *corpus, const Stage *teacher, size_t count, uint64_t seed, Pool *pool) {
    Distillation *distillation = allocate(1, sizeof *distillation);
    size_t room = (size_t)teacher->spec.fragment;
    size_t classes = corpus->classes.count;
    *distillation = (Distillation){count,
                                   classes,
                                   room,
                                   allocate(count, room),
                                   allocate(count, sizeof(size_t)),
                                   allocate(count * classes, sizeof(float))};
    StagePredictor *predictor = stage_predictor_create(teacher, pool, false, NO_CUTOFF);
    parallel_for(pool, pieces_of(count, EXAMPLES_PER_TASK), label_examples,
                 &(Labelling){distillation, corpus, predictor, seed});
    stage_predictor_free(predictor);
    return distillation;
}

void distillation_free(Distillation *distillation) {
    if (!distillation)
        return;
    free(distillation->bases);
    free(distillation->lengths);
    free(distillation->targets);
    free(distillation);
}

size_t distillation_draw(const Distillation *distillation, size_t length, Random *random, char *bases, float *targets) {
    size_t example = random_below(random, distillation->count);
    length = min_size(length, distillation->lengths[example]);
    memcpy(bases,
           distillation->bases + example * distillation->room +
               random_below(random, distillation->lengths[example] - length + 1),
           length);
    memcpy(targets, distillation->targets + example * distillation->classes, distillation->classes * sizeof *targets);
    return length;
}
