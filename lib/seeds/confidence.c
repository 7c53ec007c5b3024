#include "lib/seeds/confidence.h"

#include <math.h>

/* A tie is never better than a coin toss, whatever the weights say. */
static const float TIE_CONFIDENCE = 0.45F;
static const float CERTAIN = 1 - 0.5F / CONFIDENCE_STEPS;
/* Reads that pile up on one locus get one fingerprint, or two. */
enum { LOCUS_BASES = 512 };

/* Fitted to the benchmark's reference, with species and genera left out in turn, and to reads of other genomes: strains
 * of its species, other species of its genera, some 200 other genera, and eukaryotes. */
const Calibration DEFAULT_CALIBRATION = {{
    [QUESTION_KNOWN] = {[FEATURE_CONSTANT] = -3.18F,
                        [FEATURE_DIVERGENCE] = -3.39F,
                        [FEATURE_CONSERVATION] = -2.77F,
                        [FEATURE_LOG_LEAD] = 0.74F,
                        [FEATURE_LOG_STRICT_SCORE] = 0.85F,
                        [FEATURE_PURITY] = 5.17F},
    [QUESTION_GENUS] = {[FEATURE_CONSTANT] = -2.62F,
                        [FEATURE_LOG_SCORE] = -0.34F,
                        [FEATURE_LOG_DENSITY] = 1.06F,
                        [FEATURE_DIVERGENCE] = 0.76F,
                        [FEATURE_DIVERGENCE_SQUARED] = 5.02F,
                        [FEATURE_TRANSVERSIONS] = -8.85F,
                        [FEATURE_CODING_CHANGES] = -6.98F,
                        [FEATURE_GC_SHIFT] = -4.56F,
                        [FEATURE_CONSERVATION] = -0.72F,
                        [FEATURE_ALLY] = 1.78F,
                        [FEATURE_ROOT_LEAD] = 2.20F,
                        [FEATURE_LOG_LEAD] = 0.63F},
    [QUESTION_HIGHER] = {[FEATURE_CONSTANT] = -1.39F,
                         [FEATURE_LOG_SCORE] = -0.18F,
                         [FEATURE_LOG_DENSITY] = 1.25F,
                         [FEATURE_DIVERGENCE] = 5.52F,
                         [FEATURE_TRANSVERSIONS] = -9.65F,
                         [FEATURE_CODING_CHANGES] = -9.28F,
                         [FEATURE_CONSERVATION] = -0.89F,
                         [FEATURE_ALLY] = 0.93F,
                         [FEATURE_ROOT_LEAD] = 2.99F,
                         [FEATURE_LOG_LEAD] = 0.46F,
                         [FEATURE_HEIGHT] = 0.88F},
}};

float confidence_answer(const float weights[FEATURE_COUNT], const float features[FEATURE_COUNT]) {
    float log_odds = 0;
    for (int f = 0; f < FEATURE_COUNT; f++)
        log_odds += weights[f] * features[f];
    return 1 / (1 + expf(-log_odds));
}

/* A host is asked about as a genus is: its reads should be known as such even if it is only a relative of the sample's.
 */
static Question last_question(Rank rank) {
    if (rank == RANK_SPECIES || rank == RANK_STRAIN)
        return QUESTION_KNOWN;
    return rank < RANK_GENUS ? QUESTION_HIGHER : QUESTION_GENUS;
}

static float step_confidence(const Calibration *calibration, const Step *step, Rank rank) {
    float confidence = confidence_answer(calibration->weights[QUESTION_KNOWN], step->features);
    if (last_question(rank) != QUESTION_KNOWN)
        confidence += (1 - confidence) * confidence_answer(calibration->weights[last_question(rank)], step->features);
    return step->tied && confidence > TIE_CONFIDENCE ? TIE_CONFIDENCE : confidence;
}

ReadCall confidence_call(const Taxonomy *taxonomy, const Calibration *calibration, const Evidence *evidence) {
    if (evidence->step_count == 0)
        return (ReadCall){0};
    ReadCall call = {.taxon = evidence->steps[0].taxon, .seed = evidence->place / LOCUS_BASES + 1};
    float below = 0;
    for (const Step *step = evidence->steps; step < evidence->steps + evidence->step_count; step++) {
        Rank rank = taxonomy->taxa[step->taxon].rank;
        float confidence = below < CERTAIN ? step_confidence(calibration, step, rank) : below;
        call.confidence[rank] = below = confidence > below ? confidence : below;
    }
    return call;
}
