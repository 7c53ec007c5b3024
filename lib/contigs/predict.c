#include "lib/contigs/predict.h"

#include <math.h>
#include <stdlib.h>

#include "lib/contigs/tfidf.h"

/* Several times the error that is left after doubtful fragments have been refined. */
#define CUTOFF_MARGIN 0.03
/* Means are summed as integers, so that the order of the fragments, and with it the strand, cannot matter. */
#define FIXED_POINT_ONE 0x1p30
/* A mean is the float nearest to a number of nine decimals, so the table of `mlp predict` gives it back exactly. */
#define MEAN_STEPS 1e9

StageRunner *stage_runner_create(const Stage *stage, Pool *pool, bool exact, double cutoff) {
    StageRunner *runner = allocate(1, sizeof *runner);
    *runner = (StageRunner){stage, inference_create(stage, pool_size(pool)), counter_create(&stage->spec), pool, exact,
                            cutoff};
    return runner;
}

void stage_runner_free(StageRunner *runner) {
    if (!runner)
        return;
    inference_free(runner->inference);
    counter_free(runner->counter);
    free(runner);
}

void prediction_clear(Prediction *prediction) {
    prediction->contig_count = prediction->fragment_count = 0;
}

void prediction_add(Prediction *prediction, const char *bases, size_t length, size_t fragment_count) {
    prediction->contigs = grow(prediction->contigs, &prediction->contig_capacity, prediction->contig_count + 1,
                               sizeof *prediction->contigs);
    prediction->contigs[prediction->contig_count++] =
        (PredictedContig){bases, length, prediction->fragment_count, fragment_count};
    prediction->fragment_count += fragment_count;
}

void prediction_free(Prediction *prediction) {
    free(prediction->contigs);
    free(prediction->probabilities);
    free(prediction->fragment_probabilities);
    free(prediction->fragment_weights);
    free(prediction->contig_of_fragment);
}

/* A range of a prediction's fragments. */
typedef struct {
    const StageRunner *runner;
    Prediction *prediction;
    const StreamBlock *block;
    size_t first, count;
    Precision precision;
} Range;

static void load_fragment(const void *context, size_t row, Fragment *fragment) {
    const Range *range = context;
    const Stage *stage = range->runner->stage;
    size_t index = range->first + row;
    if (range->block) {
        stream_block_fragment(range->block, index, feature_columns(&stage->spec), fragment);
        return;
    }
    const PredictedContig *contig = &range->prediction->contigs[range->prediction->contig_of_fragment[index]];
    Span span = fragment_span(&stage->spec, contig->length, index - contig->first_fragment);
    counter_count(range->runner->counter, contig->bases + span.start, span.end - span.start, fragment);
    tfidf_weigh(&stage->spec, stage->idf, fragment);
}

static size_t block_count(const Range *range) {
    return (range->count + BLOCK_FRAGMENTS - 1) / BLOCK_FRAGMENTS;
}

/* The blocks are of equal size, since a small last one would multiply slowly. */
static void run_block(void *context, size_t number, int worker) {
    const Range *whole = context;
    Range part = *whole;
    part.first = whole->first + number * whole->count / block_count(whole);
    part.count = whole->first + (number + 1) * whole->count / block_count(whole) - part.first;
    FragmentBlock block = {part.count, load_fragment, &part,
                           part.prediction->fragment_probabilities + part.first * part.runner->stage->classes.count,
                           part.prediction->fragment_weights + part.first};
    inference_run(part.runner->inference, &block, part.precision, worker);
}

static void run_range(Range range, int worker) {
    if (worker == ALL_WORKERS)
        parallel_for(range.runner->pool, block_count(&range), run_block, &range);
    else
        for (size_t number = 0; number < block_count(&range); number++)
            run_block(&range, number, worker);
}

/* A contig with nothing to go on is `unknown`, or equally likely anything if the model has no such class. */
static void average(const Stage *stage, const Prediction *prediction, const PredictedContig *contig, float *mean) {
    size_t classes = stage->classes.count;
    uint64_t sums[MAX_CLASSES];
    memset(sums, 0, classes * sizeof *sums);
    uint64_t total = 0;
    for (size_t i = contig->first_fragment; i < contig->first_fragment + contig->fragment_count; i++) {
        uint32_t weight = prediction->fragment_weights[i];
        const float *probabilities = prediction->fragment_probabilities + i * classes;
        if (weight == 0 || isnan(probabilities[0]))
            continue;
        total += weight;
        for (size_t c = 0; c < classes; c++)
            sums[c] += weight * (uint64_t)(probabilities[c] * FIXED_POINT_ONE);
    }
    int unknown = total ? -1 : names_find(&stage->classes, "unknown");
    for (size_t c = 0; c < classes; c++)
        if (total)
            mean[c] = (float)(rint((double)sums[c] / (double)total / FIXED_POINT_ONE * MEAN_STEPS) / MEAN_STEPS);
        else
            mean[c] = unknown < 0 ? 1 / (float)classes : (float)((int)c == unknown);
}

/* Whether a class, or bacteria and archaea together, is near the cutoff, or two classes above it are near each other.
 */
static bool near_cutoff(const StageRunner *runner, const float *mean) {
    const Names *classes = &runner->stage->classes;
    for (size_t c = 0; c < classes->count; c++) {
        if (fabs(mean[c] - runner->cutoff) < CUTOFF_MARGIN)
            return true;
        for (size_t other = 0; other < c && mean[c] > runner->cutoff; other++)
            if (fabsf(mean[c] - mean[other]) < CUTOFF_MARGIN)
                return true;
    }
    int bacteria = names_find(classes, "bacteria");
    int archaea = names_find(classes, "archaea");
    return bacteria >= 0 && archaea >= 0 && fabs(mean[bacteria] + mean[archaea] - runner->cutoff) < CUTOFF_MARGIN;
}

static void make_room(Prediction *prediction, size_t classes) {
    size_t fragments = prediction->fragment_count;
    prediction->probabilities =
        reallocate(prediction->probabilities, prediction->contig_count * classes, sizeof(float));
    prediction->fragment_probabilities =
        reallocate(prediction->fragment_probabilities, fragments * classes, sizeof(float));
    prediction->fragment_weights = reallocate(prediction->fragment_weights, fragments, sizeof(uint32_t));
    prediction->contig_of_fragment = reallocate(prediction->contig_of_fragment, fragments, sizeof(uint32_t));
    for (uint32_t i = 0; i < prediction->contig_count; i++)
        for (size_t index = 0; index < prediction->contigs[i].fragment_count; index++)
            prediction->contig_of_fragment[prediction->contigs[i].first_fragment + index] = i;
}

void stage_run(const StageRunner *runner, Prediction *prediction, const StreamBlock *block, int worker) {
    size_t classes = runner->stage->classes.count;
    make_room(prediction, classes);
    Precision precision = runner->exact ? PRECISION_FLOAT : PRECISION_INT8;
    run_range((Range){runner, prediction, block, 0, prediction->fragment_count, precision}, worker);
    bool was_rounded = !runner->exact && !inference_is_lossless(runner->inference);
    for (size_t i = 0; i < prediction->contig_count; i++) {
        const PredictedContig *contig = &prediction->contigs[i];
        float *mean = prediction->probabilities + i * classes;
        if (contig->fragment_count == 0)
            continue;
        average(runner->stage, prediction, contig, mean);
        if (was_rounded && near_cutoff(runner, mean)) {
            run_range((Range){runner, prediction, block, contig->first_fragment, contig->fragment_count,
                              PRECISION_FLOAT_ALONE},
                      worker);
            average(runner->stage, prediction, contig, mean);
        }
    }
}
