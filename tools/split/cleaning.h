/* diadem split --organism, and --bins. */
#ifndef DIADEM_SPLIT_CLEANING_H
#define DIADEM_SPLIT_CLEANING_H

#include "lib/cli/cli.h"
#include "lib/contigs/sort_bins.h"

/* The options as they are typed. */
typedef struct {
    BinSortOptions options;
    const char *organism, *removed;
    TextList keep, remove;
    bool cuts;
} CleanCall;

/* Refuses the call if they are wrong. */
MUST_CHECK int run_cleaning(Call *call, CleanCall *given);

#endif
