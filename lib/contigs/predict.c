#include "lib/contigs/predict.h"

#include <math.h>
#include <stdlib.h>

#include "lib/contigs/ensemble.h"
#include "lib/contigs/tfidf.h"

/* A network with a length input has seen nothing shorter than a few hundred bases. */
enum { MIN_CALIBRATED_KMERS = 100 };

/* Several times the error that is left after doubtful fragments have been refined. */
#define CUTOFF_MARGIN 0.03
/* A fragment of no class, such as a repeat, says little of the contig around it, and loses this much of its weight. */
#define UNKNOWN_DISCOUNT 0.75F
/* The mean of n fragments is raised to the power 1 + this / n. Among a few, one odd fragment is mostly an island or a
 * prophage, and the plain mean is too doubtful; among many, a mixed mean is a mixed contig. */
#define SHARPENING 3.0
/* Means are summed as integers, so that the order of the fragments, and with it the strand, cannot matter. */
#define FIXED_POINT_ONE 0x1p30
/* A mean is the float nearest to a number of nine decimals, so the table of `mlp predict` gives it back exactly. */
#define MEAN_STEPS 1e9

StagePredictor *stage_predictor_create(const Stage *stage, Pool *pool, bool exact, double cutoff) {
    StagePredictor *predictor = allocate(1, sizeof *predictor);
    *predictor = (StagePredictor){.stage = stage,
                                  .counter = counter_create(&stage->spec),
                                  .primary = mlp_quantize(stage, &stage->primary),
                                  .secondary = mlp_quantize(stage, &stage->secondary),
                                  .pool = pool,
                                  .rows = allocate((size_t)pool_size(pool), sizeof(MlpRows *)),
                                  .exact = exact,
                                  .cutoff = cutoff};
    return predictor;
}

void stage_predictor_free(StagePredictor *predictor) {
    if (!predictor)
        return;
    for (int worker = 0; worker < pool_size(predictor->pool); worker++)
        mlp_rows_free(predictor->rows[worker]);
    free(predictor->rows);
    quantized_mlp_free(&predictor->primary);
    quantized_mlp_free(&predictor->secondary);
    counter_free(predictor->counter);
    free(predictor);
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
    const StagePredictor *predictor;
    Prediction *prediction;
    const StreamBlock *block;
    size_t first, count;
    Precision precision;
} FragmentRange;

static void count_and_weigh(const FragmentRange *range, size_t index, Fragment *fragment) {
    const Stage *stage = range->predictor->stage;
    if (range->block) {
        stream_block_fragment(range->block, index, feature_columns(&stage->spec), fragment);
        return;
    }
    const PredictedContig *contig = &range->prediction->contigs[range->prediction->contig_of_fragment[index]];
    Span span = fragment_span(&stage->spec, contig->length, index - contig->first_fragment);
    counter_count(range->predictor->counter, contig->bases + span.start, span.end - span.start, fragment);
    tfidf_weigh(&stage->spec, stage->idf, fragment);
}

static uint32_t fragment_weight(const Stage *stage, const Fragment *fragment) {
    if (fragment->norm <= 0 || fragment->kmers < (stage->primary.length_weights ? MIN_CALIBRATED_KMERS : 1))
        return 0;
    return stage->spec.covers_ends ? fragment->kmers : 1;
}

/* The blocks of a range are of equal size, since a small last one would multiply slowly. */
static void predict_block(void *context, size_t number, int worker) {
    const FragmentRange *range = context;
    const StagePredictor *predictor = range->predictor;
    const Stage *stage = predictor->stage;
    const size_t classes = stage->classes.count, blocks = pieces_of(range->count, BLOCK_FRAGMENTS);
    const size_t first = range->first + number * range->count / blocks;
    const size_t count = range->first + (number + 1) * range->count / blocks - first;
    uint32_t *weights = range->prediction->fragment_weights + first, kmers[BLOCK_FRAGMENTS];
    float *logits = range->prediction->fragment_probabilities + first * classes;
    if (!predictor->rows[worker])
        predictor->rows[worker] = mlp_rows_create(stage);
    MlpRows *rows = predictor->rows[worker];

    mlp_rows_clear(rows);
    for (size_t i = 0; i < count; i++) {
        Fragment fragment = {.counts = rows->counts};
        count_and_weigh(range, first + i, &fragment);
        kmers[i] = fragment.kmers;
        if ((weights[i] = fragment_weight(stage, &fragment)))
            mlp_rows_add(rows, &fragment, i);
    }
    mlp_logits(&predictor->primary, rows, range->precision, logits);
    if (stage->ensemble_weight > 0) {
        bool contested[BLOCK_FRAGMENTS];
        for (size_t i = 0; i < count; i++)
            contested[i] = weights[i] && ensemble_is_contested(stage, kmers[i], logits + i * classes);
        mlp_rows_keep(rows, contested);
        mlp_logits(&predictor->secondary, rows, range->precision, rows->secondary_logits);
    }
    for (size_t i = 0; i < count; i++)
        if (weights[i])
            ensemble_probabilities(stage, kmers[i], rows->secondary_logits + i * stage->secondary.layers[2].outputs,
                                   logits + i * classes);
}

static void run_range(FragmentRange range) {
    parallel_for(range.predictor->pool, pieces_of(range.count, BLOCK_FRAGMENTS), predict_block, &range);
}

static void sharpen(double *mean, size_t classes, size_t fragments) {
    double sum = 0;
    for (size_t c = 0; c < classes; c++)
        sum += mean[c] = pow(mean[c], 1 + SHARPENING / (double)fragments);
    for (size_t c = 0; c < classes; c++)
        mean[c] /= sum;
}

/* A contig with nothing to go on is `unknown`, or equally likely anything if the model has no such class. */
static void average(const Stage *stage, const Prediction *prediction, const PredictedContig *contig, float *result) {
    size_t classes = stage->classes.count, fragments = 0;
    uint64_t sums[MAX_CLASSES];
    memset(sums, 0, classes * sizeof *sums);
    uint64_t total = 0;
    int unknown = names_find(&stage->classes, "unknown");
    for (size_t i = contig->first_fragment; i < contig->first_fragment + contig->fragment_count; i++) {
        uint32_t weight = prediction->fragment_weights[i];
        const float *probabilities = prediction->fragment_probabilities + i * classes;
        if (weight == 0 || isnan(probabilities[0]))
            continue;
        if (unknown >= 0 && !stage->is_format_1)
            weight -= (uint32_t)((float)weight * UNKNOWN_DISCOUNT * probabilities[unknown]);
        fragments++;
        total += weight;
        for (size_t c = 0; c < classes; c++)
            sums[c] += weight * (uint64_t)(probabilities[c] * FIXED_POINT_ONE);
    }
    if (total == 0) {
        for (size_t c = 0; c < classes; c++)
            result[c] = unknown < 0 ? 1 / (float)classes : (float)((int)c == unknown);
        return;
    }
    double mean[MAX_CLASSES];
    for (size_t c = 0; c < classes; c++)
        mean[c] = (double)sums[c] / (double)total / FIXED_POINT_ONE;
    if (fragments > 1 && !stage->is_format_1)
        sharpen(mean, classes, fragments);
    for (size_t c = 0; c < classes; c++)
        result[c] = (float)(rint(mean[c] * MEAN_STEPS) / MEAN_STEPS);
}

/* Whether a class, or bacteria and archaea together, is near the cutoff, or two classes above it are near each other.
 */
static bool near_cutoff(const StagePredictor *predictor, const float *mean) {
    const Names *classes = &predictor->stage->classes;
    for (size_t c = 0; c < classes->count; c++) {
        if (fabs(mean[c] - predictor->cutoff) < CUTOFF_MARGIN)
            return true;
        for (size_t other = 0; other < c && mean[c] > predictor->cutoff; other++)
            if (fabsf(mean[c] - mean[other]) < CUTOFF_MARGIN)
                return true;
    }
    int bacteria = names_find(classes, "bacteria");
    int archaea = names_find(classes, "archaea");
    return bacteria >= 0 && archaea >= 0 && fabs(mean[bacteria] + mean[archaea] - predictor->cutoff) < CUTOFF_MARGIN;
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

void stage_predict(const StagePredictor *predictor, Prediction *prediction, const StreamBlock *block) {
    size_t classes = predictor->stage->classes.count;
    make_room(prediction, classes);
    Precision precision = predictor->exact ? PRECISION_FLOAT : PRECISION_INT8;
    run_range((FragmentRange){predictor, prediction, block, 0, prediction->fragment_count, precision});
    bool was_rounded = !predictor->exact && !(predictor->primary.lossless && predictor->secondary.lossless);
    for (size_t i = 0; i < prediction->contig_count; i++) {
        const PredictedContig *contig = &prediction->contigs[i];
        float *mean = prediction->probabilities + i * classes;
        if (contig->fragment_count == 0)
            continue;
        average(predictor->stage, prediction, contig, mean);
        if (was_rounded && near_cutoff(predictor, mean)) {
            run_range((FragmentRange){predictor, prediction, block, contig->first_fragment, contig->fragment_count,
                                      PRECISION_FLOAT_ALONE});
            average(predictor->stage, prediction, contig, mean);
        }
    }
}
