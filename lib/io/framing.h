/* Finds where FASTA and FASTQ records, or GFA's lines, start, so that they can be dealt out unparsed. Workers mark the
 * starts in each block on a guess; the framer follows the format from block to block, and takes a block's marks once it
 * has met the first. Only the parser judges records, so a start that is wrong can give an error, but never a wrong
 * record. */
#ifndef DIADEM_IO_FRAMING_H
#define DIADEM_IO_FRAMING_H

#include "lib/io/block.h"

/* A BlockScanner. */
void mark_records(InputBlock *block);

typedef enum {
    BETWEEN_RECORDS,
    IN_FASTA_HEADER,
    IN_FASTA_BASES,
    IN_FASTQ_HEADER,
    IN_FASTQ_BASES,
    IN_FASTQ_SEPARATOR,
    IN_FASTQ_QUALITIES,
    IN_GFA,
    IN_NO_FORMAT
} FramingPhase;

/* A zeroed one is at the start of an input. */
typedef struct {
    FramingPhase phase;
    uint64_t offset;               /* of the next block */
    size_t line_bytes, line_solid; /* of the line so far: all, and up to its last sign that is no space */
    int64_t owed_qualities;
    bool has_fastq;
    Buffer starts; /* uint64_t offsets, for the owner to take from */
} Framer;

void framer_add(Framer *framer, const InputBlock *block);

#endif
