/* Reads of one genome are alike, so what a fit is worth depends on how many genera took part, not on how many reads.
 * Each fit therefore moves the weights only part of the way from the defaults. */
#include "lib/seeds/model.h"

#include <math.h>
#include <stdlib.h>

#include "lib/seeds/leave_out.h"

enum { NEWTON_STEPS = 12 };

/* The sample that confidences are calibrated for, as shares of its reads. */
static const double NOVELTY_SHARES[NOVELTY_COUNT] = {
    [NEW_STRAIN] = 0.60, [NEW_SPECIES] = 0.055, [NEW_GENUS] = 0.295, [NEW_HIGHER] = 0.05};
/* The defaults are worth this many genera with two species or more. */
static const double DEFAULT_GENERA = 20;
/* The pull towards the defaults within a fit: enough to keep weights finite where the observations separate perfectly.
 */
static const double RIDGE = 1e-5;
/* No step changes the observations' log odds by more than about this, which keeps Newton's method from overshooting. */
static const double LONGEST_STEP = 2;

typedef struct {
    double gradient[FEATURE_COUNT];
    double curvature[FEATURE_COUNT][FEATURE_COUNT]; /* the lower triangle */
    double weight;
} LossDerivatives;

static void add_observation(LossDerivatives *slope, const Observation *observed, const float *weights,
                            double importance) {
    double p = confidence_answer(weights, observed->features);
    slope->weight += importance * p * (1 - p);
    for (int i = 0; i < FEATURE_COUNT; i++) {
        slope->gradient[i] += importance * (observed->answer - p) * observed->features[i];
        for (int j = 0; j <= i; j++)
            slope->curvature[i][j] += importance * p * (1 - p) * observed->features[i] * observed->features[j];
    }
}

/* Solves curvature * step = gradient by Cholesky's method, for the used features; the others get a step of 0. */
static void solve(const LossDerivatives *slope, const bool *used, double *step) {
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

/* Logistic regression on a question's observations, starting from `weights`. */
static void fit(const Observations *observations, Question question, float *weights) {
    const float *defaults = DEFAULT_CALIBRATION.weights[question];
    bool used[FEATURE_COUNT];
    for (int f = 0; f < FEATURE_COUNT; f++)
        used[f] = defaults[f] != 0;
    for (int round = 0; round < NEWTON_STEPS; round++) {
        LossDerivatives slope = {.weight = RIDGE};
        for (const Observation *observed = observations->items; observed < observations->items + observations->count;
             observed++)
            if (observed->question == question)
                add_observation(&slope, observed, weights,
                                NOVELTY_SHARES[observed->novelty] / (double)observations->reads[observed->novelty]);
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
static double genera_behind(const Taxonomy *taxonomy, const Observations *observations, Question question) {
    bool(*seen)[2] = allocate(taxonomy->taxon_count, sizeof *seen);
    size_t genera[2] = {0};
    for (const Observation *observed = observations->items; observed < observations->items + observations->count;
         observed++) {
        if (observed->question != question || seen[observed->source][observed->answer])
            continue;
        seen[observed->source][observed->answer] = true;
        genera[observed->answer]++;
    }
    free(seen);
    return (double)min_size(genera[false], genera[true]);
}

typedef struct {
    SeedModel *model;
    Observations observations;
} CalibrationFit;

static void calibrate_question(void *context, size_t item, int worker) {
    (void)worker;
    const CalibrationFit *work = context;
    Question question = (Question)item;
    const float *defaults = DEFAULT_CALIBRATION.weights[question];
    float fitted[FEATURE_COUNT];
    memcpy(fitted, defaults, sizeof fitted);
    fit(&work->observations, question, fitted);
    /* Without relatives among the observations every question looks easier than it is, so all three count those. */
    double relatives = genera_behind(work->model->taxonomy, &work->observations, QUESTION_GENUS);
    double trust = relatives / (relatives + DEFAULT_GENERA);
    for (int f = 0; f < FEATURE_COUNT; f++)
        work->model->calibration.weights[question][f] = (float)(defaults[f] + trust * (fitted[f] - defaults[f]));
}

void calibrate(SeedModel *model, Pool *pool) {
    CalibrationFit work = {model, leave_out_observe(model, pool)};
    parallel_for(pool, QUESTION_COUNT, calibrate_question, &work);
    free(work.observations.items);
}
