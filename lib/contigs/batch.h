/* Reads contigs in batches that are sized for a pipeline. */
#ifndef DIADEM_CONTIGS_BATCH_H
#define DIADEM_CONTIGS_BATCH_H

#include "lib/base/progress.h"
#include "lib/contigs/features.h"
#include "lib/io/sequences.h"

/* Past this many bytes a batch holds a long contig, and is worked on by all threads before more is read. */
enum { LARGE_BATCH_BYTES = 6 << 20 };

typedef struct {
    SequenceReader *reader;
    const FeatureSpec *spec;
    size_t min_length;
    const Progress *progress;
    bool takes_any_sequences;             /* otherwise short reads and FASTG are errors that say what to run */
    uint64_t contigs, bases, short_reads; /* so far */
} ContigSource;

/* Refills batch. Returns what Pipeline.read returns. */
MUST_CHECK int contig_batch_read(ContigSource *source, SequenceBatch *batch, Error *error);

/* 0 for a contig that is too short to classify. */
size_t contig_fragments(const ContigSource *source, size_t length);

#endif
