/* A table of taxa by samples, and the samples' classes, to LEfSe's input. */
#ifndef DIADEM_TAXA_LEFSE_H
#define DIADEM_TAXA_LEFSE_H

#include "lib/base/progress.h"

typedef struct {
    const char *table, *metadata;
    const char *class, *subclass, *subject; /* columns of the metadata; the last two may be NULL */
    const char *map;                        /* of the original names; NULL for a file beside the output */
    RunOptions run;
} LefseOptions;

MUST_CHECK int lefse_export(const LefseOptions *options, Error *error);

#endif
