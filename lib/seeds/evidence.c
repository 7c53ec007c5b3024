#include "lib/seeds/evidence.h"

#include <math.h>
#include <stdlib.h>

/* A host wins with this share of the best score, so that host DNA in a microbe's assembly does not draw its reads. */
static const double HOST_SHARE = 0.8;
/* Chance reaches scores below this where both sequences are rich in A and T, or in G and C. They count only if they
 * cover most of a very short read. */
enum { CHANCE_SCORE = 40 };
/* Scores of longer reads are scaled down to this many bases, the most that confidences are fitted on. */
static const float LONGEST_PAIR = 500;
/* Added to an alignment's length, so that rates from a short one are not extreme. */
static const float RATE_PADDING = 8;
static const float TYPICAL_PAIR = 300;

static const Match *best_match(const Taxonomy *taxonomy, const Match *matches, size_t count) {
    const Match *best = matches, *host = NULL;
    for (const Match *match = matches; match < matches + count; match++) {
        if (match->score > best->score)
            best = match;
        if (taxonomy->labels[match->label].host && (!host || match->score > host->score))
            host = match;
    }
    return host && (double)host->score >= HOST_SHARE * (double)best->score ? host : best;
}

/* The first step whose taxon holds the label, or step_count. */
static size_t meeting_step(const Taxonomy *taxonomy, const Evidence *evidence, size_t label) {
    size_t step = 0;
    while (step < evidence->step_count &&
           !taxon_within(taxonomy, taxonomy->labels[label].taxon, evidence->steps[step].taxon))
        step++;
    return step;
}

static float scale_for(size_t bases) {
    return (float)bases > LONGEST_PAIR ? LONGEST_PAIR / (float)bases : 1;
}

static void describe_alignment(const Match *best, float read_scale, float *features) {
    float score = (float)best->score, per_base = 1 / (score + 2 * (float)best->mismatches + RATE_PADDING);
    float divergence = (float)best->mismatches * per_base;
    features[FEATURE_CONSTANT] = 1;
    features[FEATURE_LOG_SCORE] = logf(score * scale_for((size_t)best->searched) / TYPICAL_PAIR);
    features[FEATURE_LOG_STRICT_SCORE] = logf((1 + (float)best->strict_score * read_scale) / TYPICAL_PAIR);
    features[FEATURE_PURITY] = (float)best->strict_score / score;
    features[FEATURE_LOG_DENSITY] = logf(score / (float)best->searched);
    features[FEATURE_DIVERGENCE] = divergence;
    features[FEATURE_DIVERGENCE_SQUARED] = divergence * divergence;
    features[FEATURE_TRANSVERSIONS] = (float)best->transversions * per_base;
    features[FEATURE_CODING_CHANGES] = (float)(best->mismatches - best->wobble_mismatches) * per_base;
    features[FEATURE_GC_SHIFT] = (float)llabs(best->gc_gain) * per_base;
}

/* For each step, the best score among the other labels inside its taxon, and among those outside. */
static void rank_others(const Taxonomy *taxonomy, const Match *matches, size_t count, const Match *best,
                        const Evidence *evidence, float *allies, float *rivals) {
    float meeting[RANK_COUNT + 1] = {0};
    for (const Match *match = matches; match < matches + count && !taxonomy->labels[best->label].host; match++) {
        if (match == best)
            continue;
        /* Seeds that very many labels share point to a sample of them, so the best of it proves nothing. */
        float score = (float)(best->distinctive ? match->score : best->score);
        size_t step = meeting_step(taxonomy, evidence, match->label);
        meeting[step] = score > meeting[step] ? score : meeting[step];
    }
    float ally = 0, rival = 0;
    for (size_t up = 0, down = evidence->step_count; down > 0; up++, down--) {
        allies[up] = ally = meeting[up] > ally ? meeting[up] : ally;
        rivals[down - 1] = rival = meeting[down] > rival ? meeting[down] : rival;
    }
}

void evidence_gather(const Taxonomy *taxonomy, const Match *matches, size_t count, size_t bases, Evidence *evidence) {
    evidence->step_count = 0;
    const Match *best = count ? best_match(taxonomy, matches, count) : NULL;
    if (!best || (best->score < CHANCE_SCORE && 2 * (size_t)best->score < bases))
        return;
    evidence->label = best->label;
    evidence->place = best->place;
    size_t order_step = 0;
    for (int taxon = taxonomy->labels[best->label].taxon; taxon != ROOT_TAXON; taxon = taxonomy->taxa[taxon].parent) {
        if (taxonomy->taxa[taxon].rank >= RANK_ORDER)
            order_step = evidence->step_count;
        evidence->steps[evidence->step_count++].taxon = taxon;
    }
    float allies[RANK_COUNT] = {0}, rivals[RANK_COUNT] = {0}, features[FEATURE_COUNT] = {0};
    rank_others(taxonomy, matches, count, best, evidence, allies, rivals);
    float score = (float)best->score, scale = scale_for(bases);
    describe_alignment(best, scale, features);
    features[FEATURE_CONSERVATION] = rivals[order_step] / score;
    for (size_t s = 0; s < evidence->step_count; s++) {
        Step *step = &evidence->steps[s];
        Rank rank = taxonomy->taxa[step->taxon].rank;
        if (s == 0 || rivals[s] != rivals[s - 1]) {
            float lead = (score - rivals[s]) * scale;
            features[FEATURE_ROOT_LEAD] = sqrtf(lead / TYPICAL_PAIR);
            features[FEATURE_LOG_LEAD] = logf(1 + lead);
        }
        features[FEATURE_ALLY] = allies[s] / score;
        features[FEATURE_HEIGHT] = rank < RANK_FAMILY ? (float)(RANK_FAMILY - rank) : 0;
        step->tied = rivals[s] >= score;
        memcpy(step->features, features, sizeof features);
    }
}
