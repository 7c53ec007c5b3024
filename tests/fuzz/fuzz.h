/* What the libFuzzer targets share. They run in the folder of valid files that seeds.sh writes. */
#ifndef DIADEM_FUZZ_H
#define DIADEM_FUZZ_H

#include <isa-l/crc.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/base/buffer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A broken promise is a finding, as a crash is. */
#define REQUIRE(condition) ((condition) ? (void)0 : (fputs("failed: " #condition "\n", stderr), abort()))

/* The linker puts this in the place of fatal(), so that an input which exhausts the memory is a finding too. */
_Noreturn void __wrap_fatal(const char *format, ...) { // NOLINT(*-reserved-identifier)
    fprintf(stderr, "fatal: %s\n", format);
    abort();
}

/* A file in memory. A zeroed one is made when it is first filled. */
typedef struct {
    int descriptor;
    char path[32];
} MemoryFile;

static inline const char *memory_file(MemoryFile *file, const void *bytes, size_t count) {
    if (!file->descriptor) {
        file->descriptor = memfd_create("fuzz", 0);
        snprintf(file->path, sizeof file->path, "/proc/self/fd/%d", file->descriptor);
    }
    REQUIRE(pwrite(file->descriptor, bytes, count, 0) == (ssize_t)count);
    REQUIRE(ftruncate(file->descriptor, (off_t)count) == 0);
    return file->path;
}

/* Wrong checksums would stop nearly every input before its records. */
static inline void mend_checksums(uint8_t *stream, size_t size, size_t preamble_bytes) {
    enum { FRAME_BYTES = 16, CHECKSUM_AT = 12 }; /* see docs/formats.md */
    uint32_t checksum = crc32_gzip_refl(0, stream, min_size(size, preamble_bytes));
    for (size_t at = preamble_bytes; at + FRAME_BYTES <= size;) {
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

#endif
