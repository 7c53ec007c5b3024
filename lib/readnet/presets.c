#include "lib/readnet/presets.h"

#include "lib/base/memory.h"

enum {
    SHORTEST_READ = 75,
    LONGEST_READ = 150,
    EVALUATION_READS = 8192,
    PATIENCE = 5,
    COMPACT_BATCH = 256,
    FEWEST_STEPS = 500,
    PRETRAINING_STEPS_PER_STEP = 15,
};

/* The compact numbers were chosen on mutated reads of a reference, and on genera left out of it. Mutating training
 * reads teaches the network what chance matches of words look like, which halves the calls of foreign reads. */
#define COMPACT_DIVERGENCE 0.1
#define COMPACT_COVERAGE 0.8 /* by the LSTM's reads; pre-training has done most of the learning by then */

/* A row for every few bases of a small reference. Each further base of k takes four times the memory, so from 12 on
 * rows are shared much more widely. */
static size_t compact_k(size_t bases) {
    const size_t shortest = 8, usual = 12, bases_per_row = 4, large_reference = 400000000;
    Vocabulary vocabulary = {.span = shortest};
    while (vocabulary.span < usual && vocabulary_rows(&vocabulary) * bases_per_row < bases)
        vocabulary.span++;
    return vocabulary.span + (bases >= large_reference);
}

/* The steps whose reads cover the reference so many times. */
static long steps_to_cover(size_t bases, double times) {
    return (long)fmax(FEWEST_STEPS, times * (double)bases / (COMPACT_BATCH * (SHORTEST_READ + LONGEST_READ) / 2.0));
}

static TrainingPlan compact_plan(bool pooling, size_t bases) {
    const long steps = steps_to_cover(bases, COMPACT_COVERAGE);
    TrainingPlan plan = {
        .shape = {.vocabulary.span = compact_k(bases),
                  .embedding = 32,
                  .lstm = 32,
                  .attention = 32,
                  .heads = 4,
                  .dense = 256},
        .training = {.steps = steps, .rate = 0.01, .embedding_rate = 0.01},
        .pretraining = {.steps = PRETRAINING_STEPS_PER_STEP * steps, .rate = 0.02, .embedding_rate = 0.1},
        .batch = COMPACT_BATCH};
    if (pooling) {
        plan.training = (Schedule){.steps = plan.pretraining.steps, .rate = 0.002, .embedding_rate = 0.1};
        plan.pretraining.steps = 0;
    }
    return plan;
}

/* The paper trains until the evaluation stops improving; `steps` is only a limit. */
static TrainingPlan paper_plan(void) {
    return (TrainingPlan){
        .shape = {.vocabulary.span = 12, .embedding = 100, .lstm = 300, .attention = 350, .heads = 30, .dense = 3000},
        .training = {.steps = 800000, .decay_steps = 400000, .rate = 0.001, .embedding_rate = 0.001},
        .pretraining = {.rate = 0.02, .embedding_rate = 0.1},
        .batch = 2048};
}

TrainingPlan preset_plan(Preset preset, bool pooling, size_t classes, size_t bases) {
    TrainingPlan plan = preset == PRESET_PAPER ? paper_plan() : compact_plan(pooling, bases);
    if (pooling)
        plan.shape.lstm = plan.shape.attention = plan.shape.heads = 0;
    plan.shape.classes = classes;
    plan.shape.window = LONGEST_READ;
    plan.evaluation_reads = EVALUATION_READS;
    plan.patience = PATIENCE;
    plan.seed = 1;
    return plan;
}

ReadModel preset_reads(Preset preset) {
    return (ReadModel){SHORTEST_READ, LONGEST_READ, preset == PRESET_PAPER ? 0 : COMPACT_DIVERGENCE, 0};
}
