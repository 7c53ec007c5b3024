/* A run: the reads on one row of the sheet, in a file, two files of mates, or a folder of pieces. */
#ifndef DIADEM_WORKFLOW_RUNS_H
#define DIADEM_WORKFLOW_RUNS_H

#include <jansson.h>
#include <stdbool.h>

#include "lib/base/error.h"
#include "lib/base/progress.h"

/* Appends the folder's files of reads to a JSON array, with piece 2 before piece 10, and notes its other entries. A
 * folder without reads is an error. */
MUST_CHECK int add_read_pieces(json_t *files, const char *folder, const Progress *progress, Error *error);

typedef enum { READS_TRIMMABLE, READS_LONG, READS_WITHOUT_QUALITIES } ReadKind;

/* Judges a run by the name of its platform, which may be "", and by the first reads of its files. */
MUST_CHECK int find_read_kind(const char *platform, const json_t *files, ReadKind *kind, Error *error);

#endif
