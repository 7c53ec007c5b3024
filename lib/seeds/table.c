/* Builds the seed table. Each worker scans all the genomes and keeps the seeds of its own share of the lines, so no
 * locks are needed, and the table is the same at any thread count. */
#include "lib/seeds/table.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/memory.h"
#include "lib/base/random.h"
#include "lib/math/cpu.h"

enum {
    SCAN_BLOCKS = 8, /* their seeds' lines are fetched together */
    SHORT_SORT = 32,
};

typedef struct {
    uint32_t line;
    SeedEntry entry;
} Placed;

typedef struct {
    size_t first_line, end_line;
    Placed *late; /* what met a full line */
    size_t late_count, late_capacity;
    SeedEntry *spill;
    size_t spill_count, spill_capacity;
    uint64_t *keys; /* the entries of the line being finished */
    size_t key_count, key_capacity;
    size_t entry_count;
} Share;

typedef struct {
    const Genomes *genomes;
    const SeedTable *old;
    size_t first_genome;
    SeedPattern pattern;
    SeedLine *lines;
    size_t line_count;
    Share *shares;
} Build;

static void line_set(SeedLine *line, size_t slot, SeedEntry entry) {
    line->heads[slot] = entry.head;
    line->positions[slot] = (uint32_t)entry.middle << 16 | entry.low;
}

/* While lines are being filled, `more` counts their entries. Dropping a label's repeats here already keeps a reference
 * of many strains from piling up in `late`. */
static void insert(const Build *build, Share *share, Placed seed, uint32_t label) {
    SeedLine *line = &build->lines[seed.line];
    for (unsigned slots = line_slots_with(line, entry_tag(seed.entry)); slots; slots &= slots - 1)
        if (genomes_label_at(build->genomes, entry_position(line_entry(line, first_slot(slots)))) == label)
            return;
    if (line->more < LINE_ENTRIES) {
        line_set(line, line->more++, seed.entry);
        return;
    }
    share->late = grow(share->late, &share->late_capacity, share->late_count + 1, sizeof seed);
    share->late[share->late_count++] = seed;
}

VECTORISED(insert_genome, (const Build *build, Share *share, size_t genome), (build, share, genome)) {
    const Genomes *genomes = build->genomes;
    size_t end = genomes->starts[genome + 1] / BLOCK_BASES;
    for (size_t b = genomes->starts[genome] / BLOCK_BASES; b < end;) {
        Placed seeds[SCAN_BLOCKS * BLOCK_BASES];
        size_t count = 0;
        for (size_t stop = min_size(b + SCAN_BLOCKS, end); b < stop; b++) {
            uint64_t starts = seed_starts(build->pattern, genomes->blocks + b);
            if (b + 1 == end)
                starts &= low_bits(BLOCK_BASES + 1 - seed_span(build->pattern));
            for (; starts; starts &= starts - 1) {
                unsigned offset = (unsigned)__builtin_ctzll(starts);
                Seed seed = seed_at(build->pattern, genomes->blocks + b, offset);
                size_t line = seed_line(seed, build->line_count);
                seeds[count] =
                    (Placed){(uint32_t)line, entry_of(seed_tag(seed), seed.reversed, b * BLOCK_BASES + offset)};
                count += seed_is_kept(build->pattern, seed) &
                         (line - share->first_line < share->end_line - share->first_line);
            }
        }
        for (size_t i = 0; i < count; i++)
            __builtin_prefetch(&build->lines[seeds[i].line], 1);
        for (size_t i = 0; i < count; i++)
            insert(build, share, seeds[i], genomes->labels[genome]);
    }
}

/* A key sorts by tag, then by position. */
enum { KEY_TAG_SHIFT = 37 };

static void push_key(Share *share, SeedEntry entry) {
    if (share->key_count == share->key_capacity)
        share->keys = grow(share->keys, &share->key_capacity, share->key_count + 1, sizeof *share->keys);
    share->keys[share->key_count++] =
        (uint64_t)entry_tag(entry) << KEY_TAG_SHIFT | entry_position(entry) << 1 | entry_reversed(entry);
}

static SeedEntry key_entry(uint64_t key) {
    return entry_of((unsigned)(key >> KEY_TAG_SHIFT), key & 1, (key & low_bits(KEY_TAG_SHIFT)) >> 1);
}

static int compare_keys(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static uint32_t key_label(const Genomes *genomes, uint64_t key) {
    return genomes_label_at(genomes, entry_position(key_entry(key)));
}

/* The same random order of labels for every seed, so that a read's shared seeds all point to the same few. */
static int compare_shuffled(const void *left, const void *right, void *genomes) {
    uint64_t a = mix64(key_label(genomes, *(const uint64_t *)left) + 1);
    uint64_t b = mix64(key_label(genomes, *(const uint64_t *)right) + 1);
    return a == b ? compare_keys(left, right) : compare_keys(&a, &b);
}

/* Nearly all lines are short, and exchanges without branches sort those several times faster than qsort. */
void sort_keys(uint64_t *keys, size_t count) {
    if (count > SHORT_SORT) {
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

/* Reduces the sorted keys of one seed to one for each label, and to a sample if they are too many. Returns how many. */
static size_t reduce_seed(const Genomes *genomes, uint64_t *keys, size_t count) {
    uint32_t labels[SEED_MAX_LABELS];
    if (count > SEED_MAX_LABELS)
        qsort_r(keys, count, sizeof *keys, compare_shuffled, (void *)genomes);
    size_t kept = 0;
    for (size_t i = 0; i < count && kept < SEED_MAX_LABELS; i++) {
        labels[kept] = key_label(genomes, keys[i]);
        size_t same = 0;
        while (labels[same] != labels[kept])
            same++;
        if (same == kept)
            keys[kept++] = keys[i];
    }
    return kept;
}

static void reduce_keys(const Genomes *genomes, Share *share) {
    uint64_t *keys = share->keys;
    size_t kept = 0;
    sort_keys(keys, share->key_count);
    for (size_t first = 0, end = 0; first < share->key_count; first = end) {
        while (end < share->key_count && keys[end] >> KEY_TAG_SHIFT == keys[first] >> KEY_TAG_SHIFT)
            end++;
        size_t count = end - first > 1 ? reduce_seed(genomes, keys + first, end - first) : 1;
        for (size_t i = 0; i < count; i++)
            keys[kept++] = keys[first + i];
    }
    share->key_count = kept;
}

static void push_spill(Share *share, SeedEntry entry) {
    share->spill = grow(share->spill, &share->spill_capacity, share->spill_count + 1, sizeof entry);
    share->spill[share->spill_count++] = entry;
}

/* Leaves `more` counting from 1 within the share's own spill. */
static void store_keys(Share *share, SeedLine *line) {
    *line = (SeedLine){0};
    for (size_t i = 0; i < min_size(share->key_count, LINE_ENTRIES); i++)
        line_set(line, i, key_entry(share->keys[i]));
    if (share->key_count > LINE_ENTRIES) {
        line->more = (uint32_t)share->spill_count + 1;
        for (size_t i = LINE_ENTRIES; i < share->key_count; i++)
            push_spill(share, key_entry(share->keys[i]));
        push_spill(share, (SeedEntry){0});
    }
    share->entry_count += share->key_count;
}

static void push_line_keys(Share *share, const SeedLine *line) {
    for (size_t slot = 0; slot < LINE_ENTRIES && line->heads[slot]; slot++)
        push_key(share, line_entry(line, slot));
}

static void push_old_keys(Share *share, const SeedTable *old, const SeedLine *line) {
    push_line_keys(share, line);
    for (size_t i = line->more; i && i < old->spill_count && old->spill[i].head; i++)
        push_key(share, old->spill[i]);
}

/* Most lines gain nothing from an addition. One with a spill is not copied, because its spill moves. */
static bool copy_if_untouched(Share *share, const SeedLine *old, SeedLine *line) {
    if (line->more || old->more)
        return false;
    *line = *old;
    share->entry_count += LINE_ENTRIES - (size_t)__builtin_popcount(line_slots_with(old, 0));
    return true;
}

static int compare_lines(const void *left, const void *right) {
    uint32_t a = ((const Placed *)left)->line, b = ((const Placed *)right)->line;
    return (a > b) - (a < b);
}

static void build_share(void *context, size_t item, int worker) {
    (void)worker;
    const Build *build = context;
    Share share = build->shares[item];
    for (size_t genome = build->first_genome; genome < build->genomes->count; genome++)
        insert_genome(build, &share, genome);
    if (share.late_count)
        qsort(share.late, share.late_count, sizeof *share.late, compare_lines);
    for (size_t line = share.first_line, late = 0; line < share.end_line; line++) {
        if (build->old && copy_if_untouched(&share, &build->old->lines[line], &build->lines[line]))
            continue;
        share.key_count = 0;
        if (build->old)
            push_old_keys(&share, build->old, &build->old->lines[line]);
        size_t old_keys = share.key_count;
        push_line_keys(&share, &build->lines[line]);
        for (; late < share.late_count && share.late[late].line == line; late++)
            push_key(&share, share.late[late].entry);
        if (share.key_count > old_keys)
            reduce_keys(build->genomes, &share);
        store_keys(&share, &build->lines[line]);
    }
    free(share.late);
    free(share.keys);
    build->shares[item] = share;
}

/* Joins the shares' spills behind one empty entry, which keeps a `more` of 0 free to mean none. */
static void join_shares(SeedTable *table, const Build *build, size_t share_count) {
    SeedEntry *spill = allocate(1, sizeof *spill);
    table->spill_count = 1;
    for (const Share *share = build->shares; share < build->shares + share_count; share++) {
        for (size_t line = share->first_line; line < share->end_line; line++)
            build->lines[line].more += build->lines[line].more ? (uint32_t)table->spill_count - 1 : 0;
        spill = reallocate(spill, table->spill_count + share->spill_count, sizeof *spill);
        if (share->spill_count)
            memcpy(spill + table->spill_count, share->spill, share->spill_count * sizeof *spill);
        table->spill_count += share->spill_count;
        table->entry_count += share->entry_count;
        free(share->spill);
    }
    table->spill = spill;
}

void seed_table_fill(SeedTable *table, const Genomes *genomes, const SeedTable *old, size_t first_new, Pool *pool) {
    size_t share_count = (size_t)pool_size(pool);
    Build build = {.genomes = genomes,
                   .old = old,
                   .first_genome = first_new,
                   .pattern = table->pattern,
                   .lines = allocate_large(table->line_count, sizeof(SeedLine)),
                   .line_count = table->line_count,
                   .shares = allocate(share_count, sizeof(Share))};
    for (size_t i = 0; i < share_count; i++)
        build.shares[i] = (Share){.first_line = table->line_count * i / share_count,
                                  .end_line = table->line_count * (i + 1) / share_count};
    parallel_for(pool, share_count, build_share, &build);
    table->lines = build.lines;
    table->entry_count = 0;
    join_shares(table, &build, share_count);
    free(build.shares);
}

void seed_table_free(SeedTable *table) {
    free((void *)table->lines);
    free((void *)table->spill);
    *table = (SeedTable){0};
}
