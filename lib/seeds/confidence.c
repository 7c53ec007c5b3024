#include "lib/seeds/confidence.h"

#include <math.h>

static const float KNOT_BASES[LENGTH_KNOTS] = {40, 100, 300, 1000, 5000};
/* A tie is never better than a coin toss, whatever the weights say. */
static const float TIE_CONFIDENCE = 0.45F;
static const float CERTAIN = 1 - 0.5F / CONFIDENCE_STEPS;
/* With the first, noisy reads of related genomes get what error-free ones have. Long-read machines stay below the
 * second. */
static const float CHANGES_PER_PERIODIC = 1.8F, MOST_MISREADS_PER_GAP = 3;
/* Reads that pile up on one locus get one fingerprint, or two. */
enum { LOCUS_BASES = 512 };

float knot_position(size_t bases) {
    int knot = 0;
    while (knot + 2 < LENGTH_KNOTS && (float)bases >= KNOT_BASES[knot + 1])
        knot++;
    float along = ((float)bases - KNOT_BASES[knot]) / (KNOT_BASES[knot + 1] - KNOT_BASES[knot]);
    return (float)knot + sqrtf(fminf(fmaxf(along, 0), 1));
}

static float answer(const Calibration *calibration, Question question, float position, const float *features) {
    const int knot = (int)fminf(position, LENGTH_KNOTS - 2);
    const float *below = calibration->weights[question][knot], *above = calibration->weights[question][knot + 1];
    const float along = position - (float)knot;
    float terms[FEATURE_COUNT], log_odds = 0;
    for (int f = 0; f < FEATURE_COUNT; f++)
        terms[f] = (below[f] + along * (above[f] - below[f])) * features[f];
    for (int f = 0; f < FEATURE_COUNT; f++)
        log_odds += terms[f];
    return 1 / (1 + expf(-log_odds));
}

/* A host is asked about as a genus is: its reads should be known as such even if it is only a relative of the sample's.
 */
static Question last_question(Rank rank) {
    if (rank == RANK_SPECIES || rank == RANK_STRAIN)
        return QUESTION_KNOWN;
    return rank < RANK_GENUS ? QUESTION_HIGHER : QUESTION_GENUS;
}

static float step_confidence(const Calibration *calibration, float position, const Step *step, Rank rank) {
    float confidence = answer(calibration, QUESTION_KNOWN, position, step->features);
    if (last_question(rank) != QUESTION_KNOWN)
        confidence += (1 - confidence) * answer(calibration, last_question(rank), position, step->features);
    return step->tied && confidence > TIE_CONFIDENCE ? TIE_CONFIDENCE : confidence;
}

/* Evolution's mismatches favour one codon position, and a sequencer's do not. That measure is noisy, so it counts only
 * as far as the gaps leave room for errors: a read without any has its mismatches, less those that its qualities
 * expect. */
static ReadPlace place_of(const Match *match) {
    const AlignmentCounts *counts = &match->counts;
    const float bases = (float)counts->bases, mismatches = (float)counts->mismatches / bases;
    const float gaps = (float)counts->gaps / bases;
    const float periodic = sqrtf(fmaxf(0, (float)counts->periodicity) / (float)counts->squared_bases);
    const float evolved = fmaxf(CHANGES_PER_PERIODIC * periodic, mismatches - MOST_MISREADS_PER_GAP * gaps);
    return (ReadPlace){.genome = match->genome + 1,
                       .position = match->position + 1,
                       .identity = 1 - ((float)counts->mismatches + (float)counts->gaps) / bases,
                       .divergence = fminf(evolved, fmaxf(0, mismatches - (float)match->misread / MISREAD_SCALE)),
                       .aligned = bases / (float)match->bases,
                       .length = match->bases + (uint32_t)match->skipped};
}

ReadCall confidence_call(const Taxonomy *taxonomy, const Calibration *calibration, const Evidence *evidence) {
    if (evidence->step_count == 0)
        return (ReadCall){0};
    const Match *match = evidence->match;
    ReadCall call = {.taxon = evidence->steps[0].taxon,
                     .seed = ((uint64_t)match->genome << 32 | match->position / LOCUS_BASES) + 1,
                     .place = place_of(match)};
    const float position = knot_position(match->bases);
    float below = 0;
    for (const Step *step = evidence->steps; step < evidence->steps + evidence->step_count; step++) {
        Rank rank = taxonomy->taxa[step->taxon].rank;
        float confidence = below < CERTAIN ? step_confidence(calibration, position, step, rank) : below;
        call.confidence[rank] = below = confidence > below ? confidence : below;
    }
    return call;
}
