/* The feature stream, through each tool that reads one. */
#include "lib/contigs/predict.h"
#include "lib/contigs/tfidf.h"
#include "tests/fuzz/fuzz.h"

enum { PREAMBLE_BYTES = 28 }; /* see docs/formats.md */

static Error error;

static void fit_and_apply(const char *path) {
    StreamReader *reader = stream_open(path, &error);
    float *idf = reader ? tfidf_fit(reader, &error) : NULL;
    stream_close(reader);
    if (!idf)
        return;
    REQUIRE((reader = stream_open(path, &error)));
    REQUIRE(tfidf_apply(reader, 0, idf, "/dev/null", &error) == 0);
    stream_close(reader);
    free(idf);
}

/* predictors has one for each stage. */
static void predict(const char *path, StagePredictor *const *predictors) {
    StreamReader *reader = stream_open(path, &error);
    const StagePredictor *predictor = predictors[reader && stream_header(reader)->stage == 2];
    if (reader && check_stream_features(reader, predictor->stage->file, &predictor->stage->spec, &error) == 0) {
        Output *output = output_open("/dev/null", &error);
        REQUIRE(predict_stream(predictor, reader, output, &error) == 0 || error.message[0]);
        output_free(output);
    }
    stream_close(reader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static MemoryFile file;
    static StagePredictor *predictors[2];
    for (int i = 0; i < 2 && !predictors[i]; i++) {
        Stage *stage = stage_open("contigs", i + 1, 0, &error);
        REQUIRE(stage);
        predictors[i] = stage_predictor_create(stage, pool_create(1), false, 0.5);
    }
    uint8_t *stream = memcpy(allocate(size, 1), data, size);
    mend_checksums(stream, size, PREAMBLE_BYTES);
    const char *path = memory_file(&file, stream, size);
    fit_and_apply(path);
    predict(path, predictors);
    free(stream);
    return 0;
}
