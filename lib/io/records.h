/* DNA records, and the parser of their text. docs/formats.md says what is accepted and refused. */
#ifndef DIADEM_IO_RECORDS_H
#define DIADEM_IO_RECORDS_H

#include <stdbool.h>

#include "lib/base/buffer.h"

enum { MAX_HEADER_BYTES = 1 << 20 };
#define MAX_SEQUENCE_BASES ((size_t)4000000000)
#define TOO_MANY_BASES "is longer than 4 Gbp"

/* The text is as it was in the file, without line breaks, and each string is NUL-terminated. */
typedef struct {
    const char *header;  /* without '>' or '@' */
    const char *bases;   /* IUPAC letters in either case, X, '-' or '.' */
    const char *quality; /* NULL in FASTA */
    size_t header_length;
    size_t name_length; /* of the header's first word */
    size_t length;
} Sequence;

/* A record without bases, for comparing names. */
Sequence sequence_of_header(const char *header);

/* Appends the record as FASTQ if it has qualities, otherwise as FASTA, with its bases on one line. */
void sequence_format(const Sequence *record, Buffer *text);

/* The same, always as FASTA. */
void sequence_format_fasta(const Sequence *record, Buffer *text);

/* Whole records' text, which is changed in place, and whose last byte is a line break. */
typedef struct {
    char *next, *end;
    const char *file;
    uint64_t number; /* of the records before; in a graph, of the lines */
    Buffer *links;   /* for a graph, as in gfa_parse_line; otherwise NULL */
} RecordParser;

/* Returns 1 and a record that points into the text, 0 at the end, or -1. Dorado's duplex parents are passed over. */
MUST_CHECK int record_parse(RecordParser *parser, Sequence *record, Error *error);

#endif
