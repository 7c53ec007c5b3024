#include "lib/readnet/plan.h"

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

PlanOptions plan_options_unset(void) {
    PlanOptions options = {.divergence = -1, .rate = -1, .embedding_rate = -1};
    options.k = options.hashed_rows = options.embedding = options.lstm = options.attention = options.heads = -1;
    options.dense = options.steps = options.decay_steps = options.pretraining_steps = options.batch = -1;
    options.evaluation_reads = options.evaluation_interval = options.patience = options.seed = -1;
    options.min_length = options.max_length = -1;
    return options;
}

static size_t size_or(long given, size_t preset) {
    return given < 0 ? preset : (size_t)given;
}

static long count_or(long given, long preset) {
    return given < 0 ? preset : given;
}

static double real_or(double given, double preset) {
    return given < 0 ? preset : given;
}

ReadModel plan_reads(const PlanOptions *options) {
    const size_t longest = size_or(options->max_length, max_size(LONGEST_READ, size_or(options->min_length, 0)));
    return (ReadModel){size_or(options->min_length, min_size(SHORTEST_READ, longest)), longest,
                       real_or(options->divergence, options->preset == PRESET_PAPER ? 0 : COMPACT_DIVERGENCE)};
}

static void set_shape(const PlanOptions *options, NetworkShape *shape) {
    shape->vocabulary = (Vocabulary){size_or(options->k, shape->vocabulary.span), size_or(options->hashed_rows, 0),
                                     options->codon_gaps};
    shape->embedding = size_or(options->embedding, shape->embedding);
    shape->lstm = options->pooling ? 0 : size_or(options->lstm, shape->lstm);
    shape->attention = options->pooling ? 0 : size_or(options->attention, shape->attention);
    shape->heads = options->pooling ? 0 : size_or(options->heads, shape->heads);
    shape->dense = size_or(options->dense, shape->dense);
    shape->window = plan_reads(options).max_length;
}

/* Pre-training keeps its proportion to --steps, so that a short run is short. */
TrainingPlan plan_training(const PlanOptions *options, size_t classes, size_t bases) {
    TrainingPlan plan = options->preset == PRESET_PAPER ? paper_plan() : compact_plan(options->pooling, bases);
    Schedule *training = &plan.training;
    const long pretraining_ratio = plan.pretraining.steps / training->steps;
    set_shape(options, &plan.shape);
    plan.shape.classes = classes;
    training->steps = count_or(options->steps, training->steps);
    training->decay_steps = count_or(options->decay_steps, training->decay_steps);
    training->rate = real_or(options->rate, training->rate);
    training->embedding_rate = real_or(options->embedding_rate, training->embedding_rate);
    plan.pretraining.steps = count_or(options->pretraining_steps, pretraining_ratio * training->steps);
    plan.batch = size_or(options->batch, plan.batch);
    plan.evaluation_reads =
        size_or(options->evaluation_reads, min_size(EVALUATION_READS, (size_t)training->steps * plan.batch));
    plan.evaluation_interval = count_or(options->evaluation_interval, 0);
    plan.patience = count_or(options->patience, PATIENCE);
    plan.seed = size_or(options->seed, 1);
    return plan;
}
