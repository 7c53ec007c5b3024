/* Finds the parts of a sequence that say nothing about its taxon. Each function clears their bits in `usable`, which
 * has a word for each block. Both arrays have one block more than the `length` bases need. */
#ifndef DIADEM_SEEDS_MASK_H
#define DIADEM_SEEDS_MASK_H

#include "lib/dna/bases.h"

/* Short tandem repeats, and long stretches made of only two bases. */
void mask_low_complexity(const BaseBlock *blocks, size_t length, uint64_t *usable);

/* The common sequencing adapters, which assemblies often retain. A read that outlasts its insert runs into one of the
 * first READ_THROUGH_ADAPTERS. */
extern const char *const ADAPTERS[];
enum { READ_THROUGH_ADAPTERS = 8 };

typedef struct AdapterSet AdapterSet;

/* Release with free(). */
AdapterSet *adapters_create(void);
void mask_adapters(const AdapterSet *adapters, const BaseBlock *blocks, size_t length, uint64_t *usable);

#endif
