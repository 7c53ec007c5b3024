#include "lib/taxa/evaluate.h"

#include <math.h>
#include <stdlib.h>

#include "lib/io/output.h"
#include "lib/taxa/profile_file.h"

/* Shares are quotients of rounded percentages, so one that is meant to equal a cutoff may fall a hair short. */
static const double CUTOFF_SLACK = 1e-6;

static bool is_scored(const char *taxon) {
    return names_a_microbe(taxon) && strncmp(taxon, UNKNOWN_PREFIX, strlen(UNKNOWN_PREFIX)) != 0;
}

/* Copies the named microbes as shares that sum to 1 in each sample, with "_" in their names read as " ". */
static int add_shares(Matrix *shares, const Matrix *amounts, Error *error) {
    for (size_t s = 0; s < amounts->samples.count; s++) {
        int sample = matrix_add_sample(shares, amounts->samples.texts[s], error);
        if (sample < 0)
            return -1;
        double total = 0;
        for (size_t t = 0; t < amounts->taxa.count; t++)
            total += is_scored(amounts->taxa.texts[t]) ? matrix_value(amounts, t, s) : 0;
        for (size_t t = 0; t < amounts->taxa.count; t++) {
            if (matrix_value(amounts, t, s) == 0 || !is_scored(amounts->taxa.texts[t]))
                continue;
            char *name = text_copy(amounts->taxa.texts[t]);
            for (char *c = name; (c = strchr(c, '_'));)
                *c = ' ';
            matrix_add(shares, name, sample, matrix_value(amounts, t, s) / total);
            free(name);
        }
    }
    return 0;
}

static int read_amounts(Matrix *amounts, Table *table, const char *path, const ProfileScoring *options, Error *error) {
    if (!is_profile(table))
        return matrix_read(amounts, table, error);
    ProfileColumn column = {0};
    int status = profile_column_read(&column, table, path, (ColumnChoice){options->rank, options->value, false}, error);
    if (status == 0)
        status = matrix_add_profile(amounts, &column, error);
    profile_column_free(&column);
    return status;
}

static int read_shares(Matrix *shares, const char *path, const ProfileScoring *options, Error *error) {
    Table *table = table_open(path, NULL, error);
    Matrix amounts = {0};
    int status = table ? read_amounts(&amounts, table, path, options, error) : -1;
    if (status == 0 && add_shares(shares, &amounts, error) < 0)
        status = error_set(error, "%s: %s", table_name(table), error->message);
    matrix_free(&amounts);
    table_close(table);
    return status;
}

static double share_of(const Matrix *shares, const char *taxon, size_t sample) {
    int number = names_find(&shares->taxa, taxon);
    return number < 0 ? 0 : matrix_value(shares, (size_t)number, sample);
}

/* One sample's columns in the estimate and in the truth. */
typedef struct {
    const Matrix *estimate, *truth;
    size_t estimated, actual;
} SampleColumns;

static double l2_distance(SampleColumns pair) {
    double sum = 0;
    for (size_t t = 0; t < pair.truth->taxa.count; t++)
        sum += pow(matrix_value(pair.truth, t, pair.actual) -
                       share_of(pair.estimate, pair.truth->taxa.texts[t], pair.estimated),
                   2);
    for (size_t t = 0; t < pair.estimate->taxa.count; t++)
        if (names_find(&pair.truth->taxa, pair.estimate->taxa.texts[t]) < 0)
            sum += pow(matrix_value(pair.estimate, t, pair.estimated), 2);
    return sqrt(sum);
}

/* A taxon is reported if its estimate reaches the cutoff, and true if the truth has any of it. */
static void append_row(SampleColumns pair, double cutoff, Buffer *text) {
    size_t present = 0;
    size_t reported = 0;
    size_t right = 0;
    for (size_t t = 0; t < pair.truth->taxa.count; t++)
        present += matrix_value(pair.truth, t, pair.actual) > 0;
    for (size_t t = 0; t < pair.estimate->taxa.count; t++) {
        double share = matrix_value(pair.estimate, t, pair.estimated);
        if (share > 0 && 100 * share >= cutoff * (1 - CUTOFF_SLACK)) {
            reported++;
            right += share_of(pair.truth, pair.estimate->taxa.texts[t], pair.actual) > 0;
        }
    }
    buffer_format(text, "%s\t%.6f\t%g", pair.estimate->samples.texts[pair.estimated], l2_distance(pair), cutoff);
    buffer_ratio_cell(text, right, reported, 6, "NA");
    buffer_ratio_cell(text, right, present, 6, "NA");
    buffer_format(text, "\t%zu\t%zu\t%zu\n", right, reported - right, present - right);
}

static bool share_a_taxon(const Matrix *a, const Matrix *b) {
    for (size_t t = 0; t < a->taxa.count; t++)
        if (names_find(&b->taxa, a->taxa.texts[t]) >= 0)
            return true;
    return false;
}

/* A truth of one sample serves for every estimate, whatever their names. */
static int append_scores(const Matrix *estimate, const Matrix *truth, const ProfileScoring *options, Buffer *text,
                         Error *error) {
    buffer_text(text, "sample\tl2_distance\tcutoff_percent\tprecision\trecall\ttrue_taxa\tfalse_taxa\tmissed_taxa\n");
    for (size_t s = 0; s < estimate->samples.count; s++) {
        const char *name = estimate->samples.texts[s];
        int actual = truth->samples.count == 1 ? 0 : names_find(&truth->samples, name);
        if (actual < 0)
            return error_set(error, "the truth has no column for the sample \"%s\"", name);
        if (check_cell_name(name, error) < 0)
            return -1;
        for (size_t c = 0; c < options->cutoff_count; c++)
            append_row((SampleColumns){estimate, truth, s, (size_t)actual}, options->cutoffs[c], text);
    }
    return 0;
}

int evaluate_profiles(const ProfileScoring *options, Error *error) {
    Matrix truth = {0};
    Matrix estimate = {0};
    Buffer text = {0};
    int status = read_shares(&truth, options->truth, options, error);
    if (status == 0 && truth.taxa.count == 0)
        status = error_set(error, "%s: has no taxon with an abundance above 0", options->truth);
    for (int i = 0; status == 0 && i < options->estimate_count; i++)
        status = read_shares(&estimate, options->estimates[i], options, error);
    if (status == 0 && estimate.taxa.count && !share_a_taxon(&estimate, &truth))
        status = error_set(error, "%s: shares no taxon with the estimates (\"%s\" against \"%s\"); is --rank right?",
                           options->truth, truth.taxa.texts[0], estimate.taxa.texts[0]);
    if (status == 0)
        status = append_scores(&estimate, &truth, options, &text, error);
    if (status == 0)
        status = output_save(&options->output, &text, 1, error);
    buffer_free(&text);
    matrix_free(&estimate);
    matrix_free(&truth);
    return status;
}
