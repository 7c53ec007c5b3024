#include "lib/contigs/train/train.h"

#include <stdlib.h>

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
    MlpParameters *parameters;
    Counter *counter;
    MlpBatch batch, next; /* the next batch is drawn while this one's gradient is applied */
    uint16_t *counts;     /* for each task of rows */
    double *losses;
    size_t tasks;
    float *gradient, *mean, *variance;
    long step;
    double rate;
} MlpTrainer;

static void fit_idf(MlpTrainer *trainer, size_t examples, Random *random) {
    MlpParameters *parameters = trainer->parameters;
    Frequencies frequencies = frequencies_create(parameters->columns);
    Fragment fragment = {.counts = trainer->counts};
    for (size_t i = 0; i < examples; i++) {
        char bases[MAX_FRAGMENT];
        Stretch stretch =
            corpus_draw(trainer->mix->corpus, PART_TRAINING, (size_t)parameters->spec.fragment, random, bases);
        counter_count(trainer->counter, bases, stretch.length, &fragment);
        frequencies_add(&frequencies, &fragment);
    }
    free(parameters->idf);
    parameters->idf = frequencies_idf(&frequencies);
    free(frequencies.holding);
}

/* A column's scale is softened by the k-mers' mean variance, so that a rare column gets no outsize weights. */
static void fit_centres_and_scales(MlpTrainer *trainer, size_t examples, Random *random) {
    MlpParameters *parameters = trainer->parameters;
    size_t columns = parameters->columns;
    double *sums = allocate(2 * columns, sizeof *sums);
    double *variances = sums + columns;
    Fragment fragment = {.counts = trainer->counts};
    float *inputs = trainer->batch.inputs[0];
    for (size_t i = 0; i < examples; i++) {
        example_draw(trainer->mix, trainer->counter, random, &fragment, trainer->batch.targets);
        parameters_inputs(parameters, &fragment, inputs);
        for (size_t column = 0; column < columns; column++) {
            sums[column] += inputs[column];
            variances[column] += (double)inputs[column] * inputs[column];
        }
    }
    double softening = 1e-12;
    for (size_t column = 0; column < columns; column++) {
        double mean = sums[column] / (double)examples;
        parameters->centres[column] = (float)mean;
        variances[column] = fmax(0, variances[column] / (double)examples - mean * mean);
        if (column < kmer_columns(&parameters->spec))
            softening += variances[column] / (double)kmer_columns(&parameters->spec);
    }
    for (size_t column = 0; column < columns; column++)
        parameters->scales[column] =
            (float)((parameters->spec.frames && column < kmer_columns(&parameters->spec) ? KMER_EMPHASIS : 1) /
                    sqrt(variances[column] + softening));
    free(sums);
}

static void initialise_parameters(MlpTrainer *trainer) {
    const Recipe *recipe = trainer->recipe;
    MlpParameters *parameters = trainer->parameters;
    size_t examples = min_size(MAX_SAMPLE_EXAMPLES, recipe->options->examples);
    Random random = random_stream(recipe->options->seed, SEED_SAMPLE);
    if (recipe->start || recipe->secondary)
        inherit_idf(parameters, recipe->secondary ? recipe->secondary : recipe->start);
    else
        fit_idf(trainer, examples, &random);
    fit_centres_and_scales(trainer, examples, &random);
    random = random_stream(recipe->options->seed, SEED_WEIGHTS);
    parameters_randomise(parameters, &random);
    if (recipe->start)
        inherit_weights(parameters, recipe->start, *trainer->mix, examples, &random);
}

static Span task_rows(const MlpTrainer *trainer, size_t task) {
    return (Span){task * ROWS_PER_TASK, min_size(trainer->batch.rows, (task + 1) * ROWS_PER_TASK)};
}

static Random task_random(const MlpTrainer *trainer, long step, size_t task, bool for_dropout) {
    return random_stream(trainer->recipe->options->seed,
                         SEED_STEPS + 2 * ((uint64_t)step * trainer->tasks + task) + for_dropout);
}

static void draw_rows(void *context, size_t task, int worker) {
    (void)worker;
    MlpTrainer *trainer = context;
    const Layer *layers = trainer->batch.weights->layers;
    Random random = task_random(trainer, trainer->step + 1, task, false);
    Fragment fragment = {.counts = trainer->counts + task * trainer->parameters->columns};
    Span rows = task_rows(trainer, task);
    for (size_t row = rows.start; row < rows.end; row++) {
        example_draw(trainer->mix, trainer->counter, &random, &fragment,
                     trainer->next.targets + row * layers[2].outputs);
        parameters_inputs(trainer->parameters, &fragment, trainer->next.inputs[0] + row * layers[0].inputs);
    }
}

static void run_first_layer(void *context, size_t shard, int worker) {
    (void)worker;
    MlpTrainer *trainer = context;
    mlp_first_forward(&trainer->batch, shard);
}

static void run_upper_layers(void *context, size_t task, int worker) {
    (void)worker;
    MlpTrainer *trainer = context;
    Random random = task_random(trainer, trainer->step, task, true);
    float dropout = (float)trainer->recipe->dropout;
    mlp_upper_forward(&trainer->batch, task_rows(trainer, task), dropout, &random);
    trainer->losses[task] += mlp_upper_backward(&trainer->batch, task_rows(trainer, task), dropout);
}

static void update_weights(MlpTrainer *trainer, size_t start, size_t end, double rate) {
    float *weights = trainer->parameters->weights.values + start;
    if (!trainer->recipe->start && trainer->step % STEPS_PER_DECAY == 0) {
        float kept = expf(-(float)rate * WEIGHT_DECAY * STEPS_PER_DECAY);
        for (size_t i = 0; i < end - start; i++)
            weights[i] *= kept;
    }
    adam_update(weights, trainer->gradient + start, trainer->mean + start, trainer->variance + start, end - start,
                adam_step_size(rate, trainer->step));
}

/* A shard is updated while its gradient is still in the cache. */
static void update_shard(MlpTrainer *trainer, size_t shard) {
    size_t inherited =
        trainer->recipe->start ? trainer->parameters->weighted * trainer->batch.weights->layers[0].outputs : 0;
    for (int layer = 0; layer < 3; layer++) {
        Span span = mlp_gradient(&trainer->batch, layer, shard, trainer->gradient);
        size_t slow_end = max_size(span.start, min_size(span.end, inherited));
        update_weights(trainer, span.start, slow_end, trainer->rate * INHERITED_RATE);
        update_weights(trainer, slow_end, span.end, trainer->rate);
    }
}

static void draw_or_update(void *context, size_t item, int worker) {
    MlpTrainer *trainer = context;
    if (item < trainer->tasks)
        draw_rows(trainer, item, worker);
    else
        update_shard(trainer, item - trainer->tasks);
}

/* The rate rises briefly, and then falls to zero along half a cosine. Returns the mean loss. */
static double run_epoch(MlpTrainer *trainer) {
    const Recipe *recipe = trainer->recipe;
    size_t steps = pieces_of(recipe->options->examples, recipe->options->batch);
    double warm_up = fmin(WARM_UP_STEPS, (double)(steps * recipe->options->epochs) / 10);
    memset(trainer->losses, 0, trainer->tasks * sizeof *trainer->losses);
    for (size_t i = 0; i < steps; i++) {
        double done = (double)trainer->step++ / (double)(steps * recipe->options->epochs);
        trainer->rate = recipe->rate * fmin(1, (double)trainer->step / warm_up) * (1 + cos(M_PI * done)) / 2;
        MlpBatch drawn = trainer->next;
        trainer->next = trainer->batch;
        trainer->batch = drawn;
        parallel_for(recipe->options->run.pool, INPUT_SHARDS, run_first_layer, trainer);
        parallel_for(recipe->options->run.pool, trainer->tasks, run_upper_layers, trainer);
        parallel_for(recipe->options->run.pool, trainer->tasks + INPUT_SHARDS, draw_or_update, trainer);
        progress_update(&recipe->options->run.progress, "steps", (uint64_t)trainer->step, done);
    }
    double loss = 0;
    for (size_t task = 0; task < trainer->tasks; task++)
        loss += trainer->losses[task];
    return loss / (double)(steps * recipe->options->batch);
}

float *recipe_stage(const Recipe *recipe, const MlpParameters *parameters, const Corpus *corpus, Stage *stage) {
    *stage = (Stage){.classes = corpus->classes};
    if (recipe->secondary) {
        stage->secondary = recipe->secondary->primary;
        stage->ensemble_weight = recipe->options->ensemble_weight;
    }
    return parameters_to_stage(parameters, stage);
}

/* Validation runs the network as it will be stored, but with a table that lacks the words of its genomes. */
static double validate(const MlpTrainer *trainer, Validation *validation) {
    Stage stage;
    float *first_layer = recipe_stage(trainer->recipe, trainer->parameters, trainer->mix->corpus, &stage);
    stage.spec.words = trainer->mix->words->without[VALIDATION_FOLD];
    double f1 = validation_run(validation, &stage, trainer->recipe->options->run.pool);
    free(first_layer);
    return f1;
}

/* Leaves the best epoch's weights in the parameters. */
static int run_epochs(MlpTrainer *trainer, Validation *validation, Trained *trained, Error *error) {
    MlpParameters *parameters = trainer->parameters;
    size_t bytes = parameters->weights.count * sizeof(float);
    float *best = allocate(bytes, 1);
    int status = 0;
    for (size_t epoch = 1; epoch <= (size_t)trainer->recipe->options->epochs; epoch++) {
        double loss = run_epoch(trainer);
        if (!isfinite(loss)) {
            status = error_set(error, "the training diverged; lower --rate");
            break;
        }
        double f1 = validate(trainer, validation);
        progress_note(&trainer->recipe->options->run.progress, "epoch %zu of %ld: loss %.4f, validation F1 %.4f", epoch,
                      trainer->recipe->options->epochs, loss, f1);
        if (f1 >= trained->f1) {
            trained->f1 = f1;
            trained->epoch = epoch;
            memcpy(best, parameters->weights.values, bytes);
        }
    }
    memcpy(parameters->weights.values, best, bytes);
    free(best);
    return status;
}

int mlp_train(const Recipe *recipe, const ExampleMix *mix, Trained *trained, Error *error) {
    *trained = (Trained){
        .parameters = parameters_create(&recipe->spec, recipe->units[0], recipe->units[1], mix->corpus->classes.count)};
    MlpParameters *parameters = &trained->parameters;
    size_t weights = parameters->weights.count;
    size_t tasks = pieces_of(recipe->options->batch, ROWS_PER_TASK);
    MlpTrainer trainer = {.recipe = recipe,
                          .mix = mix,
                          .parameters = parameters,
                          .counter = counter_create(&recipe->spec),
                          .batch = mlp_batch_create(&parameters->weights, recipe->options->batch),
                          .next = mlp_batch_create(&parameters->weights, recipe->options->batch),
                          .counts = allocate(tasks * parameters->columns, sizeof(uint16_t)),
                          .losses = allocate(tasks, sizeof(double)),
                          .tasks = tasks,
                          .gradient = allocate_large(weights, sizeof(float)),
                          .mean = allocate_large(weights, sizeof(float)),
                          .variance = allocate_large(weights, sizeof(float))};
    Validation validation = validation_create(mix->corpus, mix->shortest, mix->longest,
                                              min_size(MAX_VALIDATION_EXAMPLES, recipe->options->examples / 4),
                                              recipe->options->seed + SEED_VALIDATION);
    initialise_parameters(&trainer);
    parallel_for(recipe->options->run.pool, tasks, draw_rows, &trainer);
    int status = run_epochs(&trainer, &validation, trained, error);
    if (status == 0) {
        parameters_round(parameters);
        trained->f1 = validate(&trainer, &validation);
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
