/* Reads of one genome are alike, so what a fit is worth depends on how many genera took part, not on how many reads.
 * Each fit therefore moves the weights only part of the way from the defaults. */
#include "lib/seeds/calibrate.h"

#include <math.h>
#include <stdlib.h>

#include "lib/seeds/trials.h"

enum { NEWTON_STEPS = 12 };

/* The sample that confidences are calibrated for, as shares of its reads. */
static const double SCENE_SHARES[SCENE_COUNT] = {
    [SCENE_STRAIN] = 0.60, [SCENE_NEW_SPECIES] = 0.055, [SCENE_NEW_GENUS] = 0.295, [SCENE_NEW_HIGHER] = 0.05};
/* The defaults are worth this many genera with two species or more. */
static const double DEFAULT_GENERA = 20;
/* The network adds one weight to a question, which few genera suffice to fit. */
static const double NETWORK_GENERA = 2;
/* The pull towards the defaults within a fit: enough to keep weights finite where the trials separate perfectly. */
static const double RIDGE = 1e-5;
/* No step changes the trials' log odds by more than about this, which keeps Newton's method from overshooting. */
static const double LONGEST_STEP = 2;

typedef struct {
    double gradient[FEATURE_COUNT];
    double curvature[FEATURE_COUNT][FEATURE_COUNT]; /* the lower triangle */
    double weight;
} Slope;

static void add_trial(Slope *slope, const Trial *trial, const float *weights, double importance) {
    double p = confidence_answer(weights, trial->features);
    slope->weight += importance * p * (1 - p);
    for (int i = 0; i < FEATURE_COUNT; i++) {
        slope->gradient[i] += importance * (trial->answer - p) * trial->features[i];
        for (int j = 0; j <= i; j++)
            slope->curvature[i][j] += importance * p * (1 - p) * trial->features[i] * trial->features[j];
    }
}

/* Solves curvature * step = gradient by Cholesky's method, for the used features; the others get a step of 0. */
static void solve(const Slope *slope, const bool *used, double *step) {
    double factor[FEATURE_COUNT][FEATURE_COUNT] = {0};
    for (int i = 0; i < FEATURE_COUNT; i++) {
        step[i] = used[i] ? slope->gradient[i] : 0;
        for (int j = 0; j <= i; j++) {
            double rest = used[i] && used[j] ? slope->curvature[i][j] : i == j;
            for (int k = 0; k < j; k++)
                rest -= factor[i][k] * factor[j][k];
            factor[i][j] = i == j ? sqrt(rest) : rest / factor[j][j];
            step[i] = i == j ? step[i] / factor[i][i] : step[i] - factor[i][j] * step[j];
        }
    }
    for (int i = FEATURE_COUNT - 1; i >= 0; i--) {
        for (int j = i + 1; j < FEATURE_COUNT; j++)
            step[i] -= factor[j][i] * step[j];
        step[i] /= factor[i][i];
    }
}

/* Logistic regression on a question's trials, or only on those that were advised, starting from `weights`. */
static void fit(const Trials *trials, Question question, bool advised_only, bool with_network, float *weights) {
    const float *defaults = DEFAULT_WEIGHTS.of[question];
    bool used[FEATURE_COUNT];
    for (int f = 0; f < FEATURE_COUNT; f++)
        used[f] = f == FEATURE_NETWORK ? with_network : defaults[f] != 0;
    for (int round = 0; round < NEWTON_STEPS; round++) {
        Slope slope = {.weight = RIDGE};
        for (const Trial *trial = trials->items; trial < trials->items + trials->count; trial++)
            if (trial->question == question && (trial->advised || !advised_only))
                add_trial(&slope, trial, weights, SCENE_SHARES[trial->scene] / (double)trials->reads[trial->scene]);
        for (int f = 0; f < FEATURE_COUNT; f++) {
            slope.gradient[f] += RIDGE * (defaults[f] - weights[f]);
            slope.curvature[f][f] += RIDGE;
        }
        double step[FEATURE_COUNT], gain = 0;
        solve(&slope, used, step);
        for (int f = 0; f < FEATURE_COUNT; f++)
            gain += step[f] * slope.gradient[f];
        double length = sqrt(fmax(gain, 0) / slope.weight);
        for (int f = 0; f < FEATURE_COUNT; f++)
            weights[f] += (float)(step[f] * LONGEST_STEP / fmax(length, LONGEST_STEP));
        if (length < 0.01)
            break;
    }
}

/* How many genera gave the rarer answer to a question. */
static double genera_behind(const Taxonomy *taxonomy, const Trials *trials, Question question) {
    bool(*seen)[2] = allocate(taxonomy->taxon_count, sizeof *seen);
    size_t genera[2] = {0};
    for (const Trial *trial = trials->items; trial < trials->items + trials->count; trial++) {
        if (trial->question != question || seen[trial->source][trial->answer])
            continue;
        seen[trial->source][trial->answer] = true;
        genera[trial->answer]++;
    }
    free(seen);
    return (double)min_size(genera[false], genera[true]);
}

typedef struct {
    SeedModel *model;
    Trials trials;
    bool with_network;
} Work;

static void calibrate_question(void *context, size_t item, int worker) {
    (void)worker;
    const Work *work = context;
    Question question = (Question)item;
    const float *defaults = DEFAULT_WEIGHTS.of[question];
    float alone[FEATURE_COUNT], unadvised[FEATURE_COUNT] = {0}, advised[FEATURE_COUNT] = {0};
    memcpy(alone, defaults, sizeof alone);
    fit(&work->trials, question, false, false, alone);
    if (work->with_network) { /* what the network changes is the difference of two fits to the same trials */
        memcpy(unadvised, alone, sizeof alone);
        fit(&work->trials, question, true, false, unadvised);
        memcpy(advised, unadvised, sizeof alone);
        fit(&work->trials, question, true, true, advised);
    }

    /* Without relatives among the trials every question looks easier than it is, so all three count those. */
    double relatives = genera_behind(work->model->taxonomy, &work->trials, QUESTION_GENUS);
    double others = fmax(genera_behind(work->model->taxonomy, &work->trials, question) - 1, 0);
    double trust = relatives / (relatives + DEFAULT_GENERA), network_trust = others / (others + NETWORK_GENERA);
    /* Leaving a species out hands its probability to its sisters, which can make the network's assent look like a bad
     * sign. It then has nothing to say on this question. */
    if (advised[FEATURE_NETWORK] <= 0)
        network_trust = 0;
    Calibration *calibration = &work->model->calibration;
    for (int f = 0; f < FEATURE_COUNT; f++) {
        double weight = defaults[f] + trust * (alone[f] - defaults[f]);
        calibration->seeds_alone.of[question][f] = (float)weight;
        calibration->with_network.of[question][f] = (float)(weight + network_trust * (advised[f] - unadvised[f]));
    }
}

void calibrate(SeedModel *model, const Adviser *adviser, Pool *pool) {
    Work work = {model, trials_run(model, adviser, pool), adviser != NULL};
    parallel_for(pool, QUESTION_COUNT, calibrate_question, &work);
    free(work.trials.items);
}
