#include "lib/contigs/ensemble.h"

#include <math.h>
#include <stdlib.h>

#include "lib/math/vector.h"

/* A network with a length input has seen nothing shorter than a few hundred bases. */
enum { MIN_CALIBRATED_KMERS = 100 };

/* How a voter is heard. Stored models depend on these. */
#define VOTE_FLOOR 1e-3F       /* bounds a vote, so that it settles doubts without overruling what is clear */
#define VOTE_FOR_UNKNOWN 0.02F /* a voter knows nothing of that class */
#define VOTE_GROWTH 0.7F       /* the power of a fragment's length by which the vote's weight grows */
/* Once the stage's own network leads by this many times the vote's weight, the voter is not run but taken to agree,
 * which seldom changes a call and saves most of its cost. From one time less, its vote fades into that agreement. */
#define UNCONTESTED_LEAD 5.0F

typedef struct {
    Rows *rows;
    uint16_t *counts;
    float *votes;
} Scratch;

struct Inference {
    const Stage *stage;
    RoundedTower own, voter;
    int unknown; /* the class, or -1 */
    Scratch *scratch;
    int workers;
};

Inference *inference_create(const Stage *stage, int workers) {
    Inference *inference = allocate(1, sizeof *inference);
    *inference = (Inference){stage,
                             tower_round(stage, &stage->own),
                             tower_round(stage, &stage->voter),
                             names_find(&stage->classes, "unknown"),
                             allocate((size_t)workers, sizeof(Scratch)),
                             workers};
    return inference;
}

void inference_free(Inference *inference) {
    if (!inference)
        return;
    for (int worker = 0; worker < inference->workers; worker++) {
        rows_free(inference->scratch[worker].rows);
        free(inference->scratch[worker].counts);
        free(inference->scratch[worker].votes);
    }
    free(inference->scratch);
    rounded_tower_free(&inference->own);
    rounded_tower_free(&inference->voter);
    free(inference);
}

bool inference_is_lossless(const Inference *inference) {
    return inference->own.lossless && inference->voter.lossless;
}

static uint32_t fragment_weight(const Stage *stage, const Fragment *fragment) {
    if (fragment->norm <= 0 || fragment->kmers < (stage->own.length_weights ? MIN_CALIBRATED_KMERS : 1))
        return 0;
    return stage->spec.covers_ends ? fragment->kmers : 1;
}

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

static float vote_weight(const Stage *stage, uint32_t kmers) {
    return (float)stage->vote_weight * expf(VOTE_GROWTH * stage_length_input(&stage->spec, kmers));
}

/* From 0, where the voter is not run, to 1. */
static float contest(const float *scores, size_t classes, float weight) {
    return fmaxf(0, fminf(1, UNCONTESTED_LEAD - score_lead(scores, classes) / weight));
}

/* `votes` holds the voter's scores, if the fragment was contested. */
static void add_vote(const Inference *inference, uint32_t kmers, float *votes, float *scores) {
    size_t classes = inference->stage->classes.count;
    float weight = vote_weight(inference->stage, kmers);
    float contested = contest(scores, classes, weight);
    if (contested > 0 && inference->unknown >= 0)
        votes[inference->unknown] = -INFINITY;
    if (contested > 0)
        softmax(votes, classes);
    size_t best = vector_argmax(scores, classes);
    for (size_t c = 0; c < classes; c++) {
        float vote = (1 - contested) * (c == best ? logf(1 + VOTE_FLOOR) : logf(VOTE_FLOOR));
        if (contested > 0)
            vote += contested * logf(votes[c] + VOTE_FLOOR);
        scores[c] += weight * ((int)c == inference->unknown ? logf(VOTE_FOR_UNKNOWN) : vote);
    }
}

void inference_run(Inference *inference, const FragmentBlock *block, Precision precision, int worker) {
    const Stage *stage = inference->stage;
    size_t classes = stage->classes.count;
    Scratch *scratch = &inference->scratch[worker];
    if (!scratch->rows)
        *scratch = (Scratch){rows_create(stage), allocate(feature_columns(&stage->spec), sizeof(uint16_t)),
                             allocate(BLOCK_FRAGMENTS * classes, sizeof(float))};
    uint32_t kmers[BLOCK_FRAGMENTS];
    rows_clear(scratch->rows);
    for (size_t place = 0; place < block->count; place++) {
        Fragment fragment = {.counts = scratch->counts};
        block->load(block->context, place, &fragment);
        kmers[place] = fragment.kmers;
        if ((block->weights[place] = fragment_weight(stage, &fragment)))
            rows_add(scratch->rows, &fragment, place);
    }
    tower_run(&inference->own, scratch->rows, precision, block->probabilities);
    if (stage->vote_weight > 0) {
        bool contested[BLOCK_FRAGMENTS];
        for (size_t place = 0; place < block->count; place++)
            contested[place] = block->weights[place] && contest(block->probabilities + place * classes, classes,
                                                                vote_weight(stage, kmers[place])) > 0;
        rows_keep(scratch->rows, contested);
        tower_run(&inference->voter, scratch->rows, precision, scratch->votes);
    }
    for (size_t place = 0; place < block->count; place++) {
        float *scores = block->probabilities + place * classes;
        if (!block->weights[place])
            continue;
        if (stage->vote_weight > 0)
            add_vote(inference, kmers[place], scratch->votes + place * classes, scores);
        float divisor = temperature(stage, (float)kmers[place]);
        for (size_t c = 0; c < classes; c++)
            scores[c] /= divisor;
        softmax(scores, classes);
    }
}
