#include "lib/contigs/kmerize.h"

#include <stdlib.h>

typedef struct {
    ContigSource *source;
    FramedWriter *writer;
    Counter *counter;
} Kmerizer;

typedef struct {
    SequenceBatch contigs;
    StreamBlock block;
} CountedBatch;

static int read_batch(void *context, void *batch, Error *error) {
    return contig_batch_read(((Kmerizer *)context)->source, &((CountedBatch *)batch)->contigs, error);
}

static void count_batch(void *context, void *data, int worker) {
    (void)worker;
    const Kmerizer *job = context;
    CountedBatch *batch = data;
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
    return stream_write(((Kmerizer *)context)->writer, &((CountedBatch *)batch)->block, error);
}

static void release_batch(void *data) {
    CountedBatch *batch = data;
    sequence_batch_free(&batch->contigs);
    stream_block_free(&batch->block);
}

int kmerize(ContigSource *source, const StreamHeader *header, const RunOptions *run, Error *error) {
    FramedWriter writer;
    Kmerizer job = {source, &writer, counter_create(source->spec)};
    Pipeline pipeline = {&job, sizeof(CountedBatch), read_batch, count_batch, write_batch, release_batch};
    int status = stream_begin(&writer, run->output, header, error);
    if (status == 0)
        status = pipeline_run(run->pool, &pipeline, error);
    counter_free(job.counter);
    return framed_end(&writer, status, error);
}
