/* The sequence reader. The first byte chooses how the rest is read; the result must not depend on the compression, the
 * batch size or the place of the input's blocks, and records must survive being written and read again. */
#include <htslib/bgzf.h>

#include "lib/io/mates.h"
#include "lib/io/pairs.h"
#include "tests/fuzz/fuzz.h"

enum { PLAIN, COMPRESSED, ACROSS_BLOCKS, ONE_FILE_OF_PAIRS, TWO_FILES_OF_PAIRS, WAYS };
enum { LARGE_BATCH = 1 << 20 };

static MemoryFile files[2];

/* Each appends what it read to text, and returns 0 or -1. */
static int read_records(const char *path, size_t batch_bytes, Buffer *text) {
    Error error;
    SequenceBatch batch = {0};
    SequenceReader *reader = sequences_open(path, &error);
    int got = -1;
    while (reader && (got = sequences_read(reader, &batch, batch_bytes, &error)) > 0)
        for (const Sequence *record = batch.records; record < batch.records + batch.count; record++) {
            REQUIRE(strlen(record->header) == record->header_length && strlen(record->bases) == record->length);
            REQUIRE(!memchr(record->header, '\n', record->header_length));
            sequence_format(record, text);
        }
    sequence_batch_free(&batch);
    sequences_close(reader);
    return got;
}

static int pairs_read(PairReader *reader, PairBatch *batch, size_t bytes, Error *error) {
    const int got = pairs_take(reader, batch, bytes, error);
    return got > 0 && pairs_parse(batch, error) < 0 ? -1 : got;
}

/* A pair of two files, once interleaved, is still a pair of that id. */
static void check_interleaved(const ReadPair *pair) {
    Buffer text = {0};
    mates_format_interleaved(pair->mates, pair->id_length, &text);
    static MemoryFile file;
    Error error;
    PairBatch batch = {0};
    PairReader *reader = pairs_open(memory_file(&file, text.data, text.length), NULL, &error);
    REQUIRE(reader && pairs_read(reader, &batch, text.length + LARGE_BATCH, &error) == 1);
    REQUIRE(batch.count == 1 && batch.pairs->id_length == pair->id_length);
    pair_batch_free(&batch);
    pairs_close(reader);
    buffer_free(&text);
}

static int read_pairs(const char *first, const char *second, size_t batch_bytes, Buffer *text) {
    Error error;
    PairBatch batch = {0};
    PairReader *reader = pairs_open(first, second, &error);
    int got = -1;
    while (reader && (got = pairs_read(reader, &batch, batch_bytes, &error)) > 0)
        for (const ReadPair *pair = batch.pairs; pair < batch.pairs + batch.count; pair++) {
            REQUIRE(pair->id_length <= pair->mates->name_length);
            if (second && pair->id_length)
                check_interleaved(pair);
            buffer_append(text, pair->mates->header, pair->id_length);
            for (size_t mate = 0; mate < pair->mate_count; mate++)
                sequence_format(&pair->mates[mate], text);
        }
    pair_batch_free(&batch);
    pairs_close(reader);
    return got;
}

/* With right checksums, so that the fuzzer reaches the records of BAM files. */
static const char *compressed_file(const uint8_t *data, size_t size) {
    Buffer packed = {0};
    for (size_t step = 1; step > 0; data += step, size -= step) {
        size_t room = BGZF_MAX_BLOCK_SIZE;
        step = min_size(size, BGZF_BLOCK_SIZE);
        REQUIRE(bgzf_compress(buffer_reserve(&packed, room), &room, data, step, 0) == 0);
        packed.length += room;
    }
    const char *path = memory_file(&files[1], packed.data, packed.length);
    buffer_free(&packed);
    return path;
}

/* Blank lines push the text to where the reader's first block ends `before` bytes into it. */
static const char *padded_file(const uint8_t *data, size_t size, size_t before) {
    Buffer padded = {0};
    size_t padding = INPUT_BLOCK_BYTES - before;
    memset(buffer_reserve(&padded, padding), ' ', padding);
    padded.length = padding;
    padded.data[padding - 1] = '\n';
    buffer_append(&padded, data, size);
    const char *path = memory_file(&files[1], padded.data, padded.length);
    buffer_free(&padded);
    return path;
}

static bool same_text(const Buffer *a, const Buffer *b) {
    return a->length == b->length && (a->length == 0 || memcmp(a->data, b->data, a->length) == 0);
}

static void check_records(int way, const uint8_t *data, size_t size, size_t choice) {
    Buffer text = {0}, again = {0};
    int status = read_records(memory_file(&files[0], data, size), LARGE_BATCH, &text);
    bool is_text = size > 0 && (data[0] == '>' || data[0] == '@');
    const char *other = way == COMPRESSED      ? compressed_file(data, size)
                        : way == ACROSS_BLOCKS ? padded_file(data, size, choice)
                                               : memory_file(&files[1], text.data, text.length);
    int other_status = read_records(other, 1, &again);
    if (status == 0 && (is_text || way == PLAIN))
        REQUIRE(other_status == 0 && same_text(&text, &again));
    else if (is_text && way != PLAIN)
        REQUIRE(other_status < 0);
    buffer_free(&text);
    buffer_free(&again);
}

/* A form feed parts the two files. */
static void check_pairs(int way, const uint8_t *data, size_t size) {
    const uint8_t *parting = way == TWO_FILES_OF_PAIRS ? memchr(data, '\f', size) : NULL;
    size_t first_size = parting ? (size_t)(parting - data) : size;
    const char *first = memory_file(&files[0], data, first_size);
    const char *second = parting ? memory_file(&files[1], parting + 1, size - first_size - 1) : NULL;
    Buffer text = {0}, again = {0};
    int status = read_pairs(first, second, LARGE_BATCH, &text);
    REQUIRE(read_pairs(first, second, 1, &again) == status && (status < 0 || same_text(&text, &again)));
    buffer_free(&text);
    buffer_free(&again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0)
        return 0;
    int way = data[0] % WAYS;
    if (way < ONE_FILE_OF_PAIRS)
        check_records(way, data + 1, size - 1, data[0] / WAYS);
    else
        check_pairs(way, data + 1, size - 1);
    return 0;
}
