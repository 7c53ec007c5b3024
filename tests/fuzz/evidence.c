/* The evidence stream: each input stands for one of a model's two parts, beside the other's sound stream. */
#include "lib/seeds/seeds.h"
#include "tests/fuzz/fuzz.h"

enum { PREAMBLE_BYTES = 24 }; /* see docs/formats.md */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static MemoryFile file;
    uint8_t *stream = memcpy(allocate(size, 1), data, size);
    mend_checksums(stream, size, PREAMBLE_BYTES);
    const ReadOptions options = {"parts.model", .threshold = DEFAULT_THRESHOLD,
                                 .run = {"/dev/null", .pool = pool_create(1)}};
    const char *paths[] = {"1.evidence", memory_file(&file, stream, size), "2.evidence"};
    for (size_t first = 0; first < 2; first++) {
        RankCounts counts;
        Error error;
        REQUIRE(seeds_call(&options, (TextList){paths + first, 2}, &counts, &error) < 0 || counts.total > 0);
    }
    pool_free(options.run.pool);
    free(stream);
    return 0;
}
