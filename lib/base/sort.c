#include "lib/base/sort.h"

#include <htslib/ksort.h>

enum { FEW_KEYS = 24 };

KSORT_INIT_STATIC(keys, uint64_t, ks_lt_generic) // NOLINT

void sort_keys(uint64_t *keys, size_t count) {
    if (count > FEW_KEYS) {
        ks_combsort(keys, count, keys);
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
