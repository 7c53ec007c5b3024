#include "lib/contigs/train/train.h"

#include <stdlib.h>

#include "lib/cli/progress.h"
#include "lib/contigs/tfidf.h"
#include "lib/contigs/train/inherit.h"
#include "lib/nn/adam.h"

enum {
    ROWS_PER_TASK = 32,
    MAX_SAMPLE_EXAMPLES = 20000, /* for the idf, and again for the centres and scales */
    MAX_VALIDATION_EXAMPLES = 10000,
    WARM_UP_STEPS = 100,
    STEPS_PER_DECAY = 8, /* the decay of so many steps is applied in one pass over the weights */
};

/* Independent random streams of one seed. */
enum { SEED_SAMPLE = 1, SEED_WEIGHTS, SEED_VALIDATION, SEED_STEPS };

/* Each step shrinks the weights by this times the rate (AdamW), which keeps them from memorising the genomes. Inherited
 * weights are spared. */
#define WEIGHT_DECAY 0.5F
/* Beside reading frames, the k-mers are scaled down by this: they fit the known genomes best, and new ones worst. */
#define KMER_EMPHASIS 0.2

/* An inherited first layer learns this much slower: it holds what the model knows of lineages that the corpus lacks. */
#define INHERITED_RATE 0.01F

typedef struct {
    const Recipe *recipe;
    const ExampleMix *mix;
    Trainee *trainee;
    Counter *counter;
    MlpBatch batch, next; /* the next batch is drawn while this one's gradient is applied */
    uint16_t *counts;     /* for each task of rows */
    double *losses;
    size_t tasks;
    float *gradient, *mean, *variance;
    long step;
    double rate;
} Trainer;

static void fit_idf(Trainer *trainer, size_t examples, Random *random) {
    Trainee *trainee = trainer->trainee;
    Frequencies frequencies = frequencies_create(trainee->columns);
    Fragment fragment = {.counts = trainer->counts};
    for (size_t i = 0; i < examples; i++) {
        Stretch stretch = corpus_draw(trainer->mix->corpus, PART_TRAINING, (size_t)trainee->spec.fragment, random);
        counter_count(trainer->counter, stretch.bases, stretch.length, &fragment);
        frequencies_add(&frequencies, &fragment);
    }
    free(trainee->idf);
    trainee->idf = frequencies_idf(&frequencies);
    free(frequencies.holding);
}

/* A column's scale is softened by the k-mers' mean variance, so that a rare column gets no outsize weights. */
static void fit_centres_and_scales(Trainer *trainer, size_t examples, Random *random) {
    Trainee *trainee = trainer->trainee;
    size_t columns = trainee->columns;
    double *sums = allocate(2 * columns, sizeof *sums);
    double *variances = sums + columns;
    Fragment fragment = {.counts = trainer->counts};
    float *inputs = trainer->batch.inputs[0];
    for (size_t i = 0; i < examples; i++) {
        example_draw(trainer->mix, trainer->counter, random, &fragment, trainer->batch.targets);
        trainee_inputs(trainee, &fragment, inputs);
        for (size_t column = 0; column < columns; column++) {
            sums[column] += inputs[column];
            variances[column] += (double)inputs[column] * inputs[column];
        }
    }
    double softening = 1e-12;
    for (size_t column = 0; column < columns; column++) {
        double mean = sums[column] / (double)examples;
        trainee->centres[column] = (float)mean;
        variances[column] = fmax(0, variances[column] / (double)examples - mean * mean);
        if (column < kmer_columns(&trainee->spec))
            softening += variances[column] / (double)kmer_columns(&trainee->spec);
    }
    for (size_t column = 0; column < columns; column++)
        trainee->scales[column] =
            (float)((trainee->spec.frames && column < kmer_columns(&trainee->spec) ? KMER_EMPHASIS : 1) /
                    sqrt(variances[column] + softening));
    free(sums);
}

static void prepare_trainee(Trainer *trainer) {
    const Recipe *recipe = trainer->recipe;
    Trainee *trainee = trainer->trainee;
    size_t examples = min_size(MAX_SAMPLE_EXAMPLES, recipe->epoch_examples);
    Random random = random_stream(recipe->seed, SEED_SAMPLE);
    if (recipe->start || recipe->voter)
        inherit_idf(trainee, recipe->voter ? recipe->voter : recipe->start);
    else
        fit_idf(trainer, examples, &random);
    fit_centres_and_scales(trainer, examples, &random);
    random = random_stream(recipe->seed, SEED_WEIGHTS);
    trainee_randomise(trainee, &random);
    if (recipe->start)
        inherit_weights(trainee, recipe->start, *trainer->mix, examples, &random);
}

static Span task_rows(const Trainer *trainer, size_t task) {
    return (Span){task * ROWS_PER_TASK, min_size(trainer->batch.rows, (task + 1) * ROWS_PER_TASK)};
}

static Random task_random(const Trainer *trainer, long step, size_t task, bool for_dropout) {
    return random_stream(trainer->recipe->seed,
                         SEED_STEPS + 2 * ((uint64_t)step * trainer->tasks + task) + for_dropout);
}

static void draw_rows(void *context, size_t task, int worker) {
    (void)worker;
    Trainer *trainer = context;
    const MlpLayer *layers = trainer->batch.shape.layers;
    Random random = task_random(trainer, trainer->step + 1, task, false);
    Fragment fragment = {.counts = trainer->counts + task * trainer->trainee->columns};
    Span rows = task_rows(trainer, task);
    for (size_t row = rows.start; row < rows.end; row++) {
        example_draw(trainer->mix, trainer->counter, &random, &fragment,
                     trainer->next.targets + row * layers[2].outputs);
        trainee_inputs(trainer->trainee, &fragment, trainer->next.inputs[0] + row * layers[0].inputs);
    }
}

static void run_first_layer(void *context, size_t shard, int worker) {
    (void)worker;
    Trainer *trainer = context;
    mlp_first_forward(&trainer->batch, trainer->trainee->weights, shard);
}

static void run_upper_layers(void *context, size_t task, int worker) {
    (void)worker;
    Trainer *trainer = context;
    Random random = task_random(trainer, trainer->step, task, true);
    float dropout = (float)trainer->recipe->dropout;
    mlp_upper_forward(&trainer->batch, trainer->trainee->weights, task_rows(trainer, task), dropout, &random);
    trainer->losses[task] +=
        mlp_upper_backward(&trainer->batch, trainer->trainee->weights, task_rows(trainer, task), dropout);
}

static void update_weights(Trainer *trainer, size_t start, size_t end, double rate) {
    float *weights = trainer->trainee->weights + start;
    if (!trainer->recipe->start && trainer->step % STEPS_PER_DECAY == 0) {
        float kept = expf(-(float)rate * WEIGHT_DECAY * STEPS_PER_DECAY);
        for (size_t i = 0; i < end - start; i++)
            weights[i] *= kept;
    }
    adam_update(weights, trainer->gradient + start, trainer->mean + start, trainer->variance + start, end - start,
                adam_step_size(rate, trainer->step));
}

/* A shard is updated while its gradient is still in the cache. */
static void update_shard(Trainer *trainer, size_t shard) {
    size_t inherited = trainer->recipe->start ? trainer->trainee->columns * trainer->batch.shape.layers[0].outputs : 0;
    for (int layer = 0; layer < 3; layer++) {
        mlp_gradient(&trainer->batch, layer, shard, trainer->gradient);
        Span span = mlp_shard_weights(&trainer->batch.shape, layer, shard);
        size_t slow_end = max_size(span.start, min_size(span.end, inherited));
        update_weights(trainer, span.start, slow_end, trainer->rate * INHERITED_RATE);
        update_weights(trainer, slow_end, span.end, trainer->rate);
    }
}

static void draw_or_update(void *context, size_t item, int worker) {
    Trainer *trainer = context;
    if (item < trainer->tasks)
        draw_rows(trainer, item, worker);
    else
        update_shard(trainer, item - trainer->tasks);
}

/* The rate rises briefly, and then falls to zero along half a cosine. Returns the mean loss. */
static double run_epoch(Trainer *trainer, Pool *pool, Progress *progress) {
    const Recipe *recipe = trainer->recipe;
    size_t steps = (recipe->epoch_examples + recipe->batch - 1) / recipe->batch;
    double warm_up = fmin(WARM_UP_STEPS, (double)(steps * recipe->epochs) / 10);
    memset(trainer->losses, 0, trainer->tasks * sizeof *trainer->losses);
    for (size_t i = 0; i < steps; i++) {
        double done = (double)trainer->step++ / (double)(steps * recipe->epochs);
        trainer->rate = recipe->rate * fmin(1, (double)trainer->step / warm_up) * (1 + cos(M_PI * done)) / 2;
        MlpBatch drawn = trainer->next;
        trainer->next = trainer->batch;
        trainer->batch = drawn;
        parallel_for(pool, INPUT_SHARDS, run_first_layer, trainer);
        parallel_for(pool, trainer->tasks, run_upper_layers, trainer);
        parallel_for(pool, trainer->tasks + INPUT_SHARDS, draw_or_update, trainer);
        progress_update(progress, (uint64_t)trainer->step, done);
    }
    double loss = 0;
    for (size_t task = 0; task < trainer->tasks; task++)
        loss += trainer->losses[task];
    return loss / (double)(steps * recipe->batch);
}

float *recipe_stage(const Recipe *recipe, const Trainee *trainee, const Corpus *corpus, Stage *stage) {
    *stage = (Stage){.classes = corpus->classes};
    if (recipe->voter) {
        stage->voter = recipe->voter->own;
        stage->vote_weight = recipe->vote_weight;
    }
    return trainee_to_stage(trainee, stage);
}

/* Validation runs the network as it will be stored. */
static double validate(const Trainer *trainer, Validation *validation, Pool *pool) {
    Stage stage;
    float *first_layer = recipe_stage(trainer->recipe, trainer->trainee, trainer->mix->corpus, &stage);
    double f1 = validation_run(validation, &stage, pool);
    free(first_layer);
    return f1;
}

/* Leaves the best epoch's weights in the trainee. */
static int run_epochs(Trainer *trainer, Validation *validation, const Call *call, Pool *pool, Trained *trained,
                      Error *error) {
    Trainee *trainee = trainer->trainee;
    size_t bytes = trainee->shape.weight_count * sizeof(float);
    float *best = allocate(bytes, 1);
    Progress progress = progress_start(call, "steps");
    int status = 0;
    for (size_t epoch = 1; epoch <= trainer->recipe->epochs; epoch++) {
        double loss = run_epoch(trainer, pool, &progress);
        if (!isfinite(loss)) {
            status = error_set(error, "the training diverged; lower --rate");
            break;
        }
        double f1 = validate(trainer, validation, pool);
        cli_note(call, "epoch %zu of %zu: loss %.4f, validation F1 %.4f", epoch, trainer->recipe->epochs, loss, f1);
        if (f1 >= trained->f1) {
            trained->f1 = f1;
            trained->epoch = epoch;
            memcpy(best, trainee->weights, bytes);
        }
    }
    memcpy(trainee->weights, best, bytes);
    free(best);
    return status;
}

int mlp_train(const Recipe *recipe, const ExampleMix *mix, const Call *call, Pool *pool, Trained *trained,
              Error *error) {
    *trained = (Trained){
        .trainee = trainee_create(&recipe->spec, recipe->units[0], recipe->units[1], mix->corpus->classes.count)};
    Trainee *trainee = &trained->trainee;
    size_t weights = trainee->shape.weight_count;
    size_t tasks = (recipe->batch + ROWS_PER_TASK - 1) / ROWS_PER_TASK;
    Trainer trainer = {.recipe = recipe,
                       .mix = mix,
                       .trainee = trainee,
                       .counter = counter_create(&recipe->spec),
                       .batch = mlp_batch_create(trainee->shape, recipe->batch),
                       .next = mlp_batch_create(trainee->shape, recipe->batch),
                       .counts = allocate(tasks * trainee->columns, sizeof(uint16_t)),
                       .losses = allocate(tasks, sizeof(double)),
                       .tasks = tasks,
                       .gradient = allocate_large(weights, sizeof(float)),
                       .mean = allocate_large(weights, sizeof(float)),
                       .variance = allocate_large(weights, sizeof(float))};
    Validation validation = validation_create(mix->corpus, mix->shortest, mix->longest,
                                              min_size(MAX_VALIDATION_EXAMPLES, recipe->epoch_examples / 4),
                                              recipe->seed + SEED_VALIDATION);
    prepare_trainee(&trainer);
    parallel_for(pool, tasks, draw_rows, &trainer);
    int status = run_epochs(&trainer, &validation, call, pool, trained, error);
    if (status == 0) {
        trainee_round(trainee);
        trained->f1 = validate(&trainer, &validation, pool);
        validation_temperatures(&validation, trained->temperatures);
    }
    validation_free(&validation);
    counter_free(trainer.counter);
    mlp_batch_free(&trainer.batch);
    mlp_batch_free(&trainer.next);
    free(trainer.counts);
    free(trainer.losses);
    free(trainer.gradient);
    free(trainer.mean);
    free(trainer.variance);
    return status;
}
