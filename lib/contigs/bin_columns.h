/* Which columns of a binner's table hold the contig and its bin. */
#ifndef DIADEM_CONTIGS_BIN_COLUMNS_H
#define DIADEM_CONTIGS_BIN_COLUMNS_H

#include "lib/io/table.h"

typedef struct {
    int contig, bin;
    bool zero_is_none; /* as in MetaBAT's table; other binners count their bins from 0 */
} BinColumns;

/* For a table that was opened without required columns. If it has no header, its first row comes next. Fails where
 * the bins could be in more than one column, or in none. */
MUST_CHECK int bin_columns_find(Table *table, BinColumns *at, Error *error);

#endif
