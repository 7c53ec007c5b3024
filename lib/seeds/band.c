#include "lib/seeds/band.h"

#include <stdlib.h>

#include "lib/math/cpu.h"

/* In every word here, bit d is diagonal d. */
typedef struct {
    uint64_t turns[WINDOW_BASES];      /* the best way to this base and diagonal ends in a gap */
    uint64_t insertions[WINDOW_BASES]; /* and that gap is an insertion */
    uint64_t rises, falls;             /* after the last base: the next diagonal has one edit more, or fewer */
} Band;

ALWAYS_INLINE void fill_band(const Window *window, const BaseBlock *facing, Band *band) {
    uint64_t rises = 0, falls = 0;
    for (size_t first = 0; first < window->length; first += BLOCK_BASES) {
        const BaseBlock read = window->blocks[first / BLOCK_BASES], *pair = facing + first / BLOCK_BASES;
        const unsigned count = (unsigned)min_size(window->length - first, BLOCK_BASES);
        uint64_t matches[BLOCK_BASES];
        for (uint64_t i = 0; i < BLOCK_BASES; i++) {
            uint64_t strong = pair[0].strong >> i | (pair[1].strong << 1) << (63 - i);
            uint64_t keto = pair[0].keto >> i | (pair[1].keto << 1) << (63 - i);
            matches[i] = ~((strong ^ -(read.strong >> i & 1)) | (keto ^ -(read.keto >> i & 1)));
        }
        for (unsigned i = 0; i < count; i++) {
            uint64_t free_step = (((matches[i] & rises) + rises) ^ rises) | matches[i] | falls;
            uint64_t dearer = falls | ~(free_step | rises), cheaper = rises & free_step;
            band->turns[first + i] = free_step & ~matches[i];
            band->insertions[first + i] = dearer;
            falls = free_step >> 1 & dearer;
            rises = cheaper | ~(free_step >> 1 | dearer);
        }
    }
    band->rises = rises;
    band->falls = falls;
}

/* Of equally good ones, the nearest to the middle. */
ALWAYS_INLINE unsigned best_last_diagonal(const Band *band) {
    int edits = 0, least = INT32_MAX;
    for (int d = 0; d < BLOCK_BASES; d++) {
        int key = (edits * BLOCK_BASES + abs(d - BAND_REACH)) * BLOCK_BASES + d;
        least = key < least ? key : least;
        edits += (int)(band->rises >> d & 1) - (int)(band->falls >> d & 1);
    }
    return (unsigned)least % BLOCK_BASES;
}

KERNEL(band_align, (const Window *window, const BaseBlock facing[FACING_BLOCKS], AlignmentPath *path),
       (window, facing, path)) {
    Band band;
    fill_band(window, facing, &band);
    path->count = 0;
    memset(path->gaps, 0, sizeof path->gaps);
    for (unsigned end = window->length, d = best_last_diagonal(&band); end > 0 && d < BLOCK_BASES;) {
        unsigned start = end;
        while (start > 0 && !(band.turns[start - 1] >> d & 1))
            start--;
        path->stretches[path->count] = (PathStretch){(uint16_t)start, (uint16_t)end, (int16_t)((int)d - BAND_REACH)};
        path->count += start < end;
        if (start == 0)
            break;
        const unsigned inserted = band.insertions[start - 1] >> d & 1;
        path->gaps[(start - 1) / BLOCK_BASES] |= UINT64_C(1) << (start - 1) % BLOCK_BASES;
        end = start - inserted;
        d += 2 * inserted - 1;
    }
}
