#include "lib/readnet/train.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/base/buffer.h"
#include "lib/cli/cli.h"
#include "lib/io/guard.h"
#include "lib/readnet/checkpoint.h"

enum { WEIGHT_STREAM, PRETRAINING_STREAM, TRAINING_STREAM, EVALUATION_STREAM };
enum { EVALUATIONS = 20, SHORTEST_INTERVAL = 200, LONGEST_INTERVAL = 10000 };
#define RATE_DECAY 0.05

typedef struct {
    const TrainingPlan *plan;
    const Examples *examples;
    TrainingWatch watch;
    Pool *pool;
    Buffer identity;
    ModelFile *resumed; /* until it has been restored */
    double saved_at;
    Standing standing;
    Network *network;
} Run;

static NetworkShape shape_of_phase(const TrainingPlan *plan, bool pretraining) {
    NetworkShape shape = plan->shape;
    if (pretraining) {
        shape.lstm = shape.attention = shape.heads = 0;
        shape.dense = plan->pretraining_dense;
    }
    return shape;
}

static size_t phase_bytes(const TrainingPlan *plan, bool pretraining, int threads) {
    const NetworkShape shape = shape_of_phase(plan, pretraining);
    return shape_parameters(&shape, LAYER_COUNT) * sizeof(float) + trainer_bytes(&shape, plan->batch, threads);
}

size_t training_bytes(const TrainingPlan *plan, int threads) {
    const size_t values = vocabulary_rows(&plan->shape.vocabulary) * plan->shape.embedding;
    const size_t saving = values + shape_parameters(&plan->shape, LAYER_COUNT) * sizeof(float);
    const size_t pretraining = plan->pretraining.steps ? phase_bytes(plan, true, threads) : 0;
    return values * sizeof(float) + max_size(saving, max_size(pretraining, phase_bytes(plan, false, threads)));
}

static void describe(const TrainingPlan *plan, const Examples *examples, Buffer *text) {
    const NetworkShape *shape = &plan->shape;
    buffer_format(text, "reads %" PRIx64 " seed %" PRIu64 " words %zu %zu %zu sizes %zu %zu %zu %zu %zu %zu %zu %zu",
                  examples->fingerprint, plan->seed, shape->vocabulary.span, shape->vocabulary.hashed_rows,
                  shape->vocabulary.codon_gaps, shape->embedding, shape->lstm, shape->attention, shape->heads,
                  shape->dense, plan->pretraining_dense, shape->classes, shape->window);
    buffer_format(text, " batch %zu evaluation %zu %ld %ld", plan->batch, plan->evaluation_reads,
                  plan->evaluation_interval, plan->patience);
    const Schedule schedules[] = {plan->pretraining, plan->training};
    for (size_t i = 0; i < COUNT_OF(schedules); i++)
        buffer_format(text, " schedule %ld %ld %a %a", schedules[i].steps, schedules[i].decay_steps, schedules[i].rate,
                      schedules[i].embedding_rate);
}

static uint64_t seed_for(const TrainingPlan *plan, uint64_t stream) {
    return random_stream(plan->seed, stream).state;
}

static void report(const Run *run, TrainingNews news) {
    news.pretraining = run->standing.pretraining;
    news.step = run->standing.step;
    if (run->watch.report)
        run->watch.report(run->watch.context, &news);
}

static bool out_of_patience(const Run *run) {
    return run->plan->patience && run->standing.stale >= run->plan->patience;
}

/* Every training read is new, so the latest weights cannot have overfitted, and no better ones need be kept. */
static int evaluate(Run *run, Trainer *trainer, long steps, Error *error) {
    Standing *standing = &run->standing;
    const Score score = trainer_evaluate(trainer, seed_for(run->plan, EVALUATION_STREAM), run->plan->evaluation_reads);
    if (!isfinite(score.loss))
        return error_set(error, "training diverged by step %ld; lower the learning rates", standing->step);
    standing->stale = score.loss < standing->best_loss ? 0 : standing->stale + 1;
    standing->best_loss = fmin(standing->best_loss, score.loss);
    report(run, (TrainingNews){
                    .steps = steps, .score = &score, .stopped_early = standing->step < steps && out_of_patience(run)});
    return 0;
}

static int save_if_due(Run *run, const Trainer *trainer, Error *error) {
    if (!run->watch.checkpoint || seconds_now() - run->saved_at < run->watch.checkpoint_seconds)
        return 0;
    int status = checkpoint_save(run->watch.checkpoint, buffer_string(&run->identity), &run->standing, run->network,
                                 trainer_moments(trainer), error);
    run->saved_at = seconds_now();
    return status;
}

static int take_steps(Run *run, Trainer *trainer, const Schedule *schedule, Error *error) {
    Standing *standing = &run->standing;
    const uint64_t seed = seed_for(run->plan, standing->pretraining ? PRETRAINING_STREAM : TRAINING_STREAM);
    const long suited =
        (long)min_size(LONGEST_INTERVAL, max_size(SHORTEST_INTERVAL, (size_t)schedule->steps / EVALUATIONS));
    const long interval = run->plan->evaluation_interval ? run->plan->evaluation_interval : suited;
    const double decay_steps = (double)(schedule->decay_steps ? schedule->decay_steps : schedule->steps);
    while (standing->step < schedule->steps && !out_of_patience(run)) {
        const double decay = pow(RATE_DECAY, (double)standing->step / decay_steps);
        trainer_step(trainer, seed, ++standing->step, schedule->rate * decay, schedule->embedding_rate * decay);
        if (standing->step % interval != 0 && standing->step < schedule->steps)
            report(run, (TrainingNews){.steps = schedule->steps});
        else if (evaluate(run, trainer, schedule->steps, error) < 0)
            return -1;
        if (save_if_due(run, trainer, error) < 0)
            return -1;
    }
    return 0;
}

static int run_phase(Run *run, bool pretraining, Error *error) {
    const Schedule *schedule = pretraining ? &run->plan->pretraining : &run->plan->training;
    const NetworkShape shape = shape_of_phase(run->plan, pretraining);
    if (run->network)
        network_reshape(run->network, &shape, seed_for(run->plan, WEIGHT_STREAM));
    else
        run->network = network_create(&shape, seed_for(run->plan, WEIGHT_STREAM));
    Trainer *trainer = trainer_create(run->network, run->examples, run->plan->batch, run->pool);
    int status = 0;
    if (run->resumed) {
        status = checkpoint_restore(run->resumed, run->network, trainer_moments(trainer), error);
        model_close(run->resumed);
        guard_release(run->watch.checkpoint);
        run->resumed = NULL;
        if (status == 0)
            report(run, (TrainingNews){.steps = schedule->steps, .resumed = true});
    } else {
        run->standing = (Standing){.pretraining = pretraining, .best_loss = DBL_MAX};
    }
    if (status == 0)
        status = take_steps(run, trainer, schedule, error);
    trainer_free(trainer);
    return status;
}

Network *network_train(const TrainingPlan *plan, const Examples *examples, const TrainingWatch *watch, Pool *pool,
                       Error *error) {
    Run run = {.plan = plan,
               .examples = examples,
               .watch = watch ? *watch : (TrainingWatch){0},
               .pool = pool,
               .saved_at = seconds_now(),
               .standing.pretraining = plan->pretraining.steps > 0};
    describe(plan, examples, &run.identity);
    int status = 0;
    if (run.watch.checkpoint && access(run.watch.checkpoint, F_OK) == 0) {
        run.resumed = checkpoint_open(run.watch.checkpoint, buffer_string(&run.identity), &run.standing, error);
        status = run.resumed ? 0 : -1;
    }
    if (status == 0 && run.standing.pretraining)
        status = run_phase(&run, true, error);
    if (status == 0)
        status = run_phase(&run, false, error);
    buffer_free(&run.identity);
    if (status == 0)
        return run.network;
    network_free(run.network);
    return NULL;
}
