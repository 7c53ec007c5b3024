#include "lib/contigs/kmerize.h"

#include <stdlib.h>

#include "lib/io/pipeline.h"

enum { SLICE_FRAGMENTS = 512 }; /* a chromosome is shared among the workers in such slices */

typedef struct {
    Pool *pool;
    ContigSource *source;
    FramedWriter *writer;
    Counter *counter;
} Kmerizer;

typedef struct {
    SequenceBatch contigs;
    StreamBlock block;
} CountedBatch;

static int read_batch(void *context, void *batch, Error *error) {
    return contig_batch_take(((Kmerizer *)context)->source, &((CountedBatch *)batch)->contigs, error);
}

typedef struct {
    const Kmerizer *job;
    const Sequence *contig;
    size_t fragments;
    StreamBlock *first, *others; /* where the slices go */
} SlicedContig;

static void count_slice(void *context, size_t slice, int worker) {
    (void)worker;
    const SlicedContig *sliced = context;
    const FeatureSpec *spec = sliced->job->source->spec;
    const size_t columns = feature_columns(spec), end = min_size((slice + 1) * SLICE_FRAGMENTS, sliced->fragments);
    Fragment fragment = {.counts = allocate(columns, sizeof *fragment.counts)};
    for (size_t index = slice * SLICE_FRAGMENTS; index < end; index++) {
        const Span span = fragment_span(spec, sliced->contig->length, index);
        counter_count(sliced->job->counter, sliced->contig->bases + span.start, span.end - span.start, &fragment);
        stream_block_add_fragment(slice ? &sliced->others[slice - 1] : sliced->first, &fragment, columns);
    }
    free(fragment.counts);
}

static void count_contig(const Kmerizer *job, const Sequence *contig, StreamBlock *block) {
    const size_t fragments = contig_fragments(job->source, contig->length),
                 slices = pieces_of(fragments, SLICE_FRAGMENTS);
    stream_block_add_record(block, contig->header, contig->name_length, contig->length, fragments);
    SlicedContig sliced = {job, contig, fragments, block, slices > 1 ? allocate(slices - 1, sizeof *block) : NULL};
    parallel_for(job->pool, slices, count_slice, &sliced);
    for (size_t i = 0; i + 1 < slices; i++) {
        buffer_append(&block->bytes, sliced.others[i].bytes.data, sliced.others[i].bytes.length);
        stream_block_free(&sliced.others[i]);
    }
    free(sliced.others);
}

static int count_batch(void *context, void *data, int worker, Error *error) {
    (void)worker;
    CountedBatch *batch = data;
    stream_block_clear(&batch->block);
    if (sequences_parse(&batch->contigs, error) < 0)
        return -1;
    for (size_t i = 0; i < batch->contigs.count; i++)
        count_contig(context, &batch->contigs.records[i], &batch->block);
    return 0;
}

static int write_batch(void *context, void *data, Error *error) {
    const Kmerizer *job = context;
    const CountedBatch *batch = data;
    contig_batch_count(job->source, &batch->contigs);
    return stream_write(job->writer, &batch->block, error);
}

static void release_batch(void *data) {
    CountedBatch *batch = data;
    sequence_batch_free(&batch->contigs);
    stream_block_free(&batch->block);
}

int kmerize(ContigSource *source, const StreamHeader *header, const RunOptions *run, Error *error) {
    FramedWriter writer;
    Kmerizer job = {run->pool, source, &writer, counter_create(source->spec)};
    Pipeline pipeline = {&job,        sizeof(CountedBatch), read_batch,          count_batch,
                         write_batch, release_batch,        sequence_batch_weigh};
    int status = stream_begin(&writer, run->output, header, error);
    if (status == 0)
        status = pipeline_run(run->pool, &pipeline, error);
    counter_free(job.counter);
    return framed_end(&writer, status, error);
}
