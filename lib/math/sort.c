#include "lib/math/sort.h"

#include <htslib/ksort.h>
#include <string.h>

#include "lib/math/cpu.h"

enum { FEW_KEYS = 12, RANKED_KEYS = 192, LANES = 16 };

KSORT_INIT_STATIC(keys, uint64_t, ks_lt_generic) // NOLINT

/* A key's place is the number of smaller ones: many comparisons, but in vectors and without a branch. They are signed,
 * since AVX2 has no others. */
VECTORISED(rank_keys, (uint64_t * keys, size_t count), (keys, count)) {
    int64_t own[RANKED_KEYS + LANES];
    uint8_t equals[RANKED_KEYS] = {0};
    for (size_t i = 0; i < count; i++)
        own[i] = (int64_t)(keys[i] ^ UINT64_C(1) << 63);
    memset(own + count, 0, LANES * sizeof *own);
    for (size_t first = 0; first < count; first += LANES) {
        int64_t smaller[LANES] = {0};
        for (size_t other = 0; other < count; other++)
#pragma GCC unroll 1
            for (size_t lane = 0; lane < LANES; lane++)
                smaller[lane] += own[other] < own[first + lane];
        for (size_t lane = 0; lane < LANES && first + lane < count; lane++)
            keys[smaller[lane] + equals[smaller[lane]]++] = (uint64_t)own[first + lane] ^ UINT64_C(1) << 63;
    }
}

void sort_keys(uint64_t *keys, size_t count) {
    if (count > RANKED_KEYS) {
        ks_introsort(keys, count, keys);
        return;
    }
    if (count > FEW_KEYS) {
        rank_keys(keys, count);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        uint64_t carried = keys[i];
        for (size_t j = i; j > 0; j--) {
            uint64_t before = keys[j - 1];
            keys[j] = before > carried ? before : carried;
            carried = before > carried ? carried : before;
        }
        keys[0] = carried;
    }
}
