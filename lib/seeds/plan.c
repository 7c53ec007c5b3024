#include "lib/seeds/plan.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/buffer.h"
#include "lib/base/random.h"

enum {
    MIN_KEEP = SEED_KEEP_ALL / 16, /* below this a pair of 150 bp has too few seeds to be found */
    SAMPLE_WANTED = 1 << 16,       /* seeds from which the number of distinct ones is estimated */
    MEGABYTE = 1 << 20,
};

/* Entries in a line of ten. At the planned load 4% of them spill; at the limit for adding, half do. */
static const double PLANNED_LOAD = 7.5, MAX_LOAD = 20;
/* A line and its part of the spill, for each entry, when few seeds are shared. */
static const double BYTES_PER_ENTRY = 9.2;
/* A codon more makes chance matches 16 times rarer, and finds slightly fewer distant relatives. This is the reference
 * size at which a pair of reads meets about five chance matches with the shortest seeds. */
static const double BASES_FOR_SHORTEST_SEEDS = 5e8;

static uint64_t bases_from(const Genomes *genomes, size_t first) {
    return genomes->starts[genomes->count] - genomes->starts[first];
}

static unsigned codons_for(const Genomes *genomes) {
    double extra = ceil(log((double)bases_from(genomes, 0) / BASES_FOR_SHORTEST_SEEDS) / log(16));
    return (unsigned)fmin(SEED_MIN_CODONS + fmax(extra, 0), SEED_MAX_CODONS);
}

typedef struct {
    const Genomes *genomes;
    size_t first;
    SeedPattern pattern;
    uint64_t hash_limit;
    Buffer *samples; /* of 64-bit keys; one for each worker */
} Census;

static void sample_genome(void *context, size_t item, int worker) {
    const Census *census = context;
    const Genomes *genomes = census->genomes;
    size_t genome = census->first + item;
    for (size_t b = genomes->starts[genome] / BLOCK_BASES; b < genomes->starts[genome + 1] / BLOCK_BASES; b++)
        for (uint64_t starts = seed_starts(census->pattern, genomes->blocks + b); starts; starts &= starts - 1) {
            Seed seed = seed_at(census->pattern, genomes->blocks + b, (unsigned)__builtin_ctzll(starts));
            if (seed.hash <= census->hash_limit)
                buffer_append(&census->samples[worker], &(uint64_t){seed.hash ^ mix64(genomes->labels[genome])},
                              sizeof(uint64_t));
        }
}

/* Estimates the entries that the genomes from `first` on need before thinning. Strains of one label share most. */
static double count_entries(const Genomes *genomes, size_t first, unsigned codons, Pool *pool) {
    uint64_t one_in = bases_from(genomes, first) / SEED_SPACING / SAMPLE_WANTED + 1;
    Census census = {genomes, first, {codons, SEED_KEEP_ALL}, UINT64_MAX / one_in, NULL};
    census.samples = allocate((size_t)pool_size(pool), sizeof *census.samples);
    parallel_for(pool, genomes->count - first, sample_genome, &census);
    Buffer *all = census.samples;
    for (Buffer *part = all + 1; part < all + pool_size(pool); part++) {
        buffer_append(all, part->data, part->length);
        buffer_free(part);
    }
    uint64_t *keys = (uint64_t *)all->data;
    size_t count = all->length / sizeof *keys, distinct = 0;
    sort_keys(keys, count);
    for (size_t i = 0; i < count; i++)
        distinct += i == 0 || keys[i] != keys[i - 1];
    buffer_free(all);
    free(census.samples);
    return (double)distinct * (double)one_in;
}

/* Whether the old table takes the new genomes. Each rebuild follows more than a doubling, so over many additions the
 * time stays proportional to what was added. */
static bool can_extend(const SeedTable *old, const Genomes *genomes, size_t first_new, Pool *pool) {
    double added = count_entries(genomes, first_new, old->pattern.codons, pool) * old->pattern.keep / SEED_KEEP_ALL;
    return (double)old->entry_count + added <= MAX_LOAD * (double)old->line_count;
}

static bool fits(const SeedTable *table, double room) {
    return (double)seed_table_bytes(table) <= room && table->spill_count <= UINT32_MAX;
}

int seed_table_build(SeedTable *table, const Genomes *genomes, const SeedTable *old, size_t first_new,
                     MemoryLimit limit, Pool *pool, Error *error) {
    double other_bytes = (double)(genomes_block_count(genomes) * sizeof(BaseBlock) + limit.reserved);
    double room = limit.bytes ? (double)limit.bytes - other_bytes : INFINITY;
    *table = (SeedTable){0};
    if (old && can_extend(old, genomes, first_new, pool)) {
        *table = (SeedTable){.pattern = old->pattern, .line_count = old->line_count};
        seed_table_fill(table, genomes, old, first_new, pool);
        if (fits(table, room))
            return 0;
    }
    unsigned codons = codons_for(genomes);
    double entries = count_entries(genomes, 0, codons, pool) + 1;
    double share = fmin(1, room / (entries * BYTES_PER_ENTRY));
    /* Shared seeds spill more than was planned for, so a thinned table can need a second try. */
    while (share * SEED_KEEP_ALL >= MIN_KEEP) {
        seed_table_free(table);
        table->pattern = (SeedPattern){codons, (unsigned)(share * SEED_KEEP_ALL)};
        table->line_count = (size_t)(entries * share / PLANNED_LOAD) + 1;
        seed_table_fill(table, genomes, NULL, 0, pool);
        if (fits(table, room))
            return 0;
        share *= fmin(0.99 * room / (double)seed_table_bytes(table), 0.95);
    }
    double least = other_bytes + 2 * entries * BYTES_PER_ENTRY * MIN_KEEP / SEED_KEEP_ALL;
    return error_set(error,
                     "these genomes do not fit in --max-memory, however far their seeds are thinned; give it %.0fM",
                     ceil(least / MEGABYTE) + 1);
}
