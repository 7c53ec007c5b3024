#include "lib/io/gunzip.h"

#define HTS_ALLOW_UNALIGNED 0 /* or hts_endian.h casts pointers, which C leaves undefined */

#include <errno.h>
#include <htslib/bgzf.h>
#include <htslib/hts_endian.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/memory.h"

enum {
    PACKED_BYTES = 256 << 10,
    HEADER_BYTES = 72 << 10, /* ISA-L 2.30 misreads a header that is split between calls; its extra field is < 64 KiB */
    EXTRA_FIELD_FLAG = 4,
    BGZF_FIELD_AT = 10,
    BGZF_SIZE_AT = 16,
    SMALLEST_BGZF = 28,
};

#define DAMAGED "the gzip data is damaged"

struct Gunzip {
    hFILE *file;
    bool is_bgzf, file_ended, in_member, has_ended, needs_end_block;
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

/* Returns 1 if a member follows, 0 at the end of the file, or -1. Zero padding is skipped, as gzip skips it. */
static int find_member(Gunzip *gunzip, Error *error) {
    struct inflate_state *state = &gunzip->state;
    for (;; state->next_in++, state->avail_in--) {
        if (top_up(gunzip, HEADER_BYTES, error) < 0)
            return -1;
        if ((gunzip->has_ended = state->avail_in == 0))
            return 0;
        if (*state->next_in != 0)
            break;
    }
    gunzip->needs_end_block = gunzip->is_bgzf && state->avail_in > 3 && (state->next_in[3] & EXTRA_FIELD_FLAG);
    return 1;
}

static void end_member(Gunzip *gunzip, size_t unpacked) {
    gunzip->in_member = false;
    gunzip->needs_end_block = gunzip->needs_end_block && unpacked > 0;
    gunzip->has_unfilled_block = gunzip->needs_end_block && (gunzip->has_unfilled_block || unpacked != BGZF_BLOCK_SIZE);
}

static void start_member(struct inflate_state *state) {
    isal_inflate_reset(state);
    state->crc_flag = ISAL_GZIP;
}

int gunzip_read(Gunzip *gunzip, void *bytes, size_t room, size_t *count, Error *error) {
    struct inflate_state *state = &gunzip->state;
    for (*count = 0; *count < room;) {
        if (!gunzip->in_member) {
            const int found = find_member(gunzip, error);
            if (found <= 0)
                return found;
            start_member(state);
            gunzip->in_member = true;
        }
        if (top_up(gunzip, 1, error) < 0)
            return -1;
        state->next_out = (uint8_t *)bytes + *count;
        state->avail_out = (uint32_t)(room - *count);
        if (isal_inflate(state) != ISAL_DECOMP_OK)
            return error_set(error, DAMAGED);
        *count = (size_t)(state->next_out - (uint8_t *)bytes);
        if (state->block_state == ISAL_BLOCK_FINISH)
            end_member(gunzip, state->total_out);
        else if (state->avail_in == 0 && state->avail_out > 0 && gunzip->file_ended)
            return error_set(error, "the gzip data is cut short");
    }
    return 0;
}

/* Of a whole BGZF member at the start of these bytes; 0 if there is none. */
static size_t member_bytes(const uint8_t *bytes, size_t count) {
    static const uint8_t field[] = {6, 0, 'B', 'C', 2, 0};
    if (count < SMALLEST_BGZF || bytes[3] != EXTRA_FIELD_FLAG ||
        memcmp(bytes + BGZF_FIELD_AT, field, sizeof field) != 0)
        return 0;
    const size_t size = (size_t)le_to_u16(bytes + BGZF_SIZE_AT) + 1;
    return size >= SMALLEST_BGZF && size <= count ? size : 0;
}

int gunzip_take_members(Gunzip *gunzip, Buffer *members, size_t room, size_t *count, Error *error) {
    struct inflate_state *state = &gunzip->state;
    int found = 0;
    for (*count = 0; !gunzip->in_member && members->length < room && (found = find_member(gunzip, error)) > 0;) {
        const size_t size = member_bytes(state->next_in, state->avail_in);
        const size_t unpacked = size ? le_to_u32(state->next_in + size - sizeof(uint32_t)) : 0;
        if (!size || unpacked > room - *count)
            break;
        buffer_append(members, state->next_in, size);
        state->next_in += size;
        state->avail_in -= (uint32_t)size;
        *count += unpacked;
        end_member(gunzip, unpacked);
    }
    return found < 0 ? -1 : 0;
}

int gunzip_members(const Buffer *members, void *bytes, size_t *count, Error *error) {
    const size_t room = *count;
    struct inflate_state state;
    isal_inflate_init(&state);
    *count = 0;
    for (size_t at = 0, size = 0; at < members->length; at += size, *count += state.total_out) {
        start_member(&state);
        state.next_in = (uint8_t *)members->data + at;
        state.avail_in = (uint32_t)(size = member_bytes(state.next_in, members->length - at));
        state.next_out = (uint8_t *)bytes + *count;
        state.avail_out = (uint32_t)(room - *count);
        if (isal_inflate(&state) != ISAL_DECOMP_OK || state.block_state != ISAL_BLOCK_FINISH || state.avail_in > 0)
            return error_set(error, DAMAGED);
    }
    return 0;
}

bool gunzip_has_ended(const Gunzip *gunzip) {
    return gunzip->has_ended;
}
