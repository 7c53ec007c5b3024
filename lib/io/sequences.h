/* DNA records from FASTA, FASTQ, unaligned BAM or a GFA graph, in batches. A batch is taken in order, which only moves
 * blocks, and may then be parsed on any thread. */
#ifndef DIADEM_IO_SEQUENCES_H
#define DIADEM_IO_SEQUENCES_H

#include "lib/io/records.h"
#include "lib/io/source.h"

/* A zeroed batch is empty. Its records live until it is taken again. */
typedef struct {
    Sequence *records; /* once it is parsed */
    size_t count;      /* a guess until then */
    size_t bytes;      /* of its text */
    uint64_t before;   /* the file's records before it */
    double fraction;   /* the share of the file that is read with it, or -1 for a pipe */
    bool is_graph;
    Buffer links; /* of a graph, once it is parsed: as in gfa_parse_line */
    /* Its own: */
    const char *file;
    Buffer spans, text;
    size_t capacity;
} SequenceBatch;

typedef struct SequenceReader SequenceReader;

SequenceReader *sequences_open(const char *path, Error *error);

/* As blocks_open_both. */
MUST_CHECK int sequences_open_both(const char *const paths[2], SequenceReader *readers[2], Error *error);

void sequences_close(SequenceReader *reader);
const char *sequences_name(const SequenceReader *reader);
bool sequences_are_bam(const SequenceReader *reader);

/* How many of the coming records make up `bytes` of text: at least one, and at most `most`. Returns 0 at the end, or
 * -1. A fault further on gives fewer records first. */
MUST_CHECK ssize_t sequences_ahead(SequenceReader *reader, size_t bytes, size_t most, Error *error);

/* The header of the coming record of that index, which sequences_ahead has counted. It lives in `text`. */
Sequence sequences_header(const SequenceReader *reader, size_t index, Buffer *text);

/* Refills batch with so many of those that were counted. */
void sequences_take(SequenceReader *reader, size_t count, SequenceBatch *batch);

/* Does nothing the second time. The reader must still be open. */
MUST_CHECK int sequences_parse(SequenceBatch *batch, Error *error);

/* The three in one. Returns 1, 0 if there were no records left, or -1. */
MUST_CHECK int sequences_read(SequenceReader *reader, SequenceBatch *batch, size_t bytes, Error *error);

void sequence_batch_free(SequenceBatch *batch);

/* For Pipeline.weigh, of a structure that begins with its SequenceBatch. */
size_t sequence_batch_weigh(const void *batch);

/* Passes each record to visit, in order and on one thread, but not always the caller's. It returns 0, or -1 to stop. */
typedef int SequenceVisitor(void *context, const Sequence *record, Error *error);
MUST_CHECK int sequences_each(SequenceReader *reader, SequenceVisitor *visit, void *context, Error *error);

/* The same for a file, or a range of it. */
MUST_CHECK int sequences_visit_range(const char *path, ByteRange range, SequenceVisitor *visit, void *context,
                                     Error *error);

static inline MUST_CHECK int sequences_visit(const char *path, SequenceVisitor *visit, void *context, Error *error) {
    return sequences_visit_range(path, (ByteRange){0}, visit, context, error);
}

#endif
