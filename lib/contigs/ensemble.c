#include "lib/contigs/ensemble.h"

#include <math.h>

#include "lib/contigs/mlp.h"
#include "lib/math/vector.h"

/* How the secondary network's log probabilities are added. Stored models depend on these. */
#define PROBABILITY_FLOOR 1e-3F   /* bounds them, so that they settle doubts without overruling what is clear */
#define UNKNOWN_PROBABILITY 0.02F /* its vote for `unknown` in format 1 */
#define WEIGHT_GROWTH 0.7F        /* the power of a fragment's length by which its weight grows */
/* Once the primary network's margin is this many times that weight, the secondary is not run but taken to agree, which
 * seldom changes a call and saves most of its cost. From one time less, its answer fades into that agreement. */
#define UNCONTESTED_MARGIN 5.0F

/* Linear in the logarithm of the length between the calibrated lengths, and constant outside them. */
static float temperature(const Stage *stage, float kmers) {
    if (stage->temperature_count == 0)
        return 1;
    const float *pair = stage->temperatures;
    if (kmers <= pair[0])
        return pair[1];
    for (size_t i = 1; i < stage->temperature_count; i++, pair += 2)
        if (kmers <= pair[2])
            return pair[1] + (pair[3] - pair[1]) * logf(kmers / pair[0]) / logf(pair[2] / pair[0]);
    return pair[1];
}

static float secondary_weight(const Stage *stage, uint32_t kmers) {
    return (float)stage->ensemble_weight * expf(WEIGHT_GROWTH * stage_length_input(&stage->spec, kmers));
}

/* From 0, where the secondary network is not run, to 1. */
static float contest(const Stage *stage, float weight, const float *logits) {
    return fmaxf(0, fminf(1, UNCONTESTED_MARGIN - logit_margin(logits, stage->classes.count) / weight));
}

bool ensemble_is_contested(const Stage *stage, uint32_t kmers, const float *logits) {
    return contest(stage, secondary_weight(stage, kmers), logits) > 0;
}

/* The logarithm of the sum of the cellular classes' exponentials. */
static float cellular_logit(const float *logits, const bool *cellular, size_t classes) {
    float largest = -INFINITY, sum = 0;
    for (size_t c = 0; c < classes; c++)
        largest = cellular[c] && logits[c] > largest ? logits[c] : largest;
    for (size_t c = 0; c < classes; c++)
        sum += cellular[c] ? expf(logits[c] - largest) : 0;
    return largest + logf(sum);
}

/* The secondary network knows only cells, so it says how their probability is shared, and not how much it is. */
static void add_secondary(const Stage *stage, float weight, float *secondary, float *logits) {
    size_t classes = stage->classes.count, voted = stage->secondary.layers[2].outputs;
    float contested = contest(stage, weight, logits);
    int unknown = names_find(&stage->classes, "unknown");
    int virus = stage->is_format_1 ? -1 : names_find(&stage->classes, "virus");
    bool cellular[MAX_CLASSES];
    for (size_t c = 0; c < classes; c++) {
        cellular[c] = c < voted && (int)c != unknown && (int)c != virus;
        if (c < voted && !cellular[c])
            secondary[c] = -INFINITY;
    }
    if (contested > 0)
        softmax(secondary, voted);
    size_t best = vector_argmax(logits, classes);
    float before = cellular_logit(logits, cellular, classes);
    for (size_t c = 0; c < classes; c++) {
        float added = (1 - contested) * (c == best ? logf(1 + PROBABILITY_FLOOR) : logf(PROBABILITY_FLOOR));
        if (cellular[c])
            logits[c] += weight * (contested > 0 ? added + contested * logf(secondary[c] + PROBABILITY_FLOOR) : added);
    }
    float shift =
        stage->is_format_1 ? weight * logf(UNKNOWN_PROBABILITY) : cellular_logit(logits, cellular, classes) - before;
    for (size_t c = 0; c < classes; c++)
        logits[c] += cellular[c] ? 0 : shift;
}

void ensemble_probabilities(const Stage *stage, uint32_t kmers, float *secondary, float *logits) {
    if (stage->ensemble_weight > 0)
        add_secondary(stage, secondary_weight(stage, kmers), secondary, logits);
    float divisor = temperature(stage, (float)kmers);
    for (size_t c = 0; c < stage->classes.count; c++)
        logits[c] /= divisor;
    softmax(logits, stage->classes.count);
}
