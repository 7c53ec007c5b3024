/* Reads contigs in batches that are sized for a pipeline. */
#ifndef DIADEM_CONTIGS_BATCH_H
#define DIADEM_CONTIGS_BATCH_H

#include "lib/base/progress.h"
#include "lib/contigs/features.h"
#include "lib/io/sequences.h"

typedef struct {
    SequenceReader *reader;
    const FeatureSpec *spec;
    size_t min_length;
    const Progress *progress;
    bool takes_any_sequences; /* otherwise short reads and FASTG are errors that say what to run */
    uint64_t short_reads;     /* those that the input begins with */
    bool is_judged;           /* by its beginning */
    uint64_t contigs, bases;  /* so far */
} ContigSource;

/* For Pipeline.read: refills batch, which is then to be parsed. */
MUST_CHECK int contig_batch_take(ContigSource *source, SequenceBatch *batch, Error *error);

/* For Pipeline.write: counts the batch, and shows the progress. */
void contig_batch_count(ContigSource *source, const SequenceBatch *batch);

/* 0 for a contig that is too short to classify. */
size_t contig_fragments(const ContigSource *source, size_t length);

#endif
