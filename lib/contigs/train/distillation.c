#include "lib/contigs/train/distillation.h"

#include <stdlib.h>

#include "lib/contigs/predict.h"
#include "lib/contigs/train/drift.h"

#define FARTHEST_DISTANCE 2.0F /* twice that of the drifted examples whose label is kept */

typedef struct {
    Distillation *distillation;
    const Corpus *corpus;
    const StagePredictor *teacher;
    uint64_t seed;
} Labelling;

static void label_block(void *context, size_t block, int worker) {
    (void)worker;
    const Labelling *job = context;
    Distillation *distillation = job->distillation;
    const size_t first = block * BLOCK_FRAGMENTS, count = min_size(BLOCK_FRAGMENTS, distillation->count - first);
    const size_t longest = (size_t)job->teacher->stage->spec.fragment;
    char *room = allocate(count, longest);
    Random random = random_stream(job->seed, block);
    Prediction prediction = {0};
    for (char *bases = room; bases < room + count * longest; bases += longest) {
        Stretch stretch = corpus_draw(job->corpus, PART_TRAINING, longest, &random, bases);
        size_t length = stretch.length;
        drift(bases, length, FARTHEST_DISTANCE * random_unit(&random), &random);
        genomes_append_letters(&distillation->blocks[block], bases, length, (uint32_t)stretch.fold);
        prediction_add(&prediction, bases, length, 1);
    }
    stage_predict(job->teacher, &prediction, NULL);
    const size_t taught = job->teacher->stage->classes.count;
    for (size_t i = 0; i < count; i++)
        memcpy(distillation->targets + (first + i) * distillation->classes, prediction.probabilities + i * taught,
               taught * sizeof(float));
    prediction_free(&prediction);
    free(room);
}

Distillation distillation_create(const Corpus *corpus, const Stage *teacher, size_t count, uint64_t seed, Pool *pool) {
    const size_t classes = corpus->classes.count, blocks = pieces_of(count, BLOCK_FRAGMENTS);
    Distillation distillation = {count, classes, allocate(blocks, sizeof(Genomes)),
                                 allocate(count * classes, sizeof(float))};
    StagePredictor *predictor = stage_predictor_create(teacher, pool, false, NO_CUTOFF);
    parallel_for(pool, blocks, label_block, &(Labelling){&distillation, corpus, predictor, seed});
    stage_predictor_free(predictor);
    return distillation;
}

void distillation_free(Distillation *distillation) {
    for (size_t block = 0; block * BLOCK_FRAGMENTS < distillation->count; block++)
        genomes_free(&distillation->blocks[block]);
    free(distillation->blocks);
    free(distillation->targets);
}

Stretch distillation_draw(const Distillation *distillation, size_t length, Random *random, char *bases,
                          float *targets) {
    size_t example = random_below(random, distillation->count);
    memcpy(targets, distillation->targets + example * distillation->classes, distillation->classes * sizeof *targets);
    const Genomes *block = &distillation->blocks[example / BLOCK_FRAGMENTS];
    return (Stretch){genomes_draw(block, example % BLOCK_FRAGMENTS, length, random, bases),
                     .fold = (int)block->labels[example % BLOCK_FRAGMENTS]};
}
