#include "lib/contigs/batch.h"

#include "lib/base/threads.h"

/* Enough fragments for efficient matrix products, in few enough bytes to stay in the cache. */
enum { BATCH_FRAGMENTS = 250, BATCH_BYTES = 2 << 20, BATCH_CONTIGS = 4096 };

size_t contig_fragments(const ContigSource *source, size_t length) {
    return length < source->min_length ? 0 : fragment_count(source->spec, length);
}

int contig_batch_read(ContigSource *source, SequenceBatch *batch, Error *error) {
    sequence_batch_clear(batch);
    size_t fragments = 0;
    while (fragments < BATCH_FRAGMENTS && batch->text.length < BATCH_BYTES && batch->count < BATCH_CONTIGS) {
        int got = sequences_append(source->reader, batch, error);
        if (got < 0)
            return -1;
        if (got == 0)
            break;
        size_t length = batch->records[batch->count - 1].length;
        fragments += contig_fragments(source, length);
        source->bases += length;
    }
    sequence_batch_seal(batch);
    source->contigs += batch->count;
    progress_update(source->progress, "contigs", source->contigs, sequences_fraction(source->reader));
    if (batch->count == 0)
        return PIPELINE_END;
    return batch->text.length > LARGE_BATCH_BYTES ? PIPELINE_LARGE_BATCH : PIPELINE_BATCH;
}
