/* Scores read calls, and abundances, against the truth. */
#ifndef DIADEM_TAXA_EVALUATE_H
#define DIADEM_TAXA_EVALUATE_H

#include "lib/base/progress.h"
#include "lib/taxa/lineage.h"

enum { MAX_THRESHOLDS = 1000, MAX_PROFILE_CUTOFFS = 32 };

typedef struct {
    const char *calls, *model;
    const char *truth; /* see read_truth_open */
    int rank;          /* or -1 for all of the model's */
    double precision;  /* to find the threshold for, or -1 */
    double thresholds[MAX_THRESHOLDS];
    size_t threshold_count;
    RunOptions run;
} ReadScoring;

MUST_CHECK int evaluate_reads(const ReadScoring *options, Error *error);

typedef struct {
    char *const *estimates; /* profiles, or tables of taxa by samples */
    int estimate_count;
    const char *truth, *output;
    Rank rank;
    const char *value;                   /* see profile_column_read */
    double cutoffs[MAX_PROFILE_CUTOFFS]; /* in percent */
    size_t cutoff_count;
} ProfileScoring;

MUST_CHECK int evaluate_profiles(const ProfileScoring *options, Error *error);

#endif
