/* DNA records from FASTA, FASTQ or unaligned BAM, in batches. docs/formats.md says what is accepted and refused. */
#ifndef DIADEM_IO_SEQUENCES_H
#define DIADEM_IO_SEQUENCES_H

#include <stdbool.h>

#include "lib/io/input.h"

enum { MAX_HEADER_BYTES = 1 << 20 };
#define MAX_SEQUENCE_BASES ((size_t)4000000000)

/* The text is as it was in the file, without line breaks, and each string is NUL-terminated. */
typedef struct {
    const char *header;  /* without '>' or '@' */
    const char *bases;   /* IUPAC letters in either case, X, '-' or '.' */
    const char *quality; /* NULL in FASTA */
    size_t header_length;
    size_t name_length; /* of the header's first word */
    size_t length;
} Sequence;

/* A zeroed batch is empty. Its records live until it is filled again. */
typedef struct {
    Sequence *records;
    size_t count, capacity;
    Buffer text;
} SequenceBatch;

typedef struct SequenceReader SequenceReader;

SequenceReader *sequences_open(const char *path, Error *error);

/* As input_open_both. Close both readers, even after a failure. */
MUST_CHECK int sequences_open_both(const char *const paths[2], SequenceReader *readers[2], Error *error);

void sequences_close(SequenceReader *reader);
const char *sequences_name(const SequenceReader *reader);
bool sequences_are_bam(const SequenceReader *reader);

/* The share of the file that has been read, or -1 for a pipe. */
double sequences_fraction(const SequenceReader *reader);

/* Refills batch with records until it holds `bytes` of text. Returns 1, 0 if there were none left, or -1. */
MUST_CHECK int sequences_read(SequenceReader *reader, SequenceBatch *batch, size_t bytes, Error *error);

/* Passes each record of a file to visit, which returns 0, or -1 to stop. */
typedef int SequenceVisitor(void *context, const Sequence *record, Error *error);
MUST_CHECK int sequences_visit_range(const char *path, ByteRange range, SequenceVisitor *visit, void *context,
                                     Error *error);

static inline MUST_CHECK int sequences_visit(const char *path, SequenceVisitor *visit, void *context, Error *error) {
    return sequences_visit_range(path, (ByteRange){0}, visit, context, error);
}

/* For filling a batch record by record: clear it, append (1, 0 at the end, or -1), and seal it before using the
 * records' pointers. */
void sequence_batch_clear(SequenceBatch *batch);
MUST_CHECK int sequences_append(SequenceReader *reader, SequenceBatch *batch, Error *error);
void sequence_batch_seal(SequenceBatch *batch);

/* Appends a copy of a record of another, sealed batch. */
void sequence_batch_copy(SequenceBatch *batch, const Sequence *record);

void sequence_batch_free(SequenceBatch *batch);

/* Appends the record as FASTQ if it has qualities, otherwise as FASTA, with its bases on one line. */
void sequence_format(const Sequence *record, Buffer *text);

#endif
