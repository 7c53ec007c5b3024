#include "lib/seeds/lookup.h"

#include "lib/math/cpu.h"

typedef struct {
    SeedSlot slot;
    uint32_t seed;
} Probe;

ALWAYS_INLINE void fetch_lines(const SeedTable *table, uint32_t tags, const Seed *seeds, size_t count, Buffer *slots) {
    slots->length = 0;
    Probe *first = (Probe *)buffer_reserve(slots, count * sizeof(Probe)), *probe = first;
    for (uint32_t i = 0; i < count; i++) {
        if (table->keep < SEED_KEEP_ALL && !seed_is_kept(seeds[i], table->keep))
            continue;
        *probe = (Probe){seed_slot(table, tags, seeds[i]), i};
        __builtin_prefetch(&table->lines[probe++->slot.line]);
    }
    slots->length = (size_t)(probe - first) * sizeof(Probe);
}

/* Where the slot's entries may go on, or 0. */
ALWAYS_INLINE uint32_t spill_of(const SeedTable *table, SeedSlot slot) {
    const SeedLine *line = &table->lines[slot.line];
    return line->more & -(uint32_t)(line->entries[LINE_ENTRIES - 1] < slot.base + table->block_count);
}

ALWAYS_INLINE void fetch_spills(const SeedTable *table, const Buffer *slots) {
    for (const Probe *probe = (Probe *)slots->data; (char *)probe < slots->data + slots->length; probe++)
        __builtin_prefetch(&table->spill[min_size(spill_of(table, probe->slot), table->spill_count)]);
}

/* A line's spill has no end mark. What the next line's adds is only a false hit, like those of a shared tag. */
ALWAYS_INLINE void add_spilled(const SeedTable *table, Probe probe, size_t at, Buffer *hits) {
    const uint32_t end = probe.slot.base + table->block_count;
    for (uint32_t last = 0; at < table->spill_count && table->spill[at] >= last && table->spill[at] < end; at++)
        if ((last = table->spill[at]) >= probe.slot.base)
            buffer_append(hits, &(Hit){last - probe.slot.base, (uint16_t)probe.seed, false}, sizeof(Hit));
}

ALWAYS_INLINE void list_hits(const SeedTable *table, const BaseBlock *genomes, const Buffer *slots, Buffer *hits) {
    hits->length = 0;
    for (const Probe *probe = (Probe *)slots->data; (char *)probe < slots->data + slots->length; probe++) {
        const SeedLine *line = &table->lines[probe->slot.line];
        const size_t before = hits->length, spill = spill_of(table, probe->slot);
        Hit *hit = (Hit *)buffer_reserve(hits, LINE_ENTRIES * sizeof(Hit));
        unsigned found = line_entries_in(line, probe->slot.base, table->block_count);
        do { /* most seeds have no hit or one, and those take no branch */
            *hit = (Hit){line->entries[__builtin_ctz(found | 1U << (LINE_ENTRIES - 1))] - probe->slot.base,
                         (uint16_t)probe->seed, false};
            hit += found != 0;
        } while (found &= found - 1);
        hits->length = (size_t)((char *)hit - hits->data);
        if (spill)
            add_spilled(table, *probe, spill, hits);
        if (hits->length - before >= SEED_MAX_STRAINS * sizeof(Hit))
            for (hit = (Hit *)(hits->data + before); (char *)hit < hits->data + hits->length; hit++)
                hit->crowded = true;
    }
    for (const Hit *hit = (Hit *)hits->data; (char *)hit < hits->data + hits->length; hit++) {
        __builtin_prefetch(&genomes[hit->block]);
        __builtin_prefetch(&genomes[hit->block + 1]);
    }
}

KERNEL(look_up_seeds,
       (Lookups * lookups, const SeedTable *table, const BaseBlock *genomes, const Molecules *molecules,
        HitVisitor *visit, void *context),
       (lookups, table, genomes, molecules, visit, context)) {
    const SeedTable own = *table; /* which no store can alias */
    const uint32_t tags = seed_table_tags(table);
    const size_t count = molecules_count(molecules);
    for (size_t i = 0; i < MOLECULES_UNDER_WAY; i++)
        buffer_reserve(&lookups->hits[i], 0);
    for (size_t next = 0; next < count + MOLECULES_UNDER_WAY - 1; next++) {
        if (next < count) {
            const Molecule *molecule = molecule_at(molecules, next);
            fetch_lines(&own, tags, molecule_seeds(molecules, molecule), molecule->seed_count,
                        &lookups->slots[next % MOLECULES_UNDER_WAY]);
        }
        if (next >= 3) {
            const Buffer *hits = &lookups->hits[(next - 3) % MOLECULES_UNDER_WAY];
            if (hits->length)
                visit(context, next - 3, (const Hit *)hits->data, hits->length / sizeof(Hit));
        }
        if (next >= 2 && next - 2 < count)
            list_hits(&own, genomes, &lookups->slots[(next - 2) % MOLECULES_UNDER_WAY],
                      &lookups->hits[(next - 2) % MOLECULES_UNDER_WAY]);
        if (next >= 1 && next - 1 < count)
            fetch_spills(&own, &lookups->slots[(next - 1) % MOLECULES_UNDER_WAY]);
    }
}

void lookups_free(Lookups *lookups) {
    for (size_t i = 0; i < MOLECULES_UNDER_WAY; i++) {
        buffer_free(&lookups->slots[i]);
        buffer_free(&lookups->hits[i]);
    }
}
