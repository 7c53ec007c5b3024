/* Bases as two-bit codes: A, C, G and T (or U) are 0 to 3, in either case. */
#ifndef DIADEM_BASE_CODES_H
#define DIADEM_BASE_CODES_H

#include <stdint.h>

/* The letter's code, or -1 for any other letter. */
static inline int base_code(char letter) {
    static const uint8_t code_plus_one[256] = {
        ['A'] = 1, ['C'] = 2, ['G'] = 3, ['T'] = 4, ['U'] = 4, ['a'] = 1, ['c'] = 2, ['g'] = 3, ['t'] = 4, ['u'] = 4};
    return code_plus_one[(uint8_t)letter] - 1;
}

#endif
