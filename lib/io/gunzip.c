#include "lib/io/gunzip.h"

#include <errno.h>
#include <htslib/bgzf.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/memory.h"

enum {
    PACKED_BYTES = 256 << 10,
    HEADER_BYTES = 72 << 10, /* ISA-L 2.30 misreads a header that is split between calls; its extra field is < 64 KiB */
    EXTRA_FIELD_FLAG = 4,
    MAX_STEP_BYTES = 1 << 30 /* ISA-L counts in 32 bits */
};

struct Gunzip {
    hFILE *file;
    bool is_bgzf, file_ended, in_member, needs_end_block;
    bool has_unfilled_block; /* since the last end block */
    struct inflate_state state;
    uint8_t packed[PACKED_BYTES];
};

Gunzip *gunzip_create(hFILE *file, bool is_bgzf) {
    Gunzip *gunzip = allocate(1, sizeof *gunzip);
    gunzip->file = file;
    gunzip->is_bgzf = is_bgzf;
    isal_inflate_init(&gunzip->state);
    gunzip->state.next_in = gunzip->packed;
    return gunzip;
}

void gunzip_free(Gunzip *gunzip) {
    free(gunzip);
}

GunzipEnding gunzip_ending(const Gunzip *gunzip) {
    if (!gunzip->needs_end_block)
        return GUNZIP_WHOLE;
    return gunzip->has_unfilled_block ? GUNZIP_NO_END_BLOCK : GUNZIP_ABANDONED;
}

static int top_up(Gunzip *gunzip, size_t wanted, Error *error) {
    struct inflate_state *state = &gunzip->state;
    if (state->avail_in >= wanted || gunzip->file_ended)
        return 0;
    memmove(gunzip->packed, state->next_in, state->avail_in);
    state->next_in = gunzip->packed;
    size_t room = PACKED_BYTES - state->avail_in;
    ssize_t got = hread(gunzip->file, gunzip->packed + state->avail_in, room);
    if (got < 0)
        return error_set(error, "%s", strerror(errno));
    state->avail_in += (uint32_t)got;
    gunzip->file_ended = (size_t)got < room;
    return 0;
}

/* Returns 1 when a member begins, 0 at the end of the file, or -1. Zero padding is skipped, as gzip skips it. */
static int start_member(Gunzip *gunzip, Error *error) {
    struct inflate_state *state = &gunzip->state;
    for (;; state->next_in++, state->avail_in--) {
        if (top_up(gunzip, HEADER_BYTES, error) < 0)
            return -1;
        if (state->avail_in == 0)
            return 0;
        if (*state->next_in != 0)
            break;
    }
    gunzip->needs_end_block = gunzip->is_bgzf && state->avail_in > 3 && (state->next_in[3] & EXTRA_FIELD_FLAG);
    isal_inflate_reset(state);
    state->crc_flag = ISAL_GZIP;
    gunzip->in_member = true;
    return 1;
}

ssize_t gunzip_read(Gunzip *gunzip, void *bytes, size_t count, Error *error) {
    struct inflate_state *state = &gunzip->state;
    size_t done = 0;
    while (done < count) {
        int started = gunzip->in_member ? 1 : start_member(gunzip, error);
        if (started == 0)
            break;
        if (started < 0 || top_up(gunzip, 1, error) < 0)
            return -1;
        state->next_out = (uint8_t *)bytes + done;
        state->avail_out = (uint32_t)min_size(count - done, MAX_STEP_BYTES);
        if (isal_inflate(state) != ISAL_DECOMP_OK)
            return error_set(error, "the gzip data is damaged");
        done = (size_t)(state->next_out - (uint8_t *)bytes);
        if (state->block_state == ISAL_BLOCK_FINISH) {
            gunzip->in_member = false;
            gunzip->needs_end_block = gunzip->needs_end_block && state->total_out > 0;
            gunzip->has_unfilled_block =
                gunzip->needs_end_block && (gunzip->has_unfilled_block || state->total_out != BGZF_BLOCK_SIZE);
        } else if (state->avail_in == 0 && state->avail_out > 0 && gunzip->file_ended) {
            return error_set(error, "the gzip data is cut short");
        }
    }
    return (ssize_t)done;
}
