/* Joins profiles, or summaries of contigs, into one table of taxa by samples. */
#ifndef DIADEM_TAXA_COHORT_H
#define DIADEM_TAXA_COHORT_H

#include "lib/base/progress.h"
#include "lib/taxa/profile_file.h"

typedef struct {
    char *const *profiles;
    int profile_count;
    ColumnChoice column;
    RunOptions run;
} CohortOptions;

MUST_CHECK int cohort_table(const CohortOptions *options, Error *error);

#endif
