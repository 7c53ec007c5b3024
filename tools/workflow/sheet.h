/* The sample sheet of the workflows. docs/workflows.md describes its columns. */
#ifndef DIADEM_WORKFLOW_SHEET_H
#define DIADEM_WORKFLOW_SHEET_H

#include <jansson.h>

#include "lib/base/error.h"

/* Appends an object to `samples` for each row of the sheet, whose path is absolute:
 *   id
 *   contigs, reads                  lists of files, empty where the sample has none
 *   bin_table, bin_fastas           the same; at most one of the two is not empty
 *   contig_chunks, read_chunks      how many chunks those files make, of the given number of bytes */
MUST_CHECK int sheet_read(const char *path, size_t contig_chunk_size, size_t read_chunk_size, json_t *samples,
                          Error *error);

#endif
