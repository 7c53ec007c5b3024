#include "lib/seeds/lookup.h"

#include "lib/math/cpu.h"

typedef struct {
    SeedSlot slot;
    uint32_t spill; /* where its entries may go on, or 0 */
    uint32_t found; /* a bit for each entry of its line and, above those, for the first of its spill */
    uint32_t seed;
} Probe;

/* In `found`, for a spill that is too long for the mask. */
#define FOUND_MORE (1U << 31)

static Probe *probes_of(const LookupStage *stage) {
    return (Probe *)stage->probes.data;
}

ALWAYS_INLINE void fetch_lines(const SeedTable *table, uint32_t tags, const Seed *seeds, size_t count,
                               LookupStage *stage) {
    Probe *probes = (Probe *)buffer_reserve(&stage->probes, count * sizeof(Probe));
    buffer_reserve(&stage->picked, (count + 1) * sizeof(uint16_t));
    size_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (table->keep < SEED_KEEP_ALL && !seed_is_kept(seeds[i], table->keep))
            continue;
        const SeedSlot slot = probes[kept].slot = seed_slot(table, tags, seeds[i]);
        probes[kept++].seed = i;
        __builtin_prefetch(&table->lines[slot.line]);
    }
    stage->probe_count = kept;
}

/* Picks the probes that spill. Which do is chance, so there is no branch on it. */
ALWAYS_INLINE void read_lines(const SeedTable *table, LookupStage *stage) {
    Probe *probes = probes_of(stage);
    uint16_t *picked = (uint16_t *)stage->picked.data;
    size_t count = 0;
    for (size_t i = 0, end = stage->probe_count; i < end; i++) {
        const SeedSlot slot = probes[i].slot;
        const SeedLine *line = &table->lines[slot.line];
        const bool spills = (line->entries[LINE_ENTRIES - 1] < slot.base + table->block_count) &
                            (line->more - UINT64_C(1) < table->spill_count - SPILL_MARGIN);
        probes[i].found =
            entries_within((const uint32_t *)line, slot.base, table->block_count) & low_bits(LINE_ENTRIES);
        probes[i].spill = line->more;
        picked[count] = (uint16_t)i;
        count += spills;
    }
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(&table->spill[probes[picked[i]].spill]);
        __builtin_prefetch(&table->spill[probes[picked[i]].spill + ENTRIES_AT_ONCE]);
    }
    stage->picked_count = count;
}

/* A line's spill has no end mark. What the next line's adds is only a false hit, like those of a shared tag. */
ALWAYS_INLINE void read_spills(const SeedTable *table, const LookupStage *stage) {
    const uint16_t *picked = (const uint16_t *)stage->picked.data;
    for (size_t i = 0; i < stage->picked_count; i++) {
        Probe *probe = &probes_of(stage)[picked[i]];
        const uint32_t *spill = table->spill + probe->spill;
        const unsigned falls = entries_falling(spill), rising = falls ^ (falls - 1);
        const bool goes_on = !falls & (spill[ENTRIES_AT_ONCE] < probe->slot.base + table->block_count);
        probe->found |= (entries_within(spill, probe->slot.base, table->block_count) & rising) << LINE_ENTRIES |
                        (goes_on ? FOUND_MORE : 0);
    }
}

ALWAYS_INLINE void add_long_spill(const SeedTable *table, const Probe *probe, Buffer *hits) {
    const uint32_t base = probe->slot.base, *spill = table->spill;
    for (size_t at = probe->spill + ENTRIES_AT_ONCE;
         at < table->spill_count && spill[at] >= spill[at - 1] && spill[at] < base + table->block_count; at++)
        if (spill[at] >= base)
            buffer_append(hits, &(Hit){spill[at] - base, (uint16_t)probe->seed, false}, sizeof(Hit));
}

ALWAYS_INLINE void add_hits(const SeedTable *table, const Probe *probe, Buffer *hits) {
    const size_t before = hits->length;
    Hit *hit = (Hit *)buffer_reserve(hits, (LINE_ENTRIES + ENTRIES_AT_ONCE) * sizeof(Hit));
    const uint32_t *line = table->lines[probe->slot.line].entries;
    for (unsigned found = probe->found & ~FOUND_MORE; found; found &= found - 1) {
        const unsigned i = (unsigned)__builtin_ctz(found);
        const uint32_t *entry = i < LINE_ENTRIES ? line + i : table->spill + probe->spill + (i - LINE_ENTRIES);
        *hit++ = (Hit){*entry - probe->slot.base, (uint16_t)probe->seed, false};
    }
    hits->length = (size_t)((char *)hit - hits->data);
    if (probe->found & FOUND_MORE)
        add_long_spill(table, probe, hits);
    if (hits->length - before >= SEED_MAX_STRAINS * sizeof(Hit))
        for (hit = (Hit *)(hits->data + before); (char *)hit < hits->data + hits->length; hit++)
            hit->crowded = true;
}

ALWAYS_INLINE void list_hits(const SeedTable *table, const BaseBlock *genomes, LookupStage *stage) {
    const Probe *probes = probes_of(stage);
    uint16_t *picked = (uint16_t *)stage->picked.data;
    Buffer hits = stage->hits;
    size_t count = 0;
    for (size_t i = 0, end = stage->probe_count; i < end; i++) {
        picked[count] = (uint16_t)i;
        count += probes[i].found != 0;
    }
    hits.length = 0;
    for (size_t i = 0; i < count; i++)
        add_hits(table, &probes[picked[i]], &hits);
    for (size_t i = 0; i < hits.length / sizeof(Hit); i++) {
        const uintptr_t block = (uintptr_t)genomes + ((const Hit *)hits.data)[i].block * sizeof *genomes;
        __builtin_prefetch((const void *)(block - sizeof *genomes));     // NOLINT(performance-no-int-to-ptr)
        __builtin_prefetch((const void *)(block + 2 * sizeof *genomes)); // NOLINT(performance-no-int-to-ptr)
    }
    stage->hits = hits;
}

KERNEL(look_up_seeds,
       (Lookups * lookups, const SeedTable *table, const BaseBlock *genomes, const Molecules *molecules,
        HitVisitor *visit, void *context),
       (lookups, table, genomes, molecules, visit, context)) {
    const SeedTable own = *table; /* which no store can alias */
    const uint32_t tags = seed_table_tags(table);
    const size_t count = molecules_count(molecules);
    for (size_t next = 0; next < count + MOLECULES_UNDER_WAY - 1; next++) {
        LookupStage *stages[MOLECULES_UNDER_WAY]; /* by how many molecules ago each began */
        for (size_t age = 0; age < MOLECULES_UNDER_WAY; age++)
            stages[age] = next - age < count ? &lookups->stages[(next - age) % MOLECULES_UNDER_WAY] : NULL;
        if (stages[1])
            read_lines(&own, stages[1]);
        if (stages[0])
            fetch_lines(&own, tags, molecule_seeds(molecules, molecule_at(molecules, next)),
                        molecule_at(molecules, next)->seed_count, stages[0]);
        if (stages[2]) {
            read_spills(&own, stages[2]);
            list_hits(&own, genomes, stages[2]);
        }
        if (stages[3] && stages[3]->hits.length)
            visit(context, next - 3, (const Hit *)stages[3]->hits.data, stages[3]->hits.length / sizeof(Hit));
    }
}

void lookups_free(Lookups *lookups) {
    for (LookupStage *stage = lookups->stages; stage < lookups->stages + MOLECULES_UNDER_WAY; stage++) {
        buffer_free(&stage->probes);
        buffer_free(&stage->picked);
        buffer_free(&stage->hits);
    }
}
