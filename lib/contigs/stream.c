#include "lib/contigs/stream.h"

#include <inttypes.h>
#include <isa-l/crc.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/base/threads.h"
#include "lib/contigs/batch.h"
#include "lib/io/input.h"
#include "lib/math/cpu.h"

/* A stream without words is still written as version 1. */
enum { STREAM_VERSION = 2, READ_STEP_BYTES = 4 << 20 };
enum { CANONICAL = 1, FRAMES = 2, COVERS_ENDS = 4, WEIGHTED = 8, WORD_TABLE_SHIFT = 32 - WORD_TABLE_ID_BITS };

static const char MAGIC[8] = {'\x89', 'D', 'I', 'A', 'D', 'E', 'M', '\n'};

/* The structures of the format. None has padding. */
typedef struct {
    char magic[8];
    uint32_t version, stage, k, fragment, flags;
} Preamble;

/* Precedes every block. The checksum runs over all of the stream up to the end of the block, except the checksums. The
 * first block holds the idf, if any; the last has no records, and holds their number. */
typedef struct {
    uint64_t bytes;
    uint32_t records, checksum;
} Frame;

typedef struct {
    uint64_t length;
    uint32_t id_length, fragments;
} RecordHead;

/* Followed by a byte for each column, and by each count that is too large for one. */
typedef struct {
    uint32_t kmers;
    float norm;
    uint32_t large_counts;
} FragmentHead;

typedef struct {
    uint32_t column, count;
} LargeCount;

void stream_block_clear(StreamBlock *block) {
    block->bytes.length = block->record_count = block->fragment_count = 0;
}

void stream_block_free(StreamBlock *block) {
    buffer_free(&block->bytes);
    free(block->records);
    free(block->fragment_offsets);
}

void stream_block_add_record(StreamBlock *block, const char *id, size_t id_length, size_t length,
                             size_t fragment_count) {
    buffer_append(&block->bytes, &(RecordHead){length, (uint32_t)id_length, (uint32_t)fragment_count},
                  sizeof(RecordHead));
    buffer_append(&block->bytes, id, id_length);
    block->record_count++;
}

VECTORISED(narrow, (const uint16_t *counts, size_t columns, uint8_t *restrict bytes, uint32_t *large_counts),
           (counts, columns, bytes, large_counts)) {
    uint16_t large = 0;
    for (size_t i = 0; i < columns; i++) {
        bytes[i] = (uint8_t)counts[i];
        large += counts[i] > UINT8_MAX;
    }
    *large_counts = large;
}

VECTORISED(widen, (const uint8_t *bytes, size_t columns, uint16_t *restrict counts), (bytes, columns, counts)) {
    for (size_t i = 0; i < columns; i++)
        counts[i] = bytes[i];
}

void stream_block_add_fragment(StreamBlock *block, const Fragment *fragment, size_t columns) {
    FragmentHead head = {fragment->kmers, fragment->norm, 0};
    char *out = buffer_reserve(&block->bytes, sizeof head + columns);
    narrow(fragment->counts, columns, (uint8_t *)out + sizeof head, &head.large_counts);
    memcpy(out, &head, sizeof head);
    block->bytes.length += sizeof head + columns;
    for (uint32_t column = 0; head.large_counts && column < columns; column++)
        if (fragment->counts[column] > UINT8_MAX)
            buffer_append(&block->bytes, &(LargeCount){column, fragment->counts[column]}, sizeof(LargeCount));
}

void stream_block_fragment(const StreamBlock *block, size_t index, size_t columns, Fragment *fragment) {
    const char *in = block->bytes.data + block->fragment_offsets[index];
    FragmentHead head;
    memcpy(&head, in, sizeof head);
    fragment->kmers = head.kmers;
    fragment->norm = head.norm;
    widen((const uint8_t *)in + sizeof head, columns, fragment->counts);
    for (size_t i = 0; i < head.large_counts; i++) {
        LargeCount large;
        memcpy(&large, in + sizeof head + columns + i * sizeof large, sizeof large);
        fragment->counts[large.column] = (uint16_t)large.count;
    }
}

void stream_block_set_norm(StreamBlock *block, size_t index, float norm) {
    memcpy(block->bytes.data + block->fragment_offsets[index] + offsetof(FragmentHead, norm), &norm, sizeof norm);
}

static uint32_t extend_checksum(uint32_t checksum, const Frame *frame, const void *bytes) {
    checksum = crc32_gzip_refl(checksum, (const unsigned char *)frame, offsetof(Frame, checksum));
    return frame->bytes ? crc32_gzip_refl(checksum, bytes, frame->bytes) : checksum;
}

static int write_frame(StreamWriter *writer, const void *bytes, size_t size, size_t records, Error *error) {
    Frame frame = {size, (uint32_t)records, 0};
    frame.checksum = writer->checksum = extend_checksum(writer->checksum, &frame, bytes);
    writer->records += records;
    if (output_write(writer->output, &frame, sizeof frame, error) < 0)
        return -1;
    return output_write(writer->output, bytes, size, error);
}

int stream_begin(StreamWriter *writer, const char *path, const StreamHeader *header, Error *error) {
    const FeatureSpec *spec = &header->spec;
    Preamble preamble = {.version = spec->words.id ? STREAM_VERSION : 1,
                         .stage = (uint32_t)header->stage,
                         .k = (uint32_t)spec->k,
                         .fragment = (uint32_t)spec->fragment,
                         .flags = (spec->canonical ? CANONICAL : 0) | (spec->frames ? FRAMES : 0) |
                                  (spec->covers_ends ? COVERS_ENDS : 0) | (header->idf ? WEIGHTED : 0) |
                                  spec->words.id << WORD_TABLE_SHIFT};
    memcpy(preamble.magic, MAGIC, sizeof MAGIC);
    *writer = (StreamWriter){.checksum = crc32_gzip_refl(0, (const unsigned char *)&preamble, sizeof preamble)};
    if (strcmp(path, "-") == 0 && isatty(STDOUT_FILENO))
        return error_set(error, "a stream is binary: pipe it on, give -o, or see it with `diadem kmerize --text`");
    if (!(writer->output = output_open(path, error)) ||
        output_write(writer->output, &preamble, sizeof preamble, error) < 0)
        return -1;
    return write_frame(writer, header->idf, header->idf ? feature_columns(spec) * sizeof(float) : 0, 0, error);
}

int stream_write(StreamWriter *writer, const StreamBlock *block, Error *error) {
    return write_frame(writer, block->bytes.data, block->bytes.length, block->record_count, error);
}

int stream_end(StreamWriter *writer, int status, Error *error) {
    uint64_t records = writer->records;
    if (status == 0)
        status = write_frame(writer, &records, sizeof records, 0, error);
    if (status == 0)
        status = output_commit(writer->output, error);
    output_free(writer->output);
    return status;
}

struct StreamReader {
    Input *input;
    StreamHeader header;
    StreamBlock idf;
    uint64_t records;
    uint32_t checksum;
};

static int stream_fault(const StreamReader *reader, const char *fault, Error *error) {
    return error_set(error, "%s: the stream is %s after %" PRIu64 " records", stream_name(reader), fault,
                     reader->records);
}

static int read_exactly(StreamReader *reader, void *bytes, size_t count, Error *error) {
    ssize_t got = input_read(reader->input, bytes, count, error);
    if (got < 0)
        return -1;
    return (size_t)got == count ? 0 : stream_fault(reader, "cut short", error);
}

/* The block grows as its bytes arrive, so a damaged size cannot exhaust the memory. */
static int read_frame(StreamReader *reader, StreamBlock *block, Error *error) {
    Frame frame;
    stream_block_clear(block);
    if (read_exactly(reader, &frame, sizeof frame, error) < 0)
        return -1;
    while (block->bytes.length < frame.bytes) {
        size_t step = min_size(frame.bytes - block->bytes.length, READ_STEP_BYTES);
        if (read_exactly(reader, buffer_reserve(&block->bytes, step), step, error) < 0)
            return -1;
        block->bytes.length += step;
    }
    block->record_count = frame.records;
    reader->checksum = extend_checksum(reader->checksum, &frame, block->bytes.data);
    return reader->checksum == frame.checksum ? 0 : stream_fault(reader, "damaged", error);
}

static int read_header(StreamReader *reader, Error *error) {
    Preamble preamble = {0};
    ssize_t got = input_read(reader->input, &preamble, sizeof preamble, error);
    if (got < 0)
        return -1;
    if (memcmp(preamble.magic, MAGIC, sizeof MAGIC) != 0)
        return error_set(error, "%s: is %s a feature stream from `diadem kmerize`", stream_name(reader),
                         got ? "not" : "empty, not");
    if (preamble.version > STREAM_VERSION)
        return error_set(error, "%s: has stream version %u, newer than this Diadem reads (%d); upgrade Diadem",
                         stream_name(reader), preamble.version, STREAM_VERSION);
    reader->checksum = crc32_gzip_refl(0, (const unsigned char *)&preamble, sizeof preamble);
    if (read_frame(reader, &reader->idf, error) < 0)
        return -1;
    if (preamble.stage > 2 || preamble.k < 1 || preamble.k > MAX_K || preamble.fragment < MIN_FRAGMENT ||
        preamble.fragment > MAX_FRAGMENT)
        return stream_fault(reader, "damaged", error);
    FeatureSpec spec = {
        (int)preamble.k,         (int)preamble.fragment,       preamble.flags & CANONICAL,
        preamble.flags & FRAMES, preamble.flags & COVERS_ENDS, {.id = preamble.flags >> WORD_TABLE_SHIFT}};
    if (reader->idf.bytes.length != (preamble.flags & WEIGHTED ? feature_columns(&spec) * sizeof(float) : 0))
        return stream_fault(reader, "damaged", error);
    reader->header = (StreamHeader){spec, (int)preamble.stage, (const float *)reader->idf.bytes.data};
    return 0;
}

StreamReader *stream_open(const char *path, Error *error) {
    StreamReader *reader = allocate(1, sizeof *reader);
    if (!(reader->input = input_open(path, error)) || read_header(reader, error) < 0) {
        stream_close(reader);
        return NULL;
    }
    return reader;
}

void stream_close(StreamReader *reader) {
    if (!reader)
        return;
    input_close(reader->input);
    stream_block_free(&reader->idf);
    free(reader);
}

const StreamHeader *stream_header(const StreamReader *reader) {
    return &reader->header;
}

const char *stream_name(const StreamReader *reader) {
    return input_name(reader->input);
}

/* Copies the next `size` bytes to `into`, unless that is NULL. Returns false if the block ends first. */
static bool take(const StreamBlock *block, size_t *offset, void *into, size_t size) {
    if (size > block->bytes.length - *offset)
        return false;
    if (into)
        memcpy(into, block->bytes.data + *offset, size);
    *offset += size;
    return true;
}

static bool index_fragment(StreamBlock *block, size_t *offset, size_t columns) {
    block->fragment_offsets =
        grow(block->fragment_offsets, &block->fragment_capacity, block->fragment_count + 1, sizeof(size_t));
    block->fragment_offsets[block->fragment_count++] = *offset;
    FragmentHead head;
    if (!take(block, offset, &head, sizeof head) || !take(block, offset, NULL, columns) ||
        head.kmers > MAX_FRAGMENT_BASES || !(head.norm >= 0))
        return false;
    for (LargeCount large; head.large_counts > 0; head.large_counts--)
        if (!take(block, offset, &large, sizeof large) || large.column >= columns)
            return false;
    return true;
}

static bool index_block(StreamBlock *block, const FeatureSpec *spec) {
    size_t offset = 0;
    for (size_t i = 0; i < block->record_count; i++) {
        RecordHead head;
        if (!take(block, &offset, &head, sizeof head) || !take(block, &offset, NULL, head.id_length) ||
            (head.fragments && head.fragments != fragment_count(spec, head.length)))
            return false;
        block->records = grow(block->records, &block->record_capacity, i + 1, sizeof *block->records);
        block->records[i] =
            (StreamRecord){offset - head.id_length, head.id_length, head.length, block->fragment_count, head.fragments};
        for (; head.fragments > 0; head.fragments--)
            if (!index_fragment(block, &offset, feature_columns(spec)))
                return false;
    }
    return offset == block->bytes.length;
}

static int check_end(StreamReader *reader, const StreamBlock *last, Error *error) {
    if (last->bytes.length != sizeof reader->records ||
        memcmp(last->bytes.data, &reader->records, sizeof reader->records) != 0)
        return stream_fault(reader, "damaged", error);
    char more = 0;
    ssize_t got = input_read(reader->input, &more, 1, error);
    return got > 0 ? stream_fault(reader, "followed by other data", error) : (int)got;
}

int stream_read(StreamReader *reader, StreamBlock *block, Error *error) {
    if (read_frame(reader, block, error) < 0)
        return -1;
    if (block->record_count == 0)
        return check_end(reader, block, error) < 0 ? -1 : PIPELINE_END;
    if (!index_block(block, &reader->header.spec))
        return stream_fault(reader, "damaged", error);
    reader->records += block->record_count;
    return block->bytes.length > LARGE_BATCH_BYTES ? PIPELINE_LARGE_BATCH : PIPELINE_BATCH;
}
