/* Contigs to a feature stream, and a stream to text. */
#ifndef DIADEM_CONTIGS_KMERIZE_H
#define DIADEM_CONTIGS_KMERIZE_H

#include "lib/contigs/batch.h"
#include "lib/contigs/stream.h"

/* Writes a stream with a record for each contig of the source. */
MUST_CHECK int kmerize(ContigSource *source, const StreamHeader *header, const RunOptions *run, Error *error);

/* Writes a table with a row for each fragment: its counts, or in a weighted stream its tf-idf values. */
MUST_CHECK int stream_dump(StreamReader *reader, const char *path, Error *error);

#endif
