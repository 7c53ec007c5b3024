/* The sample sheet of the workflows. docs/workflows.md describes its columns. */
#ifndef DIADEM_WORKFLOW_SHEET_H
#define DIADEM_WORKFLOW_SHEET_H

#include <jansson.h>
#include <stdbool.h>

#include "lib/base/error.h"
#include "lib/base/progress.h"

typedef struct {
    size_t contig_chunk_size, read_chunk_size; /* in bytes of the files */
    bool trim;
    Progress progress; /* is told what is merged, passed over or left untrimmed */
} SheetOptions;

/* Appends an object to `samples` for each sample of the sheet, whose path is absolute:
 *   id
 *   contigs                  a list of files, empty where the sample has none
 *   bin_table, bin_fastas    the same; at most one of the two is not empty
 *   contig_depths            the same
 *   is_graph, organism       whether the contigs are GFA; the class to clean them as, or null
 *   contig_chunks            how many chunks the contigs make
 *   runs                     a list, with an object for each of its rows that has reads:
 *     id                     the sample's if it has one run, otherwise SAMPLE+RUN
 *     files, in_pieces       one file or two of mates; or, if in_pieces, several that follow each other
 *     chunks, trim */
MUST_CHECK int sheet_read(const char *path, const SheetOptions *options, json_t *samples, Error *error);

#endif
