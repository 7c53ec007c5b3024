/* Every layer's gradient, and the embedding's, against finite differences of the loss. */

#include <string.h>

#include "lib/readnet/encoder.h"
#include "lib/readnet/head.h"
#include "tests/unit/check.h"

enum { READS = 4, TOKENS = 16, CLASSES = 3 };

typedef struct {
    Queue *queue;
    Network *network;
    Encoder encoder;
    Head head;
    Reads reads;
    float *gradient, *d_embedded;
} Rig;

static const uint32_t LABELS[READS] = {2, 0, 1, 0};

static void lay_out(Rig *rig, const NetworkShape *shape, Arena *arena) {
    encoder_lay_out(&rig->encoder, rig->queue->device, shape, &(EncoderLimits){READS, TOKENS, TOKENS, 1, true}, arena);
    head_lay_out(&rig->head, rig->queue->device, shape, READS, true, arena);
    reads_lay_out(&rig->reads, READS, TOKENS, 1, arena, arena);
    rig->gradient = arena_floats(arena, shape_parameters(shape, LAYER_COUNT));
    rig->d_embedded = arena_floats(arena, TOKENS * shape->embedding);
}

static double loss(Rig *rig) {
    encoder_forward(&rig->encoder, rig->queue, rig->network, &rig->reads, false, rig->head.inputs[0]);
    head_forward(&rig->head, rig->queue, rig->network, READS);
    double sum = 0;
    for (size_t read = 0; read < READS; read++)
        sum -= log((double)rig->head.probabilities[read * CLASSES + LABELS[read]]);
    return sum;
}

/* The head's gradient is taken in two blocks, as training does with large layers. */
static void backpropagate(Rig *rig, Layer *gradients) {
    loss(rig);
    layers_bind(&rig->network->shape, rig->gradient, LAYER_COUNT, gradients);
    head_backward(&rig->head, rig->queue, rig->network, LABELS, READS);
    encoder_backward(&rig->encoder, rig->queue, rig->network, &rig->reads, rig->head.inputs[0], rig->head.gradients[0],
                     gradients, rig->d_embedded);
    for (size_t i = rig->head.first_layer; i < LAYER_COUNT; i++) {
        head_gradient(&rig->head, rig->queue, READS, i, 0, 2, gradients[i].weights);
        head_gradient(&rig->head, rig->queue, READS, i, 2, gradients[i].inputs - 1,
                      gradients[i].weights + 2 * gradients[i].outputs);
    }
}

static double slope(Rig *rig, float *weight, float step) {
    const float kept = *weight;
    *weight = kept + step;
    double above = loss(rig);
    *weight = kept - step;
    double below = loss(rig);
    *weight = kept;
    return (above - below) / (2 * step);
}

/* A long step may cross a kink of ReLU or max, and a short one drowns in rounding, so either may agree. */
static void check_against_slopes(Rig *rig, float *weights, const float *gradient, size_t count) {
    double error = 0, size = 0;
    for (size_t i = 0; i < count; i++) {
        double miss = fmin(fabs(slope(rig, &weights[i], 5e-3F) - gradient[i]),
                           fabs(slope(rig, &weights[i], 3e-4F) - gradient[i]));
        error += miss * miss;
        size += gradient[i] * gradient[i];
    }
    printf("  %zu weights: gradient %.3g, error %.3g\n", count, sqrt(size), sqrt(error));
    CHECK(size > 0 && sqrt(error) < 0.01 * sqrt(size));
}

static void check_network(NetworkShape shape, Random *random) {
    const size_t starts[READS + 1] = {0, 3, 10, 11, TOKENS}; /* unsorted lengths, one of a single token */
    const Device cpu = device_cpu(WORK_EXACT);
    shape.vocabulary.span = 2;
    shape.classes = CLASSES;
    const size_t width = shape.embedding, values = vocabulary_rows(&shape.vocabulary) * width;
    Rig rig = {.queue = cpu.queue_create(&cpu), .network = network_create(&shape, 1)};
    Arena arena = {0};
    lay_out(&rig, &shape, &arena);
    arena_open(&arena);
    lay_out(&rig, &shape, &arena);
    rig.reads.count = READS;
    memcpy(rig.reads.host.starts, starts, sizeof starts);
    uint32_t *tokens = rig.reads.host.tokens;
    for (size_t t = 0; t < TOKENS; t++)
        tokens[t] = (uint32_t)random_below(random, values / width);
    tokens[4] = tokens[3]; /* equal maxima */
    reads_send(&rig.reads, rig.queue);
    for (size_t i = 0; i < values; i++)
        rig.network->table[i] = random_normal(random);
    for (size_t i = 0; i < shape_parameters(&shape, LAYER_COUNT); i++)
        rig.network->parameters[i] += 0.3F * random_normal(random);

    Layer gradients[LAYER_COUNT];
    backpropagate(&rig, gradients);
    for (size_t i = 0; i < LAYER_COUNT; i++) {
        const Layer *layer = &rig.network->layers[i];
        if (layer->outputs)
            check_against_slopes(&rig, layer->weights, gradients[i].weights, layer->inputs * layer->outputs);
        if (layer->has_bias)
            check_against_slopes(&rig, layer->bias, gradients[i].bias, layer->outputs);
    }
    float *d_table = allocate(values, sizeof *d_table);
    for (size_t t = 0; t < TOKENS; t++)
        rows_sum(rig.d_embedded + t * width, 1, width, d_table + tokens[t] * width);
    check_against_slopes(&rig, rig.network->table, d_table, values);
    free(d_table);
    free(arena.block);
    cpu.queue_free(rig.queue);
    network_free(rig.network);
}

int main(void) {
    Random random = test_random();
    check_network((NetworkShape){.embedding = 5, .lstm = 9, .attention = 6, .heads = 3, .dense = 17}, &random);
    check_network((NetworkShape){.embedding = 3, .lstm = 2, .attention = 4, .heads = 2, .padded_length = 7}, &random);
    check_network((NetworkShape){.embedding = 11, .dense = 10}, &random);
    check_network((NetworkShape){.embedding = 4}, &random);
    return 0;
}
