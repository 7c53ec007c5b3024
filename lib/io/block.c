/* Blocks are mapped, not taken from the heap, so that a chromosome's go back to the system as they are parsed. Some are
 * kept for use again, since fresh pages cost more than reading into them does. */
#include "lib/io/block.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { MOST_SPARE = 64 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static InputBlock *spares[MOST_SPARE];
static size_t spare_count;

InputBlock *block_create(void) {
    pthread_mutex_lock(&lock);
    InputBlock *block = spare_count ? spares[--spare_count] : NULL;
    pthread_mutex_unlock(&lock);
    if (!block) {
        block = allocate(1, sizeof *block);
        block->bytes = mmap(NULL, INPUT_BLOCK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (block->bytes == MAP_FAILED)
            fatal("out of memory");
    }
    block->length = block->marks.length = block->packed.length = 0;
    block->marked_kind = 0;
    atomic_store(&block->holders, 1);
    return block;
}

InputBlock *block_hold(InputBlock *block) {
    atomic_fetch_add(&block->holders, 1);
    return block;
}

void block_release(InputBlock *block) {
    if (!block || atomic_fetch_sub(&block->holders, 1) > 1)
        return;
    pthread_mutex_lock(&lock);
    const bool is_kept = spare_count < MOST_SPARE;
    if (is_kept)
        spares[spare_count++] = block;
    pthread_mutex_unlock(&lock);
    if (is_kept)
        return;
    munmap(block->bytes, INPUT_BLOCK_BYTES);
    buffer_free(&block->marks);
    buffer_free(&block->packed);
    free(block);
}
