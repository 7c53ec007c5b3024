/* The seed table: for each seed, where it occurs in the packed genomes, once for each label that holds it.
 * A look-up costs one cache miss, which is most of what classifying a read costs. */
#ifndef DIADEM_SEEDS_TABLE_H
#define DIADEM_SEEDS_TABLE_H

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "lib/base/threads.h"
#include "lib/dna/genomes.h"
#include "lib/seeds/pattern.h"

#define GENOMES_MAX_BASES (UINT64_C(1) << 36) /* the positions that an entry can hold */

enum {
    LINE_ENTRIES = 10,
    TAG_BITS = 11,
    TAG_SHIFT = 5,
    REVERSED_BIT = 1 << 4,
    /* A seed that more labels share keeps a fixed sample of this many. Such seeds alone can only make ties. */
    SEED_MAX_LABELS = 32,
};

/* 48 bits. `head` is the tag, then the strand, then the top 4 bits of the position. A tag of 0 is an empty entry. */
typedef struct {
    uint16_t head, middle, low;
} SeedEntry;

/* A cache line of entries, sorted by tag. Those that do not fit go on at spill[more], up to an empty entry. */
typedef struct {
    uint16_t heads[LINE_ENTRIES];
    uint32_t more; /* 0 if all fit */
    uint32_t positions[LINE_ENTRIES];
} SeedLine;

typedef struct {
    SeedPattern pattern;
    const SeedLine *lines;
    const SeedEntry *spill;
    size_t line_count, spill_count; /* each below 2^32 */
    size_t entry_count;
} SeedTable;

/* Fills a table whose pattern and line count are set with the seeds of the genomes from `first_new` on, and with the
 * entries of `old`, which has the same pattern and line count, or is NULL. */
void seed_table_fill(SeedTable *table, const Genomes *genomes, const SeedTable *old, size_t first_new, Pool *pool);
void seed_table_free(SeedTable *table);

void sort_keys(uint64_t *keys, size_t count);

static inline size_t seed_table_bytes(const SeedTable *table) {
    return table->line_count * sizeof(SeedLine) + table->spill_count * sizeof(SeedEntry);
}

static inline size_t seed_line(Seed seed, size_t line_count) {
    return (seed.hash >> 32) * line_count >> 32;
}

/* The tag tells a line's seeds apart. The rare false match costs one failed alignment. */
static inline unsigned seed_tag(Seed seed) {
    unsigned tag = (uint32_t)seed.hash >> (32 - TAG_BITS);
    return tag ? tag : 1;
}

static inline SeedEntry entry_of(unsigned tag, bool reversed, uint64_t position) {
    uint64_t head = tag << TAG_SHIFT | (reversed ? REVERSED_BIT : 0) | position >> 32;
    return (SeedEntry){(uint16_t)head, (uint16_t)(position >> 16), (uint16_t)position};
}

static inline SeedEntry line_entry(const SeedLine *line, size_t slot) {
    return (SeedEntry){line->heads[slot], (uint16_t)(line->positions[slot] >> 16), (uint16_t)line->positions[slot]};
}

static inline unsigned entry_tag(SeedEntry entry) {
    return entry.head >> TAG_SHIFT;
}

static inline bool entry_reversed(SeedEntry entry) {
    return entry.head & REVERSED_BIT;
}

static inline uint64_t entry_position(SeedEntry entry) {
    return (uint64_t)(entry.head & (REVERSED_BIT - 1)) << 32 | (uint64_t)entry.middle << 16 | entry.low;
}

/* A mask of the line's slots that have the tag. */
static inline unsigned line_slots_plain(const SeedLine *line, unsigned tag) {
    unsigned slots = 0;
    for (unsigned slot = 0; slot < LINE_ENTRIES; slot++)
        slots |= (unsigned)(line->heads[slot] >> TAG_SHIFT == tag) << slot;
    return slots;
}

static inline unsigned line_slots_with(const SeedLine *line, unsigned tag) {
#ifdef __SSE2__
    __m128i wanted = _mm_set1_epi16((short)tag);
    __m128i first = _mm_srli_epi16(_mm_loadu_si128((const __m128i *)line), TAG_SHIFT);
    __m128i rest = _mm_srli_epi16(_mm_loadu_si128((const __m128i *)line + 1), TAG_SHIFT);
    __m128i equal = _mm_packs_epi16(_mm_cmpeq_epi16(first, wanted), _mm_cmpeq_epi16(rest, wanted));
    return (unsigned)_mm_movemask_epi8(equal) & ((1U << LINE_ENTRIES) - 1);
#else
    return line_slots_plain(line, tag);
#endif
}

static inline size_t first_slot(unsigned slots) {
    return (size_t)__builtin_ctz(slots);
}

#endif
