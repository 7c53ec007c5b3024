/* The seed table of a model's part: for each seed, the block of 64 bases in which it starts, once for each label that
 * holds it. An entry is 32 bits: a tag, times the part's number of blocks, plus the block. So a small part has long
 * tags, and none is exact: a hit must be checked against the genomes. */
#ifndef DIADEM_SEEDS_TABLE_H
#define DIADEM_SEEDS_TABLE_H

#ifdef __SSE2__ /* part of every x86-64 CPU, so there is nothing to choose at run time */
#include <emmintrin.h>
#endif

#include "lib/base/threads.h"
#include "lib/dna/genomes.h"
#include "lib/seeds/pattern.h"

#define PART_MAX_BASES (UINT64_C(1) << 36)
#define NO_ENTRY UINT32_MAX

enum {
    LINE_ENTRIES = 15,
    ENTRIES_AT_ONCE = 16,
    SPILL_MARGIN =
        ENTRIES_AT_ONCE + 1, /* unused entries: one before the first line's spill, the rest after the last's */
    /* Of one species' strains that share a seed, only the first so many are entered. Every species is. */
    SEED_MAX_STRAINS = 32,
};

/* A cache line of entries in rising order. Those that do not fit go on at spill[more], for as long as they rise. */
typedef struct {
    uint32_t entries[LINE_ENTRIES];
    uint32_t more; /* 0 if all fit */
} SeedLine;

typedef struct {
    unsigned reach, keep;
    uint32_t block_count; /* of the genomes */
    const SeedLine *lines;
    const uint32_t *spill;
    size_t line_count, spill_count, entry_count;
} SeedTable;

/* Builds a table whose reach and keep are set, and thins it further if it would take more than about `room` bytes.
 * species[i] tells genome i's species from the others; the genomes of a label, and of a species, are neighbours.
 * The table is the same at any thread count. */
void seed_table_fill(SeedTable *table, const Genomes *genomes, const int *species, size_t room, Pool *pool);
void seed_table_free(SeedTable *table);

static inline size_t seed_table_bytes(const SeedTable *table) {
    return table->line_count * sizeof(SeedLine) + table->spill_count * sizeof *table->spill;
}

/* A seed's entries are those of its line from `base` to just under base + block_count. */
typedef struct {
    uint32_t line, base;
} SeedSlot;

static inline uint32_t seed_table_tags(const SeedTable *table) {
    return NO_ENTRY / table->block_count;
}

/* Slots rise with the hash. */
static inline SeedSlot seed_slot(const SeedTable *table, uint32_t tags, Seed seed) {
    __uint128_t place = (__uint128_t)(seed & ~low_bits(64 - SEED_HASH_BITS)) * table->line_count;
    return (SeedSlot){(uint32_t)(place >> 64), (uint32_t)(((uint64_t)place >> 32) * tags >> 32) * table->block_count};
}

/* A mask of those of ENTRIES_AT_ONCE entries that lie in [base, base + count). */
static inline unsigned entries_within_plain(const uint32_t *entries, uint32_t base, uint32_t count) {
    unsigned found = 0;
    for (unsigned i = 0; i < ENTRIES_AT_ONCE; i++)
        found |= (unsigned)(entries[i] - base < count) << i;
    return found;
}

/* A mask of those that are above the next. */
static inline unsigned entries_falling_plain(const uint32_t *entries) {
    unsigned found = 0;
    for (unsigned i = 0; i < ENTRIES_AT_ONCE; i++)
        found |= (unsigned)(entries[i] > entries[i + 1]) << i;
    return found;
}

#ifdef __SSE2__
/* Four entries less `base`, shifted so that signed comparisons order them. */
static inline __m128i entries_above(const void *entries, int quarter, uint32_t base) {
    return _mm_sub_epi32(_mm_loadu_si128((const __m128i *)entries + quarter), _mm_set1_epi32((int)(base ^ 1U << 31)));
}

static inline unsigned mask_of_quarters(const __m128i quarters[4]) {
    return (unsigned)_mm_movemask_epi8(
        _mm_packs_epi16(_mm_packs_epi32(quarters[0], quarters[1]), _mm_packs_epi32(quarters[2], quarters[3])));
}

static inline unsigned entries_within(const uint32_t *entries, uint32_t base, uint32_t count) {
    __m128i within[4];
    for (int i = 0; i < 4; i++)
        within[i] = _mm_cmpgt_epi32(_mm_set1_epi32((int)(count ^ 1U << 31)), entries_above(entries, i, base));
    return mask_of_quarters(within);
}

static inline unsigned entries_falling(const uint32_t *entries) {
    __m128i falling[4];
    for (int i = 0; i < 4; i++)
        falling[i] = _mm_cmpgt_epi32(entries_above(entries, i, 0), entries_above(entries + 1, i, 0));
    return mask_of_quarters(falling);
}
#else
#define entries_within entries_within_plain
#define entries_falling entries_falling_plain
#endif

#endif
