#include "lib/io/page_cache.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "lib/base/memory.h"
#include "lib/base/threads.h"

enum { PIECE_BYTES = 4 << 20 };

typedef struct {
    int descriptor;
    size_t first_piece;
} GrowingFile;

static void fetch_piece(void *context, size_t piece, int worker) {
    (void)worker;
    const GrowingFile *file = context;
    char *pages = mmap(NULL, PIECE_BYTES, PROT_READ, MAP_SHARED, file->descriptor,
                       (off_t)((file->first_piece + piece) * PIECE_BYTES));
    if (pages == MAP_FAILED)
        return;
    prefer_huge_pages(pages, PIECE_BYTES);
    for (size_t at = 0; at < PIECE_BYTES; at += (size_t)getpagesize())
        (void)*(const volatile char *)(pages + at);
    munmap(pages, PIECE_BYTES);
}

/* A file system without a device of its own may be remote, and would send all those zeros. */
void prepare_to_write(int descriptor, size_t offset, size_t bytes) {
    const size_t first = pieces_of(offset, PIECE_BYTES), end = (offset + bytes) / PIECE_BYTES;
    struct stat status;
    if (end > first && pool_runs_apart(pool_shared()) && fstat(descriptor, &status) == 0 && major(status.st_dev) &&
        fallocate(descriptor, 0, (off_t)offset, (off_t)bytes) == 0)
        parallel_for(pool_shared(), end - first, fetch_piece, &(GrowingFile){descriptor, first});
}
