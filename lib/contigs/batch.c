#include "lib/contigs/batch.h"

#include "lib/base/threads.h"
#include "lib/io/kinds.h"
#include "lib/io/mates.h"

/* Enough fragments for efficient matrix products, in few enough bytes to stay in the cache. */
enum { BATCH_FRAGMENTS = 250, BATCH_BYTES = 2 << 20, BATCH_CONTIGS = 4096 };

/* Two merged mates of 300 bp; and more such in a row than a run of long reads begins with. */
enum { LONGEST_SHORT_READ = 600, SHORT_READS_TO_REFUSE = 4000 };

/* "instrument:run:flowcell:lane:tile:x:y", or the older form with five fields. */
static bool has_illumina_name(const Sequence *record) {
    size_t colons = 0;
    for (size_t i = 0; i < record->name_length; i++)
        colons += record->header[i] == ':';
    return colons >= 4;
}

/* Length alone would not tell reads from a poor assembly. */
static bool is_short_read(const ContigSource *source, const Sequence *record) {
    return record->length <= LONGEST_SHORT_READ && record->length < source->min_length &&
           (record->quality || mate_number(record) || has_illumina_name(record));
}

/* SPAdes and MEGAHIT write "EDGE_1_length_90_cov_2.5:EDGE_7_length_80_cov_3';". */
static bool is_graph_edge(const Sequence *record) {
    return record->name_length && record->header[record->name_length - 1] == ';' && strstr(record->header, "_cov_") &&
           !memchr(record->header, '=', record->name_length);
}

/* Judges the input by how it begins. Call it before the batch is counted. */
static int check_kind(ContigSource *source, const SequenceBatch *batch, Error *error) {
    const char *name = sequences_name(source->reader);
    if (source->contigs == 0 && batch->count && is_graph_edge(batch->records))
        return error_set(error, "%s: holds edges, not contigs; " FASTG_ADVICE, name);
    for (size_t i = 0; i < batch->count && source->short_reads == source->contigs + i; i++)
        source->short_reads += is_short_read(source, &batch->records[i]);
    bool only_reads = batch->count == 0 && source->contigs && source->short_reads == source->contigs;
    if (only_reads || source->short_reads >= SHORT_READS_TO_REFUSE)
        return error_set(
            error, "%s: holds short reads, not contigs; classify them with `diadem reads`, or assemble them first",
            name);
    return 0;
}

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
    if (!source->takes_any_sequences && check_kind(source, batch, error) < 0)
        return -1;
    source->contigs += batch->count;
    progress_update(source->progress, "contigs", source->contigs, sequences_fraction(source->reader));
    if (batch->count == 0)
        return PIPELINE_END;
    return batch->text.length > LARGE_BATCH_BYTES ? PIPELINE_LARGE_BATCH : PIPELINE_BATCH;
}
