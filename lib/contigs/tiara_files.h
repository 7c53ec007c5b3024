/* Tiara's table, log and class files, under its names and in its row order. */
#ifndef DIADEM_CONTIGS_TIARA_FILES_H
#define DIADEM_CONTIGS_TIARA_FILES_H

#include "lib/contigs/classify.h"

typedef struct {
    const char *input, *output; /* either may be "-" */
    bool probabilities, gzip;
    bool to_fasta[CLASS_COUNT];
} TiaraOptions;

typedef struct TiaraFiles TiaraFiles;

TiaraFiles *tiara_files_open(const TiaraOptions *options, Error *error);
void tiara_files_free(TiaraFiles *files);

/* For ClassifiedSink.write. */
MUST_CHECK int tiara_files_write(void *context, Classified *batch, Error *error);

/* Commits every file. The log is the counts of the classes, followed by `notes`. */
MUST_CHECK int tiara_files_finish(TiaraFiles *files, const char *notes, Error *error);

/* Appends the counts of the classes, as the log has them. */
void tiara_files_statistics(const TiaraFiles *files, Buffer *text);

#endif
