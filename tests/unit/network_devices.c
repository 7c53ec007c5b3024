/* A device against the CPU's exact work, on networks that the device has trained: gradients, steps, probabilities and
 * attention. The argument is a GPU's back end. Without one, the CPU stands in for a device with padded memory of its
 * own, which tests all that the host does for a GPU. */

#include <string.h>

#include "lib/readnet/predictor.h"
#include "lib/readnet/trainer.h"
#include "tests/unit/check.h"

enum { GENOME = 600, BATCH = 100, PAIRS = 40, STAND_IN_MULTIPLE = 4, THREADS = 3 };

typedef struct {
    const char *library;
    Pool *pool;
    Simulator simulator;
    Network *network;
} Rig;

static Device device_for(const Rig *rig, Workload workload) {
    Device device;
    Error error;
    if (device_open(&device, rig->library, workload, &error) < 0)
        check_failed(__FILE__, __LINE__, error.message);
    if (!rig->library) {
        device.own_memory = true;
        device.multiple = STAND_IN_MULTIPLE;
        device.room = 1 << 25; /* little, so that groups shrink */
    }
    return device;
}

static Network *copy_of(const Network *network) {
    Network *copy = network_create(&network->shape, 0);
    memcpy(copy->table, network->table, shape_table_values(&network->shape) * sizeof(float));
    memcpy(copy->parameters, network->parameters, shape_parameters(&network->shape, LAYER_COUNT) * sizeof(float));
    return copy;
}

/* The length of the difference, as a share of that of the expected change from `before`, or from zero. */
static double relative_error(const float *got, const float *expected, const float *before, size_t count) {
    double error = 0, size = 0;
    for (size_t i = 0; i < count; i++) {
        error += pow((double)got[i] - expected[i], 2);
        size += pow((double)expected[i] - (before ? before[i] : 0), 2);
    }
    return sqrt(error / size);
}

static void train(Rig *rig, long steps, double rate) {
    const Device device = device_for(rig, WORK_TRAINING);
    Trainer *trainer = trainer_create(rig->network, &device, &rig->simulator, BATCH, rig->pool);
    trainer_send(trainer);
    const Score before = trainer_evaluate(trainer, 2, BATCH);
    for (long step = 1; step <= steps; step++)
        trainer_step(trainer, 1, step, rate, 0.05);
    const Score after = trainer_evaluate(trainer, 2, BATCH);
    trainer_fetch(trainer);
    trainer_free(trainer);
    printf("  loss %.3f, then %.3f\n", before.loss, after.loss);
    CHECK(after.loss < 0.9 * before.loss);
}

/* A network after one step, and the step's gradient, which Adam's first means are a multiple of. */
typedef struct {
    Network *network;
    Trainer *trainer;
    Layer gradients[LAYER_COUNT];
} Stepped;

static Stepped take_step(const Rig *rig, const Device *device) {
    Stepped stepped = {.network = copy_of(rig->network)};
    stepped.trainer = trainer_create(stepped.network, device, &rig->simulator, BATCH, rig->pool);
    trainer_send(stepped.trainer);
    trainer_step(stepped.trainer, 3, 1, 0.01, 0.01);
    trainer_fetch(stepped.trainer);
    layers_bind(&rig->network->shape, trainer_moments(stepped.trainer)->means, LAYER_COUNT, stepped.gradients);
    return stepped;
}

static void check_error(double error, double tolerance) {
    printf(" %.1e", error);
    fflush(stdout);
    CHECK(error < tolerance);
}

static void compare_steps(const Rig *rig, Workload workload) {
    const Device cpu = device_cpu(WORK_EXACT), device = device_for(rig, workload);
    const Network *before = rig->network;
    const double tolerance = workload == WORK_EXACT ? 0.002 : 0.1;
    const Stepped expected = take_step(rig, &cpu), got = take_step(rig, &device);
    printf("  gradients of %zu-byte values:", device.value_bytes);
    for (const Layer *want = expected.gradients, *have = got.gradients; want < expected.gradients + LAYER_COUNT;
         want++, have++) {
        if (want->outputs)
            check_error(relative_error(have->weights, want->weights, NULL, want->inputs * want->outputs), tolerance);
        if (want->has_bias)
            check_error(relative_error(have->bias, want->bias, NULL, want->outputs), tolerance);
    }
    printf("; embedding's step and variances:");
    check_error(
        relative_error(got.network->table, expected.network->table, before->table, shape_table_values(&before->shape)),
        workload == WORK_EXACT ? 0.02 : 0.15);
    check_error(relative_error(trainer_moments(got.trainer)->row_variances,
                               trainer_moments(expected.trainer)->row_variances, NULL,
                               vocabulary_rows(&before->shape.vocabulary)),
                tolerance);
    if (workload == WORK_EXACT) { /* a first step is the gradient's sign, which rounding flips where that is near 0 */
        printf("; layers' step:");
        check_error(relative_error(got.network->parameters, expected.network->parameters, before->parameters,
                                   shape_parameters(&before->shape, LAYER_COUNT)),
                    0.05);
    }
    printf("\n");
    trainer_free(expected.trainer);
    trainer_free(got.trainer);
    network_free(expected.network);
    network_free(got.network);
}

typedef struct {
    ReadPair pairs[PAIRS];
    Sequence mates[PAIRS][2];
    size_t tokens;
} Sample;

/* Mates are of one simulated read, of several, or too short. */
static void draw_sample(const Rig *rig, Sample *sample, Random *random) {
    const NetworkShape *shape = &rig->network->shape;
    for (ReadPair *pair = sample->pairs; pair < sample->pairs + PAIRS; pair++) {
        const size_t label = random_below(random, shape->classes);
        pair->mate_count = 1 + random_below(random, 2);
        Sequence *mates = sample->mates[pair - sample->pairs];
        pair->mates = mates;
        for (Sequence *mate = mates; mate < mates + pair->mate_count; mate++) {
            const size_t pieces = random_below(random, 4);
            char *bases = allocate(pieces + 1, shape->window);
            for (size_t i = 0; i < pieces; i++)
                mate->length += simulate_read(&rig->simulator, label, random, bases + mate->length);
            mate->bases = bases;
            sample->tokens += token_count(&shape->vocabulary, mate->length);
        }
    }
}

/* Returns the probabilities, then any attention. */
static float *predict(const Rig *rig, const Device *device, const Sample *sample) {
    Network *network = copy_of(rig->network);
    const size_t classes = network->shape.classes;
    Error error;
    Predictor *predictor = predictor_create(network, device, true, rig->pool, &error);
    CHECK(predictor && predictor_chunk(predictor) >= PAIRS);
    float *results = allocate(PAIRS * classes + sample->tokens, sizeof *results);
    float *alone = allocate(classes, sizeof *alone);
    predictor_run(predictor, 0, sample->pairs, PAIRS, results, network->shape.lstm ? results + PAIRS * classes : NULL);
    for (size_t pair = 0; pair < PAIRS; pair += PAIRS / 4) {
        predictor_run(predictor, THREADS - 1, sample->pairs + pair, 1, alone, NULL);
        for (size_t i = 0; i < classes; i++)
            CHECK_NEAR(alone[i], results[pair * classes + i], device->value_bytes == sizeof(float) ? 1e-5 : 0);
    }
    free(alone);
    predictor_free(predictor);
    network_free(network);
    return results;
}

static void compare_predictions(const Rig *rig, const Sample *sample, Workload workload) {
    const Device cpu = device_cpu(WORK_EXACT), device = device_for(rig, workload);
    const size_t count = PAIRS * rig->network->shape.classes;
    const double tolerance = workload == WORK_EXACT ? 1e-4 : 0.01;
    float *expected = predict(rig, &cpu, sample), *got = predict(rig, &device, sample);
    printf("  probabilities and attention of %zu-byte values:", device.value_bytes);
    check_error(relative_error(got, expected, NULL, count), tolerance);
    if (rig->network->shape.lstm)
        check_error(relative_error(got + count, expected + count, NULL, sample->tokens), tolerance);
    printf("\n");
    free(expected);
    free(got);
}

static void check_refusal_of_small_device(const Rig *rig) {
    Device device = device_for(rig, WORK_PREDICTION);
    Error error;
    device.room = 1000;
    CHECK(!predictor_create(rig->network, &device, true, rig->pool, &error) && strstr(error.message, "has only"));
}

static void check_shape(Rig *rig, NetworkShape shape, long steps, double rate, Random *random) {
    printf("embedding %zu, LSTM %zu, dense %zu\n", shape.embedding, shape.lstm, shape.dense);
    rig->network = network_create(&shape, 1);
    rig->simulator = simulator_create(shape.classes, (ReadModel){shape.vocabulary.span, shape.window, 0.1});
    for (size_t label = 0; label < shape.classes; label++) {
        char genome[GENOME];
        random_letters(genome, GENOME, random);
        genomes_append_letters(&rig->simulator.stretches[label], genome, GENOME, 0);
    }
    Sample sample = {0};
    draw_sample(rig, &sample, random);
    train(rig, steps, rate);
    compare_steps(rig, WORK_EXACT);
    compare_predictions(rig, &sample, WORK_EXACT);
    if (rig->library) {
        compare_steps(rig, WORK_TRAINING);
        compare_predictions(rig, &sample, WORK_PREDICTION);
    }
    check_refusal_of_small_device(rig);
    for (size_t i = 0; i < (size_t)2 * PAIRS; i++)
        free((char *)sample.mates[i / 2][i % 2].bases);
    simulator_free(&rig->simulator);
    network_free(rig->network);
}

int main(int argc, char **argv) {
    Random random = test_random();
    Rig rig = {.library = argc > 1 ? argv[1] : NULL, .pool = pool_create(THREADS)};
    /* k, embedding, LSTM, attention, heads, dense, classes, window, padded length. The CPU's kernels pad neither
     * embeddings nor heads. */
    check_shape(&rig, (NetworkShape){{.span = 6}, 8, 9, 6, 4, 17, 3, 40, .padded_length = 0}, 30, 0.01, &random);
    check_shape(&rig, (NetworkShape){{.span = 6}, 4, 3, 5, 4, 0, 5, 30, .padded_length = 35}, 60, 0.02, &random);
    check_shape(&rig, (NetworkShape){{.span = 6}, 12, .dense = 10, .classes = 3, .window = 40}, 50, 0.01, &random);
    if (rig.library) {
        check_shape(&rig, (NetworkShape){{.span = 7}, 37, .classes = 41, .window = 60}, 100, 0.01, &random);
        check_shape(&rig, (NetworkShape){{.span = 8}, 11, 70, 45, 35, 50, 37, 300, .padded_length = 0}, 150, 0.002,
                    &random);
        check_shape(&rig, (NetworkShape){{.span = 9}, 100, 300, 350, 30, 3000, 50, 150, .padded_length = 0}, 150,
                    0.0002, &random);
    }
    pool_free(rig.pool);
    return 0;
}
