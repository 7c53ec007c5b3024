#include "lib/contigs/stream.h"

#include <stdlib.h>

#include "lib/base/threads.h"
#include "lib/contigs/batch.h"
#include "lib/math/cpu.h"

enum { CANONICAL = 1, FRAMES = 2, COVERS_ENDS = 4, WEIGHTED = 8, WORD_TABLE_SHIFT = 32 - WORD_TABLE_ID_BITS };

/* The structures of the format. None has padding. The first frame holds the idf, if any. */
typedef struct {
    StreamStart start;
    uint32_t stage, k, fragment, flags;
} Preamble;

static const StreamKind FEATURES = {{"\211DIADEM\n", 2}, "a feature stream from `diadem kmerize`", sizeof(Preamble)};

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

int stream_begin(FramedWriter *writer, const char *path, const StreamHeader *header, Error *error) {
    const FeatureSpec *spec = &header->spec;
    Preamble preamble = {.start = FEATURES.newest,
                         .stage = (uint32_t)header->stage,
                         .k = (uint32_t)spec->k,
                         .fragment = (uint32_t)spec->fragment,
                         .flags = (spec->canonical ? CANONICAL : 0) | (spec->frames ? FRAMES : 0) |
                                  (spec->covers_ends ? COVERS_ENDS : 0) | (header->idf ? WEIGHTED : 0) |
                                  spec->words.id << WORD_TABLE_SHIFT};
    if (!spec->words.id)
        preamble.start.version = 1;
    if (framed_begin(writer, path, &FEATURES, &preamble, error) < 0)
        return -1;
    return framed_write_header(writer, header->idf, header->idf ? feature_columns(spec) * sizeof(float) : 0, error);
}

int stream_write(FramedWriter *writer, const StreamBlock *block, Error *error) {
    return framed_write(writer, block->bytes.data, block->bytes.length, block->record_count, error);
}

struct StreamReader {
    FramedReader frames;
    StreamHeader header;
    Buffer idf;
};

static int read_header(StreamReader *reader, const char *path, Error *error) {
    Preamble preamble;
    if (framed_open(&reader->frames, path, &FEATURES, &preamble, error) < 0 ||
        framed_read(&reader->frames, &reader->idf, error) < 0)
        return -1;
    if (preamble.stage > 2 || preamble.k < 1 || preamble.k > MAX_K || preamble.fragment < MIN_FRAGMENT ||
        preamble.fragment > MAX_FRAGMENT)
        return framed_fault(&reader->frames, "damaged", error);
    FeatureSpec spec = {
        (int)preamble.k,         (int)preamble.fragment,       preamble.flags & CANONICAL,
        preamble.flags & FRAMES, preamble.flags & COVERS_ENDS, {.id = preamble.flags >> WORD_TABLE_SHIFT}};
    if (reader->idf.length != (preamble.flags & WEIGHTED ? feature_columns(&spec) * sizeof(float) : 0))
        return framed_fault(&reader->frames, "damaged", error);
    reader->header = (StreamHeader){spec, (int)preamble.stage, (const float *)reader->idf.data};
    return 0;
}

StreamReader *stream_open(const char *path, Error *error) {
    StreamReader *reader = allocate(1, sizeof *reader);
    if (read_header(reader, path, error) < 0) {
        stream_close(reader);
        return NULL;
    }
    return reader;
}

void stream_close(StreamReader *reader) {
    if (!reader)
        return;
    input_close(reader->frames.input);
    buffer_free(&reader->idf);
    free(reader);
}

const StreamHeader *stream_header(const StreamReader *reader) {
    return &reader->header;
}

const char *stream_name(const StreamReader *reader) {
    return input_name(reader->frames.input);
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

int stream_read(StreamReader *reader, StreamBlock *block, Error *error) {
    stream_block_clear(block);
    int64_t records = framed_read(&reader->frames, &block->bytes, error);
    if (records < 0)
        return -1;
    if (records == 0)
        return framed_check_end(&reader->frames, &block->bytes, error) < 0 ? -1 : 0;
    block->record_count = (size_t)records;
    if (!index_block(block, &reader->header.spec))
        return framed_fault(&reader->frames, "damaged", error);
    return 1;
}
