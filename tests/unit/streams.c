/* Seeded properties of feature streams: what is written is read back, in any blocks, and no cut or flipped bit passes.
 */
#include <unistd.h>

#include "lib/contigs/stream.h"
#include "lib/io/guard.h"
#include "tests/unit/check.h"

enum { ROUNDS = 30, MOST_RECORDS = 12, DAMAGES = 20, LONGEST_ID = 40 };

static Error error;

/* Record `number` of a stream depends on the seed alone, so that the reader can make it again. */
typedef struct {
    Random random;
    char id[LONGEST_ID];
    size_t id_length, length, fragments;
} Record;

static Record make_record(const FeatureSpec *spec, uint64_t seed, size_t number) {
    Record record = {.random = random_stream(seed, number)};
    record.id_length = random_below(&record.random, LONGEST_ID);
    for (size_t i = 0; i < record.id_length; i++)
        record.id[i] = (char)('!' + random_below(&record.random, 200));
    record.length = random_below(&record.random, 4 * (size_t)spec->fragment);
    record.fragments = random_below(&record.random, 4) ? fragment_count(spec, record.length) : 0;
    return record;
}

/* Counts lie on both sides of the 255 that a byte holds. */
static void make_fragment(Record *record, size_t columns, Fragment *fragment) {
    static const uint16_t counts[] = {0, 0, 0, 1, 2, 127, 128, 254, 255, 256, 257, MAX_FRAGMENT_BASES};
    for (size_t i = 0; i < columns; i++)
        fragment->counts[i] = counts[random_below(&record->random, COUNT_OF(counts))];
    fragment->kmers = (uint32_t)random_below(&record->random, MAX_FRAGMENT_BASES + 1);
    fragment->norm = random_unit(&record->random);
}

static void write_stream(const char *path, const StreamHeader *header, uint64_t seed, size_t count, Random *random) {
    size_t columns = feature_columns(&header->spec);
    Fragment fragment = {.counts = allocate(columns, sizeof(uint16_t))};
    FramedWriter writer;
    StreamBlock block = {0};
    guard_release(path);
    CHECK(stream_begin(&writer, path, header, &error) == 0);
    for (size_t number = 0; number < count; number++) {
        Record record = make_record(&header->spec, seed, number);
        stream_block_add_record(&block, record.id, record.id_length, record.length, record.fragments);
        for (size_t i = 0; i < record.fragments; i++) {
            make_fragment(&record, columns, &fragment);
            stream_block_add_fragment(&block, &fragment, columns);
        }
        if (number + 1 == count || random_below(random, 3) == 0) {
            CHECK(stream_write(&writer, &block, &error) == 0);
            stream_block_clear(&block);
        }
    }
    CHECK(framed_end(&writer, 0, &error) == 0);
    stream_block_free(&block);
    free(fragment.counts);
}

static void check_record(const StreamBlock *block, const StreamRecord *found, Record record, size_t columns) {
    CHECK(found->id_length == record.id_length && found->length == record.length);
    CHECK(memcmp(block->bytes.data + found->id_offset, record.id, record.id_length) == 0);
    CHECK(found->fragment_count == record.fragments);
    Fragment made = {.counts = allocate(columns, sizeof(uint16_t))};
    Fragment read = {.counts = allocate(columns, sizeof(uint16_t))};
    for (size_t i = 0; i < record.fragments; i++) {
        make_fragment(&record, columns, &made);
        stream_block_fragment(block, found->first_fragment + i, columns, &read);
        CHECK(read.kmers == made.kmers && read.norm == made.norm);
        CHECK(memcmp(read.counts, made.counts, columns * sizeof(uint16_t)) == 0);
    }
    free(made.counts);
    free(read.counts);
}

/* Every record that the reader gives must be right, even in a damaged stream. Returns their number, or -1. */
static long read_stream(const char *path, const StreamHeader *header, uint64_t seed) {
    StreamReader *reader = stream_open(path, &error);
    if (!reader)
        return -1;
    const StreamHeader *found = stream_header(reader);
    size_t columns = feature_columns(&header->spec);
    CHECK(feature_specs_equal(&found->spec, &header->spec) && found->stage == header->stage);
    CHECK(!found->idf == !header->idf);
    for (size_t i = 0; header->idf && i < columns; i++)
        CHECK(found->idf[i] == header->idf[i]);
    StreamBlock block = {0};
    long count = 0;
    int got = 0;
    while ((got = stream_read(reader, &block, &error)) > 0)
        for (size_t i = 0; i < block.record_count; i++)
            check_record(&block, &block.records[i], make_record(&header->spec, seed, (size_t)count++), columns);
    stream_block_free(&block);
    stream_close(reader);
    return got < 0 ? -1 : count;
}

static void flip(FILE *file, long place, int bit) {
    CHECK(fseek(file, place, SEEK_SET) == 0);
    int byte = fgetc(file);
    CHECK(fseek(file, place, SEEK_SET) == 0 && fputc(byte ^ 1 << bit, file) != EOF && fflush(file) == 0);
}

static void check_damage(const char *path, const StreamHeader *header, uint64_t seed, Random *random) {
    FILE *file = fopen(path, "r+e");
    CHECK(file && fseek(file, 0, SEEK_END) == 0);
    uint64_t size = (uint64_t)ftell(file);
    for (int i = 0; i < DAMAGES; i++) {
        long place = (long)random_below(random, size);
        int bit = (int)random_below(random, 8);
        flip(file, place, bit);
        CHECK(read_stream(path, header, seed) < 0);
        flip(file, place, bit);
    }
    fclose(file);
    for (uint64_t cut = 1; cut <= size; size -= cut, cut = 1 + random_below(random, 2 * cut + 8))
        CHECK(truncate(path, (off_t)(size - cut)) == 0 && read_stream(path, header, seed) < 0);
}

int main(void) {
    Random random = test_random();
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t flags = random_next(&random), seed = random_next(&random);
        FeatureSpec spec = {1 + (int)random_below(&random, 5),
                            MIN_FRAGMENT + (int)random_below(&random, MAX_FRAGMENT - MIN_FRAGMENT + 1),
                            flags & 1,
                            flags & 2,
                            flags & 4,
                            {.id = flags & 2 ? (uint32_t)random_below(&random, 3) * 0x7fffff : 0}};
        float *idf = allocate(feature_columns(&spec), sizeof *idf);
        for (size_t i = 0; i < feature_columns(&spec); i++)
            idf[i] = 1 + random_unit(&random);
        StreamHeader header = {spec, (int)random_below(&random, 3), flags & 8 ? idf : NULL};
        size_t count = random_below(&random, MOST_RECORDS);
        bool compressed = round % 5 == 0;
        const char *path = compressed ? "stream.gz" : "stream";
        write_stream(path, &header, seed, count, &random);
        CHECK(read_stream(path, &header, seed) == (long)count);
        if (!compressed) /* gzip has bytes that do not matter */
            check_damage(path, &header, seed, &random);
        CHECK(remove(path) == 0);
        free(idf);
    }
    return 0;
}
