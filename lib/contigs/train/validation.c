#include "lib/contigs/train/validation.h"

#include <stdlib.h>

#include "lib/math/vector.h"

enum { MIN_PER_LENGTH = 128, TEMPERATURE_STEPS = 40 };
#define LOWEST_TEMPERATURE 0.7F
#define TEMPERATURE_RATIO 1.05F

Validation validation_create(const Corpus *corpus, size_t shortest, size_t longest, size_t size, uint64_t seed) {
    Validation validation = {.classes = corpus->classes.count,
                             .per_length = max_size(MIN_PER_LENGTH, size / VALIDATION_LENGTHS)};
    size_t count = VALIDATION_LENGTHS * validation.per_length;
    validation.truths = allocate(count, sizeof *validation.truths);
    for (size_t i = 0; i < VALIDATION_LENGTHS; i++) {
        double position = (double)i / (VALIDATION_LENGTHS - 1);
        validation.lengths[i] = (size_t)lround((double)shortest * pow((double)longest / (double)shortest, position));
    }
    Random random = random_stream(seed, 0);
    char *bases = validation.bases = allocate(count, longest);
    for (size_t i = 0; i < count; i++) {
        Stretch stretch =
            corpus_draw(corpus, PART_VALIDATION, validation.lengths[i / validation.per_length], &random, bases);
        prediction_add(&validation.prediction, bases, stretch.length, 1);
        validation.truths[i] = stretch.class;
        bases += stretch.length;
    }
    return validation;
}

void validation_free(Validation *validation) {
    free(validation->bases);
    free(validation->truths);
    prediction_free(&validation->prediction);
}

double validation_run(Validation *validation, const Stage *stage, Pool *pool) {
    size_t count = VALIDATION_LENGTHS * validation->per_length;
    StagePredictor *predictor = stage_predictor_create(stage, pool, false, NO_CUTOFF);
    stage_predict(predictor, &validation->prediction, NULL);
    stage_predictor_free(predictor);
    size_t present[MAX_CLASSES] = {0};
    size_t called[MAX_CLASSES] = {0};
    size_t right[MAX_CLASSES] = {0};
    for (size_t i = 0; i < count; i++) {
        size_t truth = (size_t)validation->truths[i];
        size_t call =
            vector_argmax(validation->prediction.probabilities + i * validation->classes, validation->classes);
        present[truth]++;
        called[call]++;
        right[truth] += call == truth;
    }
    double sum = 0;
    double classes = 0;
    for (size_t c = 0; c < validation->classes; c++)
        if (present[c]) {
            sum += 2.0 * (double)right[c] / (double)(present[c] + called[c]);
            classes++;
        }
    return sum / classes;
}

static double cross_entropy(const Validation *validation, size_t first, float temperature) {
    double loss = 0;
    for (size_t i = first; i < first + validation->per_length; i++) {
        float probabilities[MAX_CLASSES];
        for (size_t c = 0; c < validation->classes; c++)
            probabilities[c] =
                logf(validation->prediction.probabilities[i * validation->classes + c] + 1e-9F) / temperature;
        softmax(probabilities, validation->classes);
        /* The floor keeps a few mislabelled stretches from flattening all others. */
        loss -= log(probabilities[validation->truths[i]] + 1e-3);
    }
    return loss;
}

void validation_temperatures(const Validation *validation, float pairs[VALIDATION_LENGTHS][2]) {
    for (size_t i = 0; i < VALIDATION_LENGTHS; i++) {
        pairs[i][0] = (float)validation->lengths[i];
        double least = INFINITY;
        for (int step = 0; step < TEMPERATURE_STEPS; step++) {
            float temperature = LOWEST_TEMPERATURE * powf(TEMPERATURE_RATIO, (float)step);
            double loss = cross_entropy(validation, i * validation->per_length, temperature);
            if (loss < least) {
                least = loss;
                pairs[i][1] = temperature;
            }
        }
    }
}
