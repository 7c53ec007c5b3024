#include "lib/seeds/evidence.h"

#include <math.h>

/* A host wins with this share of the best score, so that host DNA in a microbe's assembly does not draw its reads. */
static const double HOST_SHARE = 0.8;
/* Where both sequences are rich in A and T, or in G and C, a point of score makes chance about half as likely. */
static const double CHANCE_SCORE = 40, CHANCE_BASES = 2e9;
/* A scrap of a genome in a long read may be a chimera's, a vector's or a mobile element's. It scores less than this,
 * and less than one in so many of the read's bases. */
enum { SCRAP_SCORE = 100, SCRAP_PARTS = 8 };
/* Added to an alignment's length, so that rates from a short one are not extreme. */
static const float RATE_PADDING = 8;
/* Rates are given for so many bases, which makes all features vary about equally. */
static const float RATE_UNIT = 10;
static const float TYPICAL_PAIR = 300;

int chance_score(uint64_t model_bases) {
    return (int)(CHANCE_SCORE + log2(fmax(1, (double)model_bases / CHANCE_BASES)));
}

/* Less than chance will do if it is most of a very short read, which then has few mismatches. */
static bool is_enough(const Match *match, int chance) {
    const int score = match->counts.score;
    if (score == 0 || (score < SCRAP_SCORE && SCRAP_PARTS * score < match->bases))
        return false;
    return score >= chance || (3 * score >= 2 * chance && 2 * score >= match->bases);
}

static void describe_alignment(const Match *best, float *features) {
    const AlignmentCounts *counts = &best->counts;
    const float score = (float)counts->score, aligned = (float)counts->bases,
                per_base = RATE_UNIT / (aligned + RATE_PADDING);
    const float divergence = (float)counts->mismatches * per_base;
    features[FEATURE_CONSTANT] = 1;
    features[FEATURE_LOG_SCORE] = logf(score / TYPICAL_PAIR);
    features[FEATURE_LOG_EXPLAINED] = logf(aligned / (float)best->bases);
    features[FEATURE_LOG_DENSITY] = logf(aligned / (float)best->searched);
    features[FEATURE_DIVERGENCE] = divergence;
    features[FEATURE_DIVERGENCE_SQUARED] = divergence * divergence;
    features[FEATURE_GAPS] = (float)counts->gaps * per_base;
    features[FEATURE_TRANSVERSIONS] = (float)counts->transversions * per_base;
    features[FEATURE_CODING_CHANGES] = ((float)counts->mismatches - (float)counts->wobble_mismatches) * per_base;
    features[FEATURE_PERIODICITY] =
        RATE_UNIT * sqrtf(fmaxf(0, (float)counts->periodicity) / (float)counts->squared_bases);
    features[FEATURE_GC_SHIFT] = fabsf((float)counts->gc_gain) * per_base;
    features[FEATURE_PURITY] = (float)counts->strict_score / score;
}

/* The first step whose taxon holds the label, or step_count. */
static size_t meeting_step(const Taxonomy *taxonomy, const Evidence *evidence, size_t label) {
    size_t step = 0;
    while (step < evidence->step_count &&
           !taxon_within(taxonomy, taxonomy->labels[label].taxon, evidence->steps[step].taxon))
        step++;
    return step;
}

/* For each step, the best score among the other species inside its taxon, and among the labels outside. Only the first
 * few species count as allies, since the findings hold no more for certain. */
static void rank_others(const Taxonomy *taxonomy, const Findings *findings, const Evidence *evidence, float *allies,
                        float *rivals) {
    const int own_species = taxon_up_to(taxonomy, evidence->steps[0].taxon, RANK_SPECIES);
    for (size_t s = 0; s < evidence->step_count; s++)
        rivals[s] = (float)findings->host.counts.score;
    for (size_t i = 0, others = 0; i < findings->rival_count; i++) {
        const Rival rival = findings->rivals[i];
        const size_t meeting = meeting_step(taxonomy, evidence, rival.label);
        const bool is_ally =
            !taxon_within(taxonomy, taxonomy->labels[rival.label].taxon, own_species) && others++ < RUNNERS_UP;
        for (size_t s = 0; s < (is_ally ? evidence->step_count : meeting); s++) {
            float *best = s < meeting ? &rivals[s] : &allies[s];
            *best = fmaxf(*best, (float)rival.score);
        }
    }
    if (!findings->best.distinctive && taxonomy->taxa[evidence->steps[0].taxon].rank == RANK_STRAIN)
        rivals[0] = (float)findings->best.counts.score;
}

void evidence_gather(const Taxonomy *taxonomy, const Findings *findings, int chance, Evidence *evidence) {
    const bool host = findings->host.counts.score >= HOST_SHARE * findings->best.counts.score;
    const Match *best = evidence->match = host ? &findings->host : &findings->best;
    evidence->step_count = 0;
    if (!is_enough(best, chance))
        return;
    size_t order_step = 0;
    for (int taxon = taxonomy->labels[best->label].taxon; taxon != ROOT_TAXON; taxon = taxonomy->taxa[taxon].parent) {
        if (taxonomy->taxa[taxon].rank >= RANK_ORDER)
            order_step = evidence->step_count;
        evidence->steps[evidence->step_count++].taxon = taxon;
    }
    float allies[RANK_COUNT] = {0}, rivals[RANK_COUNT] = {0}, features[FEATURE_COUNT] = {0};
    if (!host)
        rank_others(taxonomy, findings, evidence, allies, rivals);
    const float score = (float)best->counts.score;
    describe_alignment(best, features);
    features[FEATURE_CONSERVATION] = rivals[order_step] / score;
    features[FEATURE_CONSERVED_DIVERGENCE] = features[FEATURE_CONSERVATION] * features[FEATURE_DIVERGENCE];
    for (size_t s = 0; s < evidence->step_count; s++) {
        Step *step = &evidence->steps[s];
        Rank rank = taxonomy->taxa[step->taxon].rank;
        if (s == 0 || rivals[s] != rivals[s - 1]) {
            features[FEATURE_ROOT_LEAD] = sqrtf((score - rivals[s]) / (float)best->bases);
            features[FEATURE_LOG_LEAD] = logf(1 + score - rivals[s]);
        }
        features[FEATURE_ALLY] = allies[s] / score;
        features[FEATURE_HEIGHT] = rank < RANK_FAMILY ? (float)(RANK_FAMILY - rank) : 0;
        step->tied = rivals[s] >= score;
        memcpy(step->features, features, sizeof features);
    }
}
