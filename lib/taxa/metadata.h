/* Looks samples up in a metadata sheet. */
#ifndef DIADEM_TAXA_METADATA_H
#define DIADEM_TAXA_METADATA_H

#include "lib/base/error.h"
#include "lib/base/names.h"

/* One column of the sheet. The caller sets `heading` and zeroes the rest. */
typedef struct {
    const char *heading;
    Names levels;  /* its distinct values */
    int *level_of; /* for each sample */
} Factor;

/* Fills count factors. The sheet names its samples in the column `sample` or the like, or else in its first. MlpRows of
 * other samples are ignored; a sample with no row or no value is an error. */
MUST_CHECK int metadata_read(const char *path, const Names *samples, Factor *factors, size_t count, Error *error);
void factor_free(Factor *factor);

#endif
