#include "lib/readnet/train.h"

#include <float.h>
#include <inttypes.h>
#include <unistd.h>

#include "lib/base/buffer.h"
#include "lib/io/guard.h"
#include "lib/readnet/checkpoint.h"

enum { WEIGHT_STREAM, PRETRAINING_STREAM, TRAINING_STREAM, EVALUATION_STREAM };
enum { EVALUATIONS = 20, SHORTEST_INTERVAL = 200, LONGEST_INTERVAL = 10000 };
#define RATE_DECAY 0.05

typedef struct {
    const TrainingPlan *plan;
    const Training *training;
    Buffer identity;
    ModelFile *resumed; /* until it has been restored */
    double started_at, saved_at;
    TrainingState state;
    Network *network;
} TrainingRun;

static NetworkShape shape_of_phase(const TrainingPlan *plan, bool pretraining) {
    NetworkShape shape = plan->shape;
    if (pretraining)
        shape.lstm = shape.attention = shape.heads = shape.dense = 0;
    return shape;
}

static MemoryNeed phase_bytes(const Training *training, bool pretraining) {
    const NetworkShape shape = shape_of_phase(&training->plan, pretraining);
    MemoryNeed need = trainer_bytes(&shape, &training->device, training->plan.batch, pool_size(training->run.pool));
    need.host += shape_parameters(&shape, LAYER_COUNT) * sizeof(float);
    return need;
}

MemoryNeed training_bytes(const Training *training) {
    const TrainingPlan *plan = &training->plan;
    const size_t values = shape_table_values(&plan->shape);
    const size_t saving = values + shape_parameters(&plan->shape, LAYER_COUNT) * sizeof(float);
    const MemoryNeed first = phase_bytes(training, plan->pretraining.steps > 0), last = phase_bytes(training, false);
    return (MemoryNeed){values * sizeof(float) + max_size(saving, max_size(first.host, last.host)),
                        max_size(first.device, last.device)};
}

/* Stored checkpoints hold this text. */
static void describe(const TrainingPlan *plan, const Simulator *simulator, Buffer *text) {
    const NetworkShape *shape = &plan->shape;
    buffer_format(text, "reads %" PRIx64 " seed %" PRIu64 " words %zu %zu %zu sizes %zu %zu %zu %zu %zu 0 %zu %zu",
                  simulator_fingerprint(simulator), plan->seed, shape->vocabulary.span, shape->vocabulary.hashed_rows,
                  shape->vocabulary.codon_gaps, shape->embedding, shape->lstm, shape->attention, shape->heads,
                  shape->dense, shape->classes, shape->window);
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

static const char *phase_name(const TrainingRun *run) {
    return run->state.pretraining ? "pre-training" : "training";
}

static bool out_of_patience(const TrainingRun *run) {
    return run->plan->patience && run->state.stale >= run->plan->patience;
}

/* Every training read is new, so the latest weights cannot have overfitted, and no better ones need be kept. */
static int evaluate(TrainingRun *run, Trainer *trainer, long steps, Error *error) {
    TrainingState *state = &run->state;
    const Score score = trainer_evaluate(trainer, seed_for(run->plan, EVALUATION_STREAM), run->plan->evaluation_reads);
    if (!isfinite(score.loss))
        return error_set(error, "training diverged by step %ld; lower the learning rates", state->step);
    state->stale = score.loss < state->best_loss ? 0 : state->stale + 1;
    state->best_loss = fmin(state->best_loss, score.loss);
    const Progress *progress = &run->training->run.progress;
    progress_note(progress, "%s step %ld of %ld: loss %.4f, accuracy %.1f%% (%.0f s)", phase_name(run), state->step,
                  steps, score.loss, 100 * score.accuracy, seconds_now() - run->started_at);
    if (state->step < steps && out_of_patience(run))
        progress_note(progress, "%s stops early: the loss has not fallen in %ld evaluations", phase_name(run),
                      run->plan->patience);
    return 0;
}

static int save_if_due(TrainingRun *run, const Trainer *trainer, Error *error) {
    if (!run->training->checkpoint || seconds_now() - run->saved_at < run->training->checkpoint_seconds)
        return 0;
    trainer_fetch(trainer);
    int status = checkpoint_save(run->training->checkpoint, buffer_string(&run->identity), &run->state, run->network,
                                 trainer_moments(trainer), error);
    run->saved_at = seconds_now();
    return status;
}

static int take_steps(TrainingRun *run, Trainer *trainer, const Schedule *schedule, Error *error) {
    TrainingState *state = &run->state;
    const uint64_t seed = seed_for(run->plan, state->pretraining ? PRETRAINING_STREAM : TRAINING_STREAM);
    const long suited =
        (long)min_size(LONGEST_INTERVAL, max_size(SHORTEST_INTERVAL, (size_t)schedule->steps / EVALUATIONS));
    const long interval = run->plan->evaluation_interval ? run->plan->evaluation_interval : suited;
    const double decay_steps = (double)(schedule->decay_steps ? schedule->decay_steps : schedule->steps);
    trainer_send(trainer);
    while (state->step < schedule->steps && !out_of_patience(run)) {
        const double decay = pow(RATE_DECAY, (double)state->step / decay_steps);
        trainer_step(trainer, seed, ++state->step, schedule->rate * decay, schedule->embedding_rate * decay);
        const bool is_due = state->step % interval == 0 || state->step == schedule->steps;
        if (is_due && evaluate(run, trainer, schedule->steps, error) < 0)
            return -1;
        progress_update(&run->training->run.progress, "steps", (uint64_t)state->step,
                        (double)state->step / (double)schedule->steps);
        if (save_if_due(run, trainer, error) < 0)
            return -1;
    }
    trainer_fetch(trainer);
    return 0;
}

static int run_phase(TrainingRun *run, bool pretraining, Error *error) {
    const Schedule *schedule = pretraining ? &run->plan->pretraining : &run->plan->training;
    const NetworkShape shape = shape_of_phase(run->plan, pretraining);
    if (run->network)
        network_reshape(run->network, &shape, seed_for(run->plan, WEIGHT_STREAM));
    else
        run->network = network_create(&shape, seed_for(run->plan, WEIGHT_STREAM));
    Trainer *trainer = trainer_create(run->network, &run->training->device, &run->training->simulator, run->plan->batch,
                                      run->training->run.pool);
    int status = 0;
    if (run->resumed) {
        status = checkpoint_restore(run->resumed, run->network, trainer_moments(trainer), error);
        model_close(run->resumed);
        guard_release(run->training->checkpoint);
        run->resumed = NULL;
        if (status == 0)
            progress_note(&run->training->run.progress, "resuming %s after step %ld, from %s", phase_name(run),
                          run->state.step, run->training->checkpoint);
    } else {
        run->state = (TrainingState){.pretraining = pretraining, .best_loss = DBL_MAX};
    }
    if (status == 0)
        status = take_steps(run, trainer, schedule, error);
    trainer_free(trainer);
    return status;
}

Network *network_train(const Training *training, Error *error) {
    TrainingRun run = {.plan = &training->plan, .training = training};
    run.started_at = run.saved_at = seconds_now();
    run.state.pretraining = run.plan->pretraining.steps > 0;
    describe(run.plan, &training->simulator, &run.identity);
    int status = 0;
    if (training->checkpoint && access(training->checkpoint, F_OK) == 0) {
        run.resumed = checkpoint_open(training->checkpoint, buffer_string(&run.identity), &run.state, error);
        status = run.resumed ? 0 : -1;
    }
    if (status == 0 && run.state.pretraining)
        status = run_phase(&run, true, error);
    if (status == 0)
        status = run_phase(&run, false, error);
    buffer_free(&run.identity);
    if (status == 0)
        return run.network;
    network_free(run.network);
    return NULL;
}
