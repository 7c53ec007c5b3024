#include "lib/contigs/kmerize.h"

#include <stdlib.h>

typedef struct {
    ContigSource *source;
    StreamWriter *writer;
    Counter *counter;
} Job;

typedef struct {
    SequenceBatch contigs;
    StreamBlock block;
} Batch;

static int read_batch(void *context, void *batch, Error *error) {
    return contig_batch_read(((Job *)context)->source, &((Batch *)batch)->contigs, error);
}

static void count_batch(void *context, void *data, int worker) {
    (void)worker;
    const Job *job = context;
    Batch *batch = data;
    size_t columns = feature_columns(job->source->spec);
    Fragment fragment = {.counts = allocate(columns, sizeof *fragment.counts)};
    stream_block_clear(&batch->block);
    for (size_t i = 0; i < batch->contigs.count; i++) {
        const Sequence *contig = &batch->contigs.records[i];
        size_t fragments = contig_fragments(job->source, contig->length);
        stream_block_add_record(&batch->block, contig->header, contig->name_length, contig->length, fragments);
        for (size_t index = 0; index < fragments; index++) {
            Span span = fragment_span(job->source->spec, contig->length, index);
            counter_count(job->counter, contig->bases + span.start, span.end - span.start, &fragment);
            stream_block_add_fragment(&batch->block, &fragment, columns);
        }
    }
    free(fragment.counts);
}

static int write_batch(void *context, void *batch, Error *error) {
    return stream_write(((Job *)context)->writer, &((Batch *)batch)->block, error);
}

static void release_batch(void *data) {
    Batch *batch = data;
    sequence_batch_free(&batch->contigs);
    stream_block_free(&batch->block);
}

int kmerize(ContigSource *source, StreamWriter *writer, Pool *pool, Error *error) {
    Job job = {source, writer, counter_create(source->spec)};
    int status = pipeline_run(
        pool, &(Pipeline){&job, sizeof(Batch), read_batch, count_batch, write_batch, release_batch}, error);
    counter_free(job.counter);
    return status;
}
