/* The gradient of every weight of a contig network against finite differences of the loss, with and without dropout. */
#include "lib/base/memory.h"
#include "lib/contigs/train/backprop.h"
#include "tests/unit/check.h"

enum { ROWS = 6, INPUTS = 19, FIRST = 7, SECOND = 5, CLASSES = 4 };
#define STEP 1e-3F

/* The same units are dropped in every call. */
static double mean_loss(MlpBatch *batch, float dropout) {
    for (size_t shard = 0; shard < INPUT_SHARDS; shard++)
        mlp_first_forward(batch, shard);
    double loss = 0;
    for (size_t row = 0; row < ROWS; row += ROWS / 2) {
        Span rows = {row, row + ROWS / 2};
        mlp_upper_forward(batch, rows, dropout, &(Random){row});
        loss += mlp_upper_backward(batch, rows, dropout);
    }
    return loss / ROWS;
}

static void fill(MlpBatch *batch, float *weights, Random *random) {
    for (size_t i = 0; i < batch->weights->count; i++)
        weights[i] = 0.1F + 0.3F * random_normal(random);
    for (size_t row = 0; row < ROWS; row++) {
        for (size_t i = 0; i < INPUTS; i++)
            batch->inputs[0][row * (INPUTS + 1) + i] = random_normal(random);
        float share = random_unit(random);
        batch->targets[row * CLASSES + row % CLASSES] = share;
        batch->targets[row * CLASSES + (row + 1) % CLASSES] = 1 - share;
    }
}

static void test_gradient(float dropout, Random *random) {
    MlpWeights network = mlp_weights_create(INPUTS, FIRST, SECOND, CLASSES);
    MlpBatch batch = mlp_batch_create(&network, ROWS);
    size_t count = network.count;
    float *weights = network.values;
    float *gradient = allocate(count, sizeof *gradient);
    fill(&batch, weights, random);
    double loss = mean_loss(&batch, dropout);
    for (int layer = 0; layer < 3; layer++)
        for (size_t shard = 0; shard < INPUT_SHARDS; shard++)
            mlp_gradient(&batch, layer, shard, gradient);

    size_t large = 0;
    for (size_t i = 0; i < count; i++) {
        float weight = weights[i];
        weights[i] = weight + STEP;
        double right = (mean_loss(&batch, dropout) - loss) / STEP;
        weights[i] = weight - STEP;
        double left = (loss - mean_loss(&batch, dropout)) / STEP;
        weights[i] = weight;
        /* A step may cross a ReLU's kink on one side. */
        CHECK(fmin(fabs(gradient[i] - left), fabs(gradient[i] - right)) < 2e-3 + 0.01 * fabsf(gradient[i]));
        large += fabsf(gradient[i]) > 0.01;
    }
    CHECK(large > count / 4);
    free(weights);
    free(gradient);
    mlp_batch_free(&batch);
}

int main(void) {
    Random random = test_random();
    test_gradient(0, &random);
    test_gradient(0.25F, &random);
    return 0;
}
