/* The feature stream, through each tool that reads one. */
#include <isa-l/crc.h>

#include "lib/contigs/predict.h"
#include "lib/contigs/tfidf.h"
#include "tests/fuzz/fuzz.h"

enum { PREAMBLE_BYTES = 28, FRAME_BYTES = 16, CHECKSUM_AT = 12 }; /* see docs/formats.md */

static Error error;

/* Wrong checksums would stop nearly every input before its records. */
static void mend_checksums(uint8_t *stream, size_t size) {
    uint32_t checksum = crc32_gzip_refl(0, stream, min_size(size, PREAMBLE_BYTES));
    for (size_t at = PREAMBLE_BYTES; at + FRAME_BYTES <= size;) {
        uint64_t bytes = 0;
        memcpy(&bytes, stream + at, sizeof bytes);
        if (bytes > size - at - FRAME_BYTES)
            return;
        checksum =
            crc32_gzip_refl(crc32_gzip_refl(checksum, stream + at, CHECKSUM_AT), stream + at + FRAME_BYTES, bytes);
        memcpy(stream + at + CHECKSUM_AT, &checksum, sizeof checksum);
        at += FRAME_BYTES + bytes;
    }
}

static void fit_and_apply(const char *path) {
    StreamReader *reader = stream_open(path, &error);
    float *idf = reader ? tfidf_fit(reader, &error) : NULL;
    stream_close(reader);
    if (!idf)
        return;
    REQUIRE((reader = stream_open(path, &error)));
    StreamWriter writer = {0};
    REQUIRE(stream_begin(&writer, "/dev/null", &(StreamHeader){stream_header(reader)->spec, 0, idf}, &error) == 0);
    REQUIRE(tfidf_apply(reader, idf, &writer, &error) == 0);
    output_free(writer.output);
    stream_close(reader);
    free(idf);
}

/* runners has one for each stage. */
static void predict(const char *path, StageRunner *const *runners) {
    StreamReader *reader = stream_open(path, &error);
    const StageRunner *runner = runners[reader && stream_header(reader)->stage == 2];
    if (reader && check_stream_features(reader, runner->stage->file, &runner->stage->spec, &error) == 0) {
        Output *output = output_open("/dev/null", &error);
        REQUIRE(predict_stream(runner, reader, output, &error) == 0 || error.message[0]);
        output_free(output);
    }
    stream_close(reader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static MemoryFile file;
    static StageRunner *runners[2];
    for (int i = 0; i < 2 && !runners[i]; i++) {
        Stage *stage = stage_open("contigs", i + 1, 0, &error);
        REQUIRE(stage);
        runners[i] = stage_runner_create(stage, pool_create(1), false, 0.5);
    }
    uint8_t *stream = memcpy(allocate(size, 1), data, size);
    mend_checksums(stream, size);
    const char *path = memory_file(&file, stream, size);
    fit_and_apply(path);
    predict(path, runners);
    free(stream);
    return 0;
}
