/* The binary streams between tools: a preamble, then frames of records under a running checksum, and a last frame that
 * counts them. So a cut pipe is an error in the next tool. docs/formats.md has the layout. */
#ifndef DIADEM_IO_FRAMED_H
#define DIADEM_IO_FRAMED_H

#include "lib/io/input.h"
#include "lib/io/output.h"

/* What every preamble begins with. */
typedef struct {
    char magic[8];
    uint32_t version;
} StreamStart;

typedef struct {
    StreamStart newest;
    const char *what; /* for messages: "a feature stream from `diadem kmerize`" */
    size_t preamble_bytes;
} StreamKind;

typedef struct {
    Output *output;
    uint64_t records;
    uint32_t checksum;
} FramedWriter;

/* Opens path, unless it is a terminal, and writes the preamble. Call framed_end in any case. */
MUST_CHECK int framed_begin(FramedWriter *writer, const char *path, const StreamKind *kind, const void *preamble,
                            Error *error);

/* A frame without records, for what a kind of stream has between its preamble and its records. */
MUST_CHECK int framed_write_header(FramedWriter *writer, const void *bytes, size_t size, Error *error);

/* Writes nothing if there are no records: such a frame would end the stream. */
MUST_CHECK int framed_write(FramedWriter *writer, const void *bytes, size_t size, size_t records, Error *error);

/* If status is 0, writes the last frame and commits the output. Frees it, and returns the status. */
MUST_CHECK int framed_end(FramedWriter *writer, int status, Error *error);

typedef struct {
    Input *input; /* the owner closes it, also after a failure */
    uint64_t records;
    uint32_t checksum;
} FramedReader;

/* Reads the preamble, which only the first frame's checksum confirms. */
MUST_CHECK int framed_open(FramedReader *reader, const char *path, const StreamKind *kind, void *preamble,
                           Error *error);

/* Refills `bytes` with the next frame, and returns its number of records, or -1. */
MUST_CHECK int64_t framed_read(FramedReader *reader, Buffer *bytes, Error *error);

/* Checks that a frame without records, which was just read, is the last and ends the input. */
MUST_CHECK int framed_check_end(FramedReader *reader, const Buffer *last, Error *error);

/* Sets "path: the stream is <fault> after N records"; its value is -1. */
#define framed_fault(reader, fault, error) (framed_describe(reader, fault, error), -1)
void framed_describe(const FramedReader *reader, const char *fault, Error *error);

#endif
