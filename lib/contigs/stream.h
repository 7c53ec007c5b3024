/* The binary feature stream that joins kmerize, tfidf and mlp. docs/formats.md has the layout. */
#ifndef DIADEM_CONTIGS_STREAM_H
#define DIADEM_CONTIGS_STREAM_H

#include "lib/contigs/features.h"
#include "lib/io/framed.h"

typedef struct {
    FeatureSpec spec;
    int stage;        /* 1 or 2; 0 if the features were set by hand */
    const float *idf; /* feature_columns values, or NULL if the stream is not weighted */
} StreamHeader;

typedef struct {
    size_t id_offset, id_length;
    size_t length;
    size_t first_fragment, fragment_count;
} StreamRecord;

/* Whole records, as they travel. A zeroed block is empty. */
typedef struct {
    Buffer bytes;
    size_t record_count;
    /* An index, filled by stream_read. */
    StreamRecord *records;
    size_t *fragment_offsets;
    size_t fragment_count, record_capacity, fragment_capacity;
} StreamBlock;

void stream_block_clear(StreamBlock *block);
void stream_block_free(StreamBlock *block);

/* A record must be followed by exactly fragment_count fragments. */
void stream_block_add_record(StreamBlock *block, const char *id, size_t id_length, size_t length,
                             size_t fragment_count);
void stream_block_add_fragment(StreamBlock *block, const Fragment *fragment, size_t columns);

/* For a block that was read; index counts the fragments of all its records. */
void stream_block_fragment(const StreamBlock *block, size_t index, size_t columns, Fragment *fragment);
void stream_block_set_norm(StreamBlock *block, size_t index, float norm);

/* Opens path and writes the header. Call framed_end in any case. */
MUST_CHECK int stream_begin(FramedWriter *writer, const char *path, const StreamHeader *header, Error *error);
MUST_CHECK int stream_write(FramedWriter *writer, const StreamBlock *block, Error *error);

typedef struct StreamReader StreamReader;

StreamReader *stream_open(const char *path, Error *error);
void stream_close(StreamReader *reader);
const StreamHeader *stream_header(const StreamReader *reader);
const char *stream_name(const StreamReader *reader);

/* Refills block with checked records. Returns what Pipeline.read returns; the end is given only for a whole stream. */
MUST_CHECK int stream_read(StreamReader *reader, StreamBlock *block, Error *error);

#endif
