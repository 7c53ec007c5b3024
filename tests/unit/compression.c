/* Compressed bytes depend on the text alone. A compressor that lets an address into its hash table, as ISA-L's levels 1
 * and 2 do, changes about one of these texts in 800 when its stack moves. */
#include <string.h>

#include "lib/io/deflater.h"
#include "tests/unit/check.h"

enum { TEXTS = 12000, TEXT_BYTES = 2000, STACK_STEP = 1 << 16, DEPTHS = 32 };

/* Calls itself `depth` times first, to move the stack. Returns the compressed size. */
static size_t compress_at(int depth, const char *text, char **packed) {
    volatile char ballast[STACK_STEP];
    ballast[0] = 0;
    if (depth)
        return compress_at(depth - 1, text, packed) + (size_t)ballast[0];
    size_t size;
    FILE *file = open_memstream(packed, &size);
    Deflater *deflater = deflater_create(file);
    CHECK(deflater_write(deflater, text, TEXT_BYTES) && deflater_finish(deflater));
    deflater_free(deflater);
    CHECK(fclose(file) == 0);
    return size;
}

int main(void) {
    Random random = test_random();
    for (int i = 0; i < TEXTS; i++) {
        char text[TEXT_BYTES], *first, *second;
        random_letters(text, sizeof text, &random);
        const size_t size = compress_at(0, text, &first);
        CHECK(compress_at(1 + i % DEPTHS, text, &second) == size && memcmp(first, second, size) == 0);
        free(first);
        free(second);
    }
    return 0;
}
