#ifndef DIADEM_MATH_SORT_H
#define DIADEM_MATH_SORT_H

#include <stddef.h>
#include <stdint.h>

/* Into rising order. For a few keys, it is several times faster than qsort. */
void sort_keys(uint64_t *keys, size_t count);

#endif
