#include "lib/base/sort.h"

#include <stdlib.h>

enum { FEW_KEYS = 32 };

static int compare_keys(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

void sort_keys(uint64_t *keys, size_t count) {
    if (count > FEW_KEYS) {
        qsort(keys, count, sizeof *keys, compare_keys);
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
