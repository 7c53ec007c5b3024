/* Fits the regressions: the defaults, and each model's own. Reads of one genome are alike, so what a fit is worth
 * depends on how many genera took part, not on how many reads. A model of few therefore stays near the defaults. */
#include "lib/seeds/calibrate.h"

#include <math.h>
#include <stdlib.h>

#include "lib/seeds/leave_out.h"
#include "lib/seeds/seeds.h"

enum {
    NEWTON_STEPS = 40,
    OWN_FRAGMENTS = 48000,
    FRAGMENTS_PER_GENUS = 1200,
    DEFAULT_FRAGMENTS = 1000000,
    BASES_PER_FRAGMENT = 500, /* a small reference has only so many different reads to give */
};

/* The sample that confidences are calibrated for, as shares of its reads. */
static const double NOVELTY_SHARES[NOVELTY_COUNT] = {
    [NEW_STRAIN] = 0.62, [NEW_SPECIES] = 0.05, [NEW_GENUS] = 0.22, [NEW_HIGHER] = 0.11};
/* A wrong family or higher taxon counts so many times, because real samples are full of lineages that no model has. */
static const double WRONG_HIGHER_WEIGHT = 25;
/* A wrong genus counts less by this factor for each knot past a pair's: a sample has few long reads, so an unnamed one
 * is a greater loss. */
static const double LONG_READ_DISCOUNT = 0.45, PAIR_KNOT = 2;
/* It counts double for each so many errors in a base, which hide much of what tells genera apart. */
static const double ERRORS_THAT_DOUBLE = 0.025;
/* Simulated strains do not have the kinds of change that real ones have, and a fit must not tell them by that. */
static const bool UNUSED[QUESTION_COUNT][FEATURE_COUNT] = {
    [QUESTION_KNOWN] = {[FEATURE_TRANSVERSIONS] = true, [FEATURE_GC_SHIFT] = true, [FEATURE_ALLY] = true},
    [QUESTION_GENUS] = {[FEATURE_PURITY] = true},
    [QUESTION_HIGHER] = {[FEATURE_PURITY] = true},
};
/* With this many genera of two species or more, a model's own fit and the defaults count equally. */
static const double EVEN_GENERA = 3;
/* The pull towards the defaults within a fit: enough to keep weights finite where the observations separate perfectly.
 */
static const double RIDGE = 3e-6;
/* No step changes the observations' log odds by more than about this, which keeps Newton's method from overshooting. */
static const double LONGEST_STEP = 2;

typedef struct {
    double gradient[FEATURE_COUNT];
    double curvature[FEATURE_COUNT][FEATURE_COUNT]; /* the lower triangle */
    double weight;
} LossDerivatives;

static void add_observation(LossDerivatives *slope, const Observation *observed, const float *weights,
                            double importance) {
    double log_odds = 0;
    for (int f = 0; f < FEATURE_COUNT; f++)
        log_odds += weights[f] * observed->features[f];
    const double p = 1 / (1 + exp(-log_odds));
    slope->weight += importance * p * (1 - p);
    for (int i = 0; i < FEATURE_COUNT; i++) {
        slope->gradient[i] += importance * (observed->answer - p) * observed->features[i];
        for (int j = 0; j <= i; j++)
            slope->curvature[i][j] += importance * p * (1 - p) * observed->features[i] * observed->features[j];
    }
}

/* Solves curvature * step = gradient by Cholesky's method. */
static void solve(const LossDerivatives *slope, double *step) {
    double factor[FEATURE_COUNT][FEATURE_COUNT] = {0};
    for (int i = 0; i < FEATURE_COUNT; i++) {
        step[i] = slope->gradient[i];
        for (int j = 0; j <= i; j++) {
            double rest = slope->curvature[i][j];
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

static double importance_of(const Observations *observations, const Observation *observed) {
    const double share = NOVELTY_SHARES[observed->novelty] / (double)observations->reads[observed->novelty];
    if (observed->answer || observed->question == QUESTION_KNOWN)
        return share;
    if (observed->question == QUESTION_HIGHER)
        return share * WRONG_HIGHER_WEIGHT;
    return share * pow(LONG_READ_DISCOUNT, fmax(0, observed->position - PAIR_KNOT)) *
           exp2(observed->errors / ERRORS_THAT_DOUBLE);
}

/* Logistic regression on a question's observations near a knot. It starts from `weights`, and is pulled to them. */
static void fit(const Observations *observations, Question question, int knot, float *weights) {
    float defaults[FEATURE_COUNT];
    memcpy(defaults, weights, sizeof defaults);
    for (int round = 0; round < NEWTON_STEPS; round++) {
        LossDerivatives slope = {.weight = RIDGE};
        for (const Observation *observed = observations->items; observed < observations->items + observations->count;
             observed++) {
            const double nearness = 1 - fabs((double)observed->position - knot);
            if (observed->question == question && nearness > 0)
                add_observation(&slope, observed, weights, nearness * importance_of(observations, observed));
        }
        for (int f = 0; f < FEATURE_COUNT; f++) {
            slope.gradient[f] += RIDGE * (defaults[f] - weights[f]);
            slope.curvature[f][f] += RIDGE;
        }
        double step[FEATURE_COUNT], gain = 0;
        solve(&slope, step);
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
    Observations observations;
    Calibration *calibration;
} CalibrationFit;

static void fit_one(void *context, size_t item, int worker) {
    (void)worker;
    const CalibrationFit *work = context;
    const Question question = (Question)(item / LENGTH_KNOTS);
    const int knot = (int)(item % LENGTH_KNOTS);
    fit(&work->observations, question, knot, work->calibration->weights[question][knot]);
}

/* Sets *genera to those that speak for the fit. Without relatives among the observations every question looks easier
 * than it is, so all three count those. */
static int fit_all(const SeedModel *model, size_t fragments, Pool *pool, Calibration *calibration, double *genera,
                   Error *error) {
    CalibrationFit work = {.calibration = calibration};
    fragments = min_size(fragments, model->bases / BASES_PER_FRAGMENT);
    int status = leave_out_observe(model, fragments, pool, &work.observations, error);
    *genera = genera_behind(model->taxonomy, &work.observations, QUESTION_GENUS);
    for (Observation *observed = work.observations.items; observed < work.observations.items + work.observations.count;
         observed++)
        for (int f = 0; f < FEATURE_COUNT; f++)
            observed->features[f] *= (float)!UNUSED[observed->question][f];
    if (status == 0)
        parallel_for(pool, (size_t)QUESTION_COUNT * LENGTH_KNOTS, fit_one, &work);
    free(work.observations.items);
    return status;
}

/* By genera, not by genomes: a read costs an alignment for each of its relatives, so the time would grow with the
 * square of their number. There is nothing to learn without two genera, one of them of two species. */
static size_t own_fragments(const Taxonomy *taxonomy) {
    size_t genera = 0;
    bool has_relatives = false;
    for (int taxon = ROOT_TAXON + 1; taxon < (int)taxonomy->taxon_count; taxon++)
        genera += taxonomy->taxa[taxon].rank == RANK_GENUS;
    for (size_t i = 0; i < taxonomy->label_count; i++)
        has_relatives |= has_sister_species(taxonomy, taxonomy->labels[i].taxon);
    return has_relatives && genera > 1 ? min_size(OWN_FRAGMENTS, FRAGMENTS_PER_GENUS * genera) : 0;
}

int calibrate(SeedModel *model, Pool *pool, Error *error) {
    const size_t fragments = own_fragments(model->taxonomy);
    Calibration fitted = model->calibration;
    double genera = 0;
    if (fragments && fit_all(model, fragments, pool, &fitted, &genera, error) < 0)
        return -1;
    const double trust = genera * genera / (genera * genera + EVEN_GENERA * EVEN_GENERA);
    for (int question = 0; question < QUESTION_COUNT; question++)
        for (int knot = 0; knot < LENGTH_KNOTS; knot++)
            for (int f = 0; f < FEATURE_COUNT; f++) {
                float *weight = &model->calibration.weights[question][knot][f];
                *weight += (float)(trust * (fitted.weights[question][knot][f] - *weight));
            }
    return 0;
}

static void format_defaults(const Calibration *calibration, Buffer *text) {
    buffer_text(text, "/* Written by `make read-weights`. */\n#include \"lib/seeds/confidence.h\"\n\n"
                      "// clang-format off\nconst Calibration DEFAULT_CALIBRATION = {{\n");
    for (int question = 0; question < QUESTION_COUNT; question++) {
        buffer_text(text, "    {\n");
        for (int knot = 0; knot < LENGTH_KNOTS; knot++)
            for (int f = 0; f < FEATURE_COUNT; f++)
                buffer_format(text, "%s%.2fF%s",
                              f == 0   ? "        {"
                              : f % 10 ? " "
                                       : "\n         ",
                              calibration->weights[question][knot][f], f + 1 < FEATURE_COUNT ? "," : "},\n");
        buffer_text(text, "    },\n");
    }
    buffer_text(text, "}};\n// clang-format on\n");
}

int seeds_fit_defaults(const char *path, const RunOptions *run, Error *error) {
    SeedModel model;
    Calibration fitted = {0};
    Buffer text = {0};
    double genera = 0;
    int status = seeds_open_indexed(&model, path, run, error);
    if (status == 0)
        status = fit_all(&model, DEFAULT_FRAGMENTS, run->pool, &fitted, &genera, error);
    seed_model_free(&model);
    if (status < 0)
        return -1;
    progress_note(&run->progress, "%.0f genera had relatives to learn from", genera);
    format_defaults(&fitted, &text);
    return output_save(&run->output, &text, 1, error);
}
