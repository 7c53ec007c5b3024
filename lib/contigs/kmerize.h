/* Contigs to a feature stream, and a stream to text. */
#ifndef DIADEM_KMERIZE_H
#define DIADEM_KMERIZE_H

#include "lib/base/threads.h"
#include "lib/contigs/batch.h"
#include "lib/contigs/stream.h"

/* Writes a record for each contig of the source; the caller begins and ends the stream. */
MUST_CHECK int kmerize(ContigSource *source, StreamWriter *writer, Pool *pool, Error *error);

/* Writes a table with a row for each fragment: its counts, or in a weighted stream its tf-idf values. */
MUST_CHECK int stream_dump(StreamReader *reader, Output *output, Error *error);

#endif
