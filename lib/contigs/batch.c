#include "lib/contigs/batch.h"

#include "lib/io/kinds.h"
#include "lib/io/mates.h"

/* Enough fragments for efficient matrix products, in few enough bytes to stay in the cache. */
enum { BATCH_BYTES = 1200 << 10, FEWEST_CONTIGS = 256, MOST_CONTIGS = 4096 };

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

/* Judges the input by how it begins, and so parses its first batches in order. */
static int check_kind(ContigSource *source, SequenceBatch *batch, Error *error) {
    const char *name = sequences_name(source->reader);
    if (sequences_parse(batch, error) < 0)
        return -1;
    if (batch->before == 0 && batch->count && is_graph_edge(batch->records))
        return error_set(error, "%s: holds edges, not contigs; " FASTG_ADVICE, name);
    for (size_t i = 0; i < batch->count && !source->is_judged; i++)
        source->short_reads += !(source->is_judged = !is_short_read(source, &batch->records[i]));
    if ((batch->bytes == 0 && source->short_reads) || source->short_reads >= SHORT_READS_TO_REFUSE)
        return error_set(
            error, "%s: holds short reads, not contigs; classify them with `diadem reads`, or assemble them first",
            name);
    return 0;
}

size_t contig_fragments(const ContigSource *source, size_t length) {
    return length < source->min_length ? 0 : fragment_count(source->spec, length);
}

/* A fragment has many columns however short it is, so a batch must not hold thousands of tiny ones. */
int contig_batch_take(ContigSource *source, SequenceBatch *batch, Error *error) {
    const size_t most = min_size(max_size(FEWEST_CONTIGS, 4 * source->min_length), MOST_CONTIGS);
    const ssize_t count = sequences_ahead(source->reader, BATCH_BYTES, most, error);
    if (count < 0)
        return -1;
    sequences_take(source->reader, (size_t)count, batch);
    source->is_judged |= source->takes_any_sequences || batch->is_graph || batch->bytes > (size_t)4 * BATCH_BYTES;
    return !source->is_judged && check_kind(source, batch, error) < 0 ? -1 : count > 0;
}

void contig_batch_count(ContigSource *source, const SequenceBatch *batch) {
    source->contigs += batch->count;
    for (size_t i = 0; i < batch->count; i++)
        source->bases += batch->records[i].length;
    progress_update(source->progress, "contigs", source->contigs, batch->fraction);
}
