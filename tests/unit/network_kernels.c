/* The network's kernels against plain arithmetic in doubles, at sizes that reach every edge of a tile. */

#include "lib/base/memory.h"
#include "lib/nn/layer.h"
#include "lib/nn/sparse_adam.h"
#include "lib/readnet/kernels.h"
#include "tests/unit/check.h"

static float *normal_values(size_t count, Random *random) {
    float *values = allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = random_normal(random);
    return values;
}

static double element(Operand matrix, size_t row, size_t column) {
    return matrix.values[matrix.transposed ? column * matrix.stride + row : row * matrix.stride + column];
}

static double plain_dot(Operand a, Operand b, size_t row, size_t column, size_t depth) {
    double sum = 0;
    for (size_t i = 0; i < depth; i++)
        sum += element(a, row, i) * element(b, i, column);
    return sum;
}

static void test_small_product(size_t m, size_t n, size_t k, unsigned variant, Random *random) {
    float *a = normal_values(m * k, random), *b = normal_values(k * n, random), *c = allocate(m * n, sizeof *c);
    for (size_t i = 0; i < m * n; i++)
        c[i] = 7;
    const Product product = {
        m, n, k, {a, variant & 1 ? m : k, variant & 1}, {b, variant & 2 ? k : n, variant & 2}, c, variant & 4};
    small_product(&product);
    for (size_t i = 0; i < m * n; i++)
        CHECK_NEAR(c[i], plain_dot(product.a, product.b, i / n, i % n, k) + (product.add ? 7 : 0), 1e-4);
    free(a);
    free(b);
    free(c);
}

/* Also checks that the last row, run alone, gives the same bits. */
static void check_int8(const float *in, const float *weights, size_t rows, size_t inputs, size_t outputs,
                       double tolerance, Random *random) {
    Pool *pool = pool_create(1);
    float *bias = normal_values(outputs, random), *out = allocate(rows * outputs, sizeof *out),
          *alone = allocate(outputs, sizeof *alone);
    void *scratch = allocate(1, int8_scratch_bytes(inputs, rows));
    Int8Layer *layer = int8_layer_create(weights, bias, inputs, outputs, pool);
    int8_layer_apply(layer, in, rows, out, scratch);
    int8_layer_apply(layer, in + (rows - 1) * inputs, 1, alone, scratch);
    for (size_t i = 0; i < rows * outputs; i++) {
        double exact = plain_dot((Operand){in, inputs, false}, (Operand){weights, outputs, false}, i / outputs,
                                 i % outputs, inputs);
        CHECK_NEAR(out[i], exact + bias[i % outputs], tolerance);
    }
    for (size_t j = 0; j < outputs; j++)
        CHECK(alone[j] == out[(rows - 1) * outputs + j]);
    int8_layer_free(layer);
    pool_free(pool);
    free(scratch);
    free(alone);
    free(out);
    free(bias);
}

/* Then with the weights and inputs that make the largest 16-bit sums, of both signs. */
static void test_int8(size_t rows, size_t inputs, size_t outputs, Random *random) {
    float *in = normal_values(rows * inputs, random), *weights = normal_values(inputs * outputs, random);
    check_int8(in, weights, rows, inputs, outputs, 0.12 * sqrt((double)inputs), random);
    for (size_t i = 0; i < inputs; i++) {
        for (size_t row = 0; row < rows; row++)
            in[row * inputs + i] = i ? 1 : 0;
        for (size_t j = 0; j < outputs; j++)
            weights[i * outputs + j] = j % 2 ? 1 : -1;
    }
    check_int8(in, weights, rows, inputs, outputs, 0.04 * (double)inputs, random);
    free(in);
    free(weights);
}

static void test_tanh(void) {
    enum { POINTS = 4001 };
    for (int precise = 0; precise < 2; precise++) {
        float values[POINTS];
        for (int i = 0; i < POINTS; i++)
            values[i] = (float)(i - 2000) / 128;
        tanh_forward(values, POINTS, precise);
        for (int i = 0; i < POINTS; i++)
            CHECK_NEAR(values[i], tanh((i - 2000) / 128.0), precise ? 4e-7 : 6e-5);
    }
}

static void test_softmax_of_extreme_scores(void) {
    const float scores[] = {500, -500, 499, -500, -1e30F, -500};
    float weights[6];
    position_softmax_forward(scores, 3, 2, 0, weights);
    CHECK_NEAR(weights[0], 1 / (1 + exp(-1)), 1e-6);
    CHECK_NEAR(weights[2], 0, 1e-20);
    CHECK_NEAR(weights[3], 1.0 / 3, 1e-6);
    position_softmax_forward(scores, 3, 2, 4, weights);
    CHECK_NEAR(weights[3], 0, 1e-20);
}

/* Adam's first step moves a row by the rate, in root mean square, against the sum of its tokens' gradients. */
static void test_sparse_adam(Random *random) {
    enum { ROWS = 300, WIDTH = 11, TOKENS = 400, PARTS = 3 };
    float table[ROWS][WIDTH] = {{0}}, sums[ROWS][WIDTH] = {{0}}, variances[ROWS] = {0};
    float *gradients = normal_values((size_t)TOKENS * WIDTH, random);
    uint32_t tokens[TOKENS];
    for (size_t t = 0; t < TOKENS; t++) {
        tokens[t] = (uint32_t)random_below(random, ROWS);
        rows_sum(gradients + t * WIDTH, 1, WIDTH, sums[tokens[t]]);
    }
    SparseAdam adam;
    Arena arena = {0};
    sparse_adam_lay_out(&adam, WIDTH, TOKENS, &arena);
    arena_open(&arena);
    sparse_adam_lay_out(&adam, WIDTH, TOKENS, &arena);
    for (size_t part = 0; part < PARTS; part++) {
        sparse_adam_begin(&adam, part, PARTS);
        sparse_adam_add(&adam, tokens, TOKENS, gradients);
        sparse_adam_apply(&adam, (float *)table, variances, sparse_adam_step_size(0.1, 1));
    }
    for (size_t row = 0; row < ROWS; row++) {
        const Operand sum = {sums[row], 1, false};
        const double size = sqrt(plain_dot(sum, sum, 0, 0, WIDTH) / WIDTH);
        for (size_t i = 0; i < WIDTH; i++)
            CHECK_NEAR(table[row][i], size > 0 ? -0.1 * sums[row][i] / size : 0, 1e-5);
    }
    free(arena.block);
    free(gradients);
}

int main(void) {
    Random random = test_random();
    const size_t sizes[][3] = {{1, 1, 1},    {3, 7, 5},     {8, 32, 96},  {37, 64, 17},
                               {5, 301, 50}, {260, 13, 33}, {6, 500, 270}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        for (unsigned variant = 0; variant < 8; variant++)
            test_small_product(sizes[i][0], sizes[i][2], sizes[i][1], variant, &random);
        test_int8(sizes[i][0], sizes[i][1], sizes[i][2], &random);
    }
    test_tanh();
    test_softmax_of_extreme_scores();
    test_sparse_adam(&random);
    return 0;
}
