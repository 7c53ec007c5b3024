/* By ISA-L, which is faster than htslib's own compression at its fastest level. At ISA-L's levels 1 and 2 the bytes
 * depend on the address of the stream, and so differ from run to run: hence level 3. */
#include "lib/io/deflater.h"

#include <htslib/bgzf.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>

#include "lib/base/buffer.h"
#include "lib/base/threads.h"

enum { JOB_BYTES = 4 * BGZF_BLOCK_SIZE, MOST_JOBS = 64, HEADER_BYTES = 18 };

/* gzip's header with BGZF's extra field, whose last two bytes take the block's size less one; then an empty block's
 * rest. */
static const uint8_t END_BLOCK[28] = {0x1f, 0x8b, 8, 4, 0, 0, 0, 0, 0, 0xff, 6, 0, 'B', 'C', 2, 0, 27, 0, 3};

typedef struct {
    Job job;
    Buffer plain, packed;
} Packing;

struct Deflater {
    FILE *file;
    Packing *packings;
    size_t count, started, written; /* the one after the last that was started is being filled */
};

static void pack(void *context, int worker) {
    (void)worker;
    Packing *packing = context;
    uint8_t level_room[ISAL_DEF_LVL3_DEFAULT];
    struct isal_zstream stream;
    packing->packed.length = 0;
    for (size_t done = 0; done < packing->plain.length; done += BGZF_BLOCK_SIZE) {
        uint8_t *block = memcpy(buffer_reserve(&packing->packed, BGZF_MAX_BLOCK_SIZE), END_BLOCK, HEADER_BYTES);
        isal_deflate_stateless_init(&stream);
        stream.level = 3;
        stream.level_buf = level_room;
        stream.level_buf_size = sizeof level_room;
        stream.gzip_flag = IGZIP_GZIP_NO_HDR;
        stream.end_of_stream = 1;
        stream.next_in = (uint8_t *)packing->plain.data + done;
        stream.avail_in = (uint32_t)min_size(packing->plain.length - done, BGZF_BLOCK_SIZE);
        stream.next_out = block + HEADER_BYTES;
        stream.avail_out = BGZF_MAX_BLOCK_SIZE - HEADER_BYTES;
        if (isal_deflate_stateless(&stream) != COMP_OK)
            fatal("ISA-L failed to compress");
        const uint16_t size_less_one = (uint16_t)(HEADER_BYTES + stream.total_out - 1);
        memcpy(block + HEADER_BYTES - sizeof size_less_one, &size_less_one, sizeof size_less_one);
        packing->packed.length += (size_t)size_less_one + 1;
    }
    packing->plain.length = 0;
}

Deflater *deflater_create(FILE *file) {
    Deflater *deflater = allocate(1, sizeof *deflater);
    const size_t count = min_size(2 * (size_t)pool_size(pool_shared()), MOST_JOBS);
    *deflater = (Deflater){file, allocate(count, sizeof(Packing)), .count = count};
    for (Packing *packing = deflater->packings; packing < deflater->packings + count; packing++)
        packing->job = (Job){.run = pack, .context = packing};
    return deflater;
}

static Packing *packing_at(const Deflater *deflater, size_t number) {
    return &deflater->packings[number % deflater->count];
}

/* Writes those that are done, and waits for others until at most `keep` are under way. Going back to the first spares
 * the memory of the rest. */
static bool write_packed(Deflater *deflater, size_t keep) {
    while (deflater->written < deflater->started) {
        Packing *oldest = packing_at(deflater, deflater->written);
        if (deflater->started - deflater->written > keep)
            job_wait(&oldest->job);
        else if (!job_try_wait(&oldest->job))
            return true;
        deflater->written++;
        if (fwrite(oldest->packed.data, 1, oldest->packed.length, deflater->file) != oldest->packed.length)
            return false;
    }
    deflater->started = deflater->written = 0;
    return true;
}

bool deflater_write(Deflater *deflater, const void *bytes, size_t count) {
    for (size_t done = 0; done < count;) {
        Packing *filling = packing_at(deflater, deflater->started);
        const size_t step = min_size(count - done, JOB_BYTES - filling->plain.length);
        buffer_append(&filling->plain, (const char *)bytes + done, step);
        done += step;
        if (filling->plain.length < JOB_BYTES)
            break;
        job_start(pool_shared(), &filling->job, JOB_URGENT);
        deflater->started++;
        if (!write_packed(deflater, deflater->count - 1))
            return false;
    }
    return true;
}

bool deflater_finish(Deflater *deflater) {
    Packing *filling = packing_at(deflater, deflater->started);
    if (filling->plain.length) {
        job_start(pool_shared(), &filling->job, JOB_URGENT);
        deflater->started++;
    }
    return write_packed(deflater, 0) && fwrite(END_BLOCK, 1, sizeof END_BLOCK, deflater->file) == sizeof END_BLOCK;
}

void deflater_free(Deflater *deflater) {
    if (!deflater)
        return;
    for (; deflater->written < deflater->started; deflater->written++)
        job_wait(&packing_at(deflater, deflater->written)->job);
    for (size_t i = 0; i < deflater->count; i++) {
        buffer_free(&deflater->packings[i].plain);
        buffer_free(&deflater->packings[i].packed);
    }
    free(deflater->packings);
    free(deflater);
}
