/* Builds the seed table. The genomes' seeds are dealt into buckets by their hash, and each bucket is sorted and fills
 * its own lines. A large part is done in several passes, each for a share of the buckets, to spare memory. */
#include "lib/seeds/table.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/memory.h"

enum {
    CHUNK_BASES = 1 << 20,
    MIN_BUCKET_BITS = SEED_HASH_BITS - 32, /* a key has no room for these bits of the hash */
    MAX_BUCKET_BITS = 12,
    BUCKET_BASES = 1 << 18, /* whose seeds are sorted within a core's cache */
    MAX_PASSES = 4,
    SMALL_PASS_BYTES = 1 << 28,
    RADIX_BITS = 11,
    RADIX_ROUNDS = 3,
    FEW_ENTRIES = 128,
};

/* Entries for each line. Lines are overfilled so that few places stay empty, and the more so if entries come in the
 * clumps of seeds that labels share. This keeps an entry's cost just under BYTES_PER_ENTRY. */
static const double LOAD = 16.5, LOAD_PER_HOLDER = 2.5, BYTES_PER_ENTRY = 4.35;

/* The low half of a seed's hash, above its block. */
typedef uint64_t Key;

typedef struct {
    size_t first_key, key_count;
    size_t holders; /* summed over its entries: how many share the entry's seed */
    uint32_t *spill;
    size_t spill_count, first_spill, entry_count;
} Bucket;

typedef struct {
    _Alignas(CACHE_LINE_BYTES) Key *keys;
    size_t capacity;
} SortScratch;

typedef struct {
    SeedTable *table;
    const Genomes *genomes;
    const int *species;
    unsigned bucket_bits;
    Bucket *buckets;
    size_t *next_key; /* by chunk and bucket: first a count, then where the next key goes */
    size_t first_bucket, pass_buckets;
    Key *keys;
    SortScratch *scratch;
    SeedLine *lines;
    uint32_t *spill;
} TableBuild;

/* Counts the chunk's seeds by bucket or, once there is room for keys, deals those of this pass. */
static void scan_chunk(void *context, size_t chunk, int worker) {
    (void)worker;
    const TableBuild build = *(const TableBuild *)context;
    const Genomes *genomes = build.genomes;
    size_t *next_key = build.next_key + (chunk << build.bucket_bits);
    uint64_t at = genomes->starts[0] + chunk * CHUNK_BASES;
    const uint64_t end = min_size(at + CHUNK_BASES, genomes->starts[genomes->count]);
    for (size_t genome = genomes_index_at(genomes, at); at < end; genome += at == genomes->starts[genome + 1]) {
        Seed seeds[SEED_SCAN_BASES];
        uint64_t stop = min_size(min_size(at + SEED_SCAN_BASES, end), genomes->starts[genome + 1]);
        size_t starts = min_size(stop, genomes->starts[genome + 1] - (SEED_SPAN - 1)) - at, wanted = 0;
        size_t count = seeds_list(build.table->reach, genomes->blocks + at / BLOCK_BASES, starts, seeds);
        for (size_t i = 0; i < count && !build.keys; i++)
            next_key[seeds[i] >> (64 - build.bucket_bits)]++;
        for (size_t i = 0; i < count && build.keys; i++) {
            seeds[wanted] = seeds[i];
            wanted += (seeds[i] >> (64 - build.bucket_bits)) - build.first_bucket < build.pass_buckets;
        }
        for (size_t i = 0; i < wanted; i++)
            build.keys[next_key[seeds[i] >> (64 - build.bucket_bits)]++] =
                seed_hash(seeds[i]) << 32 | (at + seed_start(seeds[i])) / BLOCK_BASES;
        at = stop;
    }
}

/* Turns counts into places. Returns the keys of the largest pass. */
static size_t place_keys(TableBuild *build, size_t chunks) {
    const size_t buckets = (size_t)1 << build->bucket_bits;
    size_t *places = allocate(buckets, sizeof *places), most = 0;
    for (size_t chunk = 0; chunk < chunks; chunk++)
        for (size_t b = 0; b < buckets; b++)
            places[b] += build->next_key[chunk * buckets + b];
    for (size_t b = 0, place = 0; b < buckets; b++) {
        build->buckets[b].key_count = places[b];
        places[b] = build->buckets[b].first_key = place = b % build->pass_buckets ? place : 0;
        most = max_size(most, place += build->buckets[b].key_count);
    }
    for (size_t *next_key = build->next_key; next_key < build->next_key + chunks * buckets; next_key += buckets)
        for (size_t b = 0; b < buckets; b++) {
            const size_t count = next_key[b];
            next_key[b] = places[b];
            places[b] += count;
        }
    free(places);
    return most;
}

/* By hash, leaving equal ones in their order. The result is in `other`. */
static void radix_sort(Key *keys, Key *other, size_t count, unsigned bits) {
    const unsigned width = (unsigned)pieces_of(bits, RADIX_ROUNDS);
    const uint64_t mask = low_bits(width);
    size_t places[RADIX_ROUNDS][1 << RADIX_BITS] = {0};
    for (size_t i = 0; i < count; i++)
        for (unsigned round = 0; round < RADIX_ROUNDS; round++)
            places[round][keys[i] >> (32 + round * width) & mask]++;
    for (unsigned round = 0; round < RADIX_ROUNDS; round++) {
        for (size_t digit = 0, sum = 0; digit <= mask; digit++) {
            sum += places[round][digit];
            places[round][digit] = sum - places[round][digit];
        }
        const Key *from = round % 2 ? other : keys;
        Key *to = round % 2 ? keys : other;
        for (size_t i = 0; i < count; i++)
            to[places[round][from[i] >> (32 + round * width) & mask]++] = from[i];
    }
}

/* Of one seed's keys, copies the first of each label, for as many strains as a species may have. Returns how many. */
static size_t keep_holders(const TableBuild *build, const Key *keys, size_t count, Key *kept) {
    size_t kept_count = 0;
    for (size_t i = 0, last = 0, strains = 0; i < count; i++) {
        size_t genome = genomes_index_at(build->genomes, (uint64_t)(uint32_t)keys[i] * BLOCK_BASES);
        if (i && build->genomes->labels[genome] == build->genomes->labels[last])
            continue;
        strains = i && build->species[genome] == build->species[last] ? strains + 1 : 1;
        last = genome;
        if (strains <= SEED_MAX_STRAINS)
            kept[kept_count++] = keys[i];
    }
    return kept_count;
}

static void sort_bucket(void *context, size_t item, int worker) {
    const TableBuild *build = context;
    Bucket *bucket = &build->buckets[build->first_bucket + item];
    SortScratch *scratch = &build->scratch[worker];
    const size_t count = bucket->key_count;
    Key *keys = build->keys + bucket->first_key;
    const Key *sorted = scratch->keys = grow(scratch->keys, &scratch->capacity, count, sizeof(Key));
    radix_sort(keys, scratch->keys, count, SEED_HASH_BITS - build->bucket_bits);
    size_t kept = 0, holders = 0;
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && sorted[end] >> 32 == sorted[first] >> 32)
            end++;
        keys[kept] = sorted[first];
        size_t labels = end - first == 1 ? 1 : keep_holders(build, sorted + first, end - first, keys + kept);
        kept += labels;
        holders += labels * min_size(labels, SEED_MAX_STRAINS);
    }
    bucket->key_count = kept;
    bucket->holders = holders;
}

/* The first pass is a fair sample of all. */
static void size_table(TableBuild *build, size_t room) {
    SeedTable *table = build->table;
    double entries = 1, holders = 1;
    for (const Bucket *bucket = build->buckets; bucket < build->buckets + build->pass_buckets; bucket++) {
        entries += (double)bucket->key_count;
        holders += (double)bucket->holders;
    }
    double in_bucket = entries / (double)build->pass_buckets, buckets = ldexp(1, (int)build->bucket_bits);
    table->keep = (unsigned)fmin(table->keep, SEED_KEEP_ALL * (double)room / (in_bucket * buckets * BYTES_PER_ENTRY));
    double lines = in_bucket * table->keep / SEED_KEEP_ALL / (LOAD + LOAD_PER_HOLDER * holders / entries);
    table->line_count = ((size_t)lines + 1) << build->bucket_bits;
    table->lines = build->lines = allocate_large(table->line_count, sizeof(SeedLine));
}

static SeedLine *lines_of(const TableBuild *build, size_t bucket) {
    return build->lines + bucket * (build->table->line_count >> build->bucket_bits);
}

static int compare_entries(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* Entries are out of order only where two seeds have one tag, so insertion moves few of them. */
static void sort_entries(uint32_t *entries, size_t count) {
    if (count > FEW_ENTRIES) {
        qsort(entries, count, sizeof *entries, compare_entries);
        return;
    }
    for (size_t i = 1; i < count; i++)
        for (size_t j = i; j > 0 && entries[j - 1] > entries[j]; j--) {
            uint32_t later = entries[j - 1];
            entries[j - 1] = entries[j];
            entries[j] = later;
        }
}

/* Takes a line's entries from the end of the bucket's spill, and leaves `more` counting from 1 within that. */
static void finish_line(Bucket *bucket, SeedLine *line, size_t count) {
    uint32_t *entries = bucket->spill + bucket->spill_count;
    for (size_t i = 0; i < LINE_ENTRIES; i++)
        line->entries[i] = i < count ? entries[i] : NO_ENTRY;
    if (count > LINE_ENTRIES) {
        line->more = (uint32_t)bucket->spill_count + 1;
        memmove(entries, entries + LINE_ENTRIES, (count - LINE_ENTRIES) * sizeof *entries);
        bucket->spill_count += count - LINE_ENTRIES;
    }
    bucket->entry_count += count;
}

static void fill_bucket(void *context, size_t item, int worker) {
    (void)worker;
    const TableBuild *build = context;
    const SeedTable table = *build->table;
    const uint32_t tags = seed_table_tags(&table);
    const size_t number = build->first_bucket + item;
    Bucket bucket = build->buckets[number];
    const Seed top_bits = (Seed)(number >> (build->bucket_bits - MIN_BUCKET_BITS)) << (64 - MIN_BUCKET_BITS);
    const Key *key = build->keys + bucket.first_key, *end = key + bucket.key_count;
    bucket.spill = reallocate(NULL, bucket.key_count + LINE_ENTRIES, sizeof *bucket.spill);
    for (SeedLine *line = lines_of(build, number); line < lines_of(build, number + 1); line++) {
        uint32_t *entries = bucket.spill + bucket.spill_count, last = 0;
        size_t count = 0;
        bool in_order = true;
        for (; key < end; key++) {
            Seed seed = top_bits | *key >> MIN_BUCKET_BITS;
            SeedSlot slot = seed_slot(&table, tags, seed);
            if (build->lines + slot.line != line)
                break;
            entries[count] = slot.base + (uint32_t)*key;
            in_order &= entries[count] >= last;
            last = entries[count];
            count += seed_is_kept(seed, table.keep);
        }
        if (!in_order)
            sort_entries(entries, count);
        finish_line(&bucket, line, count);
    }
    bucket.spill = reallocate(bucket.spill, bucket.spill_count, sizeof *bucket.spill);
    build->buckets[number] = bucket;
}

static void move_spill(void *context, size_t number, int worker) {
    (void)worker;
    const TableBuild *build = context;
    const Bucket *bucket = &build->buckets[number];
    memcpy(build->spill + bucket->first_spill, bucket->spill, bucket->spill_count * sizeof *bucket->spill);
    free(bucket->spill);
    for (SeedLine *line = lines_of(build, number); line < lines_of(build, number + 1); line++)
        line->more += line->more ? (uint32_t)bucket->first_spill - 1 : 0;
}

static void join_spills(TableBuild *build, Pool *pool) {
    SeedTable *table = build->table;
    const size_t buckets = (size_t)1 << build->bucket_bits;
    table->spill_count = 1;
    table->entry_count = 0;
    for (Bucket *bucket = build->buckets; bucket < build->buckets + buckets; bucket++) {
        bucket->first_spill = table->spill_count;
        table->spill_count += bucket->spill_count;
        table->entry_count += bucket->entry_count;
    }
    table->spill_count += SPILL_MARGIN - 1;
    table->spill = build->spill = allocate(table->spill_count, sizeof *table->spill);
    parallel_for(pool, buckets, move_spill, build);
}

void seed_table_fill(SeedTable *table, const Genomes *genomes, const int *species, size_t room, Pool *pool) {
    const size_t bases = genomes_bases(genomes), chunks = pieces_of(bases, CHUNK_BASES);
    TableBuild build = {table, genomes, species, .bucket_bits = MIN_BUCKET_BITS};
    while (build.bucket_bits < MAX_BUCKET_BITS && bases >> build.bucket_bits > BUCKET_BASES)
        build.bucket_bits++;
    const size_t buckets = (size_t)1 << build.bucket_bits;
    build.pass_buckets = bases > min_size(room, SMALL_PASS_BYTES) ? buckets / MAX_PASSES : buckets;
    build.buckets = allocate(buckets, sizeof *build.buckets);
    build.next_key = allocate(chunks * buckets, sizeof *build.next_key);
    build.scratch = allocate_large((size_t)pool_size(pool), sizeof *build.scratch);
    table->block_count = (uint32_t)genomes_block_count(genomes);
    parallel_for(pool, chunks, scan_chunk, &build);
    build.keys = allocate_large(place_keys(&build, chunks), sizeof *build.keys);
    for (; build.first_bucket < buckets; build.first_bucket += build.pass_buckets) {
        parallel_for(pool, chunks, scan_chunk, &build);
        parallel_for(pool, build.pass_buckets, sort_bucket, &build);
        if (build.first_bucket == 0)
            size_table(&build, room);
        parallel_for(pool, build.pass_buckets, fill_bucket, &build);
    }
    for (int worker = 0; worker < pool_size(pool); worker++)
        free(build.scratch[worker].keys);
    free(build.scratch);
    free(build.keys);
    free(build.next_key);
    join_spills(&build, pool);
    free(build.buckets);
}

void seed_table_free(SeedTable *table) {
    free((void *)table->lines);
    free((void *)table->spill);
    table->lines = NULL;
    table->spill = NULL;
}
