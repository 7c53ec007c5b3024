/* Packed bases, seeds, masks and the table, each against a plain version. */
#include <string.h>

#include "lib/base/memory.h"
#include "lib/dna/mutate.h"
#include "lib/seeds/mask.h"
#include "lib/seeds/table.h"
#include "tests/unit/check.h"

enum { ROUNDS = 2000, MARGIN = GENOMES_MARGIN_BLOCKS * BLOCK_BASES, GENOME = 10 * BLOCK_BASES, GENOMES = 60 };

static BaseBlock *packed(const char *letters, size_t length) {
    BaseBlock *blocks = allocate(blocks_for(length) + 1, sizeof *blocks);
    for (size_t start = 0; start < length; start += BLOCK_BASES)
        bases_pack(letters + start, length - start, &blocks[start / BLOCK_BASES]);
    return blocks;
}

static void test_packing(Random *random) {
    char letters[BLOCK_BASES], back[BLOCK_BASES];
    BaseBlock fast[2] = {0}, plain;
    for (int round = 0; round < ROUNDS; round++) {
        size_t length = random_below(random, BLOCK_BASES + 1);
        for (size_t i = 0; i < length; i++)
            letters[i] = (char)random_below(random, 256);
        CHECK(bases_pack(letters, length, fast) == bases_pack_plain(letters, length, &plain));
        CHECK(fast->strong == plain.strong && fast->keto == plain.keto);
    }
    CHECK(bases_pack("acgtuNACGTU", 11, fast) == 0x7df);
    bases_unpack(fast, 0, 5, back);
    CHECK(memcmp(back, "ACGTT", 5) == 0);
}

/* Sequences of any lengths come back as they went in. */
static void test_store(Random *random) {
    char letters[GENOMES][3 * BLOCK_BASES], back[3 * BLOCK_BASES];
    Genomes genomes = {0};
    for (uint32_t i = 0; i < GENOMES; i++) {
        random_letters(letters[i], sizeof back, random);
        genomes_append_letters(&genomes, letters[i], 1 + random_below(random, sizeof back), i);
    }
    for (uint32_t i = 0; i < GENOMES; i++) {
        size_t length = genomes_draw(&genomes, i, sizeof back, random, back);
        CHECK(memcmp(back, letters[i], length) == 0 && genomes_label_at(&genomes, genomes.starts[i] + length - 1) == i);
    }
    genomes_free(&genomes);
}

static bool seed_of(unsigned reach, const char *letters, unsigned start, uint64_t *hash) {
    BaseBlock *blocks = packed(letters, (size_t)5 * BLOCK_BASES);
    Seed seeds[SEED_SCAN_BASES];
    bool chosen = false;
    for (size_t i = seeds_list(reach, blocks, SEED_SCAN_BASES, seeds); i-- > 0;)
        if (seed_start(seeds[i]) == start) {
            chosen = true;
            *hash = seed_hash(seeds[i]);
        }
    free(blocks);
    return chosen;
}

/* A seed is the same on the other strand, in other surroundings and with other third bases, but not otherwise. */
static void test_seeds(unsigned reach, double density, Random *random) {
    int chosen_count = 0;
    for (int round = 0; round < 4 * ROUNDS; round++) {
        unsigned here = random_below(random, SEED_SCAN_BASES), there = random_below(random, SEED_SCAN_BASES);
        char one[5 * BLOCK_BASES], other[5 * BLOCK_BASES];
        random_letters(one, sizeof one, random);
        random_letters(other, sizeof other, random);
        for (unsigned i = 0; i < SEED_SPAN; i++)
            if (i % 3 != 2)
                other[there + i] = one[here + i];
        reverse_complement(other + there, SEED_SPAN);
        uint64_t a = 0, b = 0;
        bool chosen = seed_of(reach, one, here, &a);
        CHECK(seed_of(reach, other, there, &b) == chosen && a == b);
        chosen_count += chosen;
        char *base = other + there + 3 * random_below(random, 9) + random_below(random, 2);
        *base = *base == 'A' ? 'C' : 'A';
        CHECK(!seed_of(reach, other, there, &b) || a != b);
    }
    CHECK_NEAR((double)chosen_count / (4 * ROUNDS), density, 0.03);
}

/* How many bases of the insert are masked when it stands amid random ones, of which next to none may be. */
static int masked_of(const char *insert, Random *random) {
    enum { FLANK = 4 * BLOCK_BASES, LENGTH = 3 * FLANK, BLOCKS = LENGTH / BLOCK_BASES };
    char letters[LENGTH];
    random_letters(letters, LENGTH, random);
    size_t at = FLANK + random_below(random, BLOCK_BASES), length = strlen(insert);
    for (size_t i = 0; i < length; i++)
        letters[at + i] = insert[i];
    BaseBlock *blocks = packed(letters, LENGTH);
    uint64_t usable[BLOCKS + 1];
    memset(usable, 0xff, sizeof usable);
    AdapterSet *adapters = adapters_create();
    mask_low_complexity(blocks, LENGTH, usable);
    mask_adapters(adapters, blocks, LENGTH, usable);
    int masked = 0;
    for (size_t i = at; i < at + length; i++)
        masked += !(usable[i / BLOCK_BASES] >> i % BLOCK_BASES & 1);
    CHECK(usable[0] == UINT64_MAX && usable[2] == UINT64_MAX && usable[BLOCKS - 1] == UINT64_MAX);
    free(adapters);
    free(blocks);
    return masked;
}

static void test_masks(Random *random) {
    CHECK(masked_of("TTAGGGTTAGGGTTAGGGTTAGGGTTAGGGTTAGGGTTAGGGTTAGGGTTAGGGTTAGGGTTAGGGTTAGGG", random) >= 48);
    CHECK(masked_of("ATTATATTTAAATATAATTTTATATAAATTATTTAATATTAAAATATTTATTAATATAAATTTATATTAATTTAAATATTAT", random) >=
          64);
    CHECK(masked_of("AGATCGGAAGAGCACACGTCTGAACTCCAGTCAC", random) == 34);
    CHECK(masked_of("GTGACTGGAGTTCAGACGTGTGCTCTTCCGATCT", random) == 34);
    CHECK(masked_of("ATGAAACGCATTAGCACCACCATTACCACCACCATCACCATTACCACAGGTAACGGTGCGGGCTGA", random) == 0);
}

/* The blocks that the table gives for a seed, by a plain walk along its line and its spill. */
static size_t blocks_of(const SeedTable *table, Seed seed, uint32_t *blocks) {
    const SeedSlot slot = seed_slot(table, seed_table_tags(table), seed);
    const SeedLine *line = &table->lines[slot.line];
    size_t count = 0;
    for (size_t i = 0; i < LINE_ENTRIES; i++)
        if (line->entries[i] - slot.base < table->block_count)
            blocks[count++] = line->entries[i] - slot.base;
    for (size_t i = line->more;
         i && i < table->spill_count && (i == line->more || table->spill[i] >= table->spill[i - 1]); i++)
        if (table->spill[i] - slot.base < table->block_count)
            blocks[count++] = table->spill[i] - slot.base;
    return count;
}

static SeedTable filled(const Genomes *genomes, const int *species, size_t room, int threads) {
    SeedTable table = {.reach = SEED_DEFAULT_REACH, .keep = SEED_KEEP_ALL};
    Pool *pool = pool_create(threads);
    seed_table_fill(&table, genomes, species, room, pool);
    pool_free(pool);
    return table;
}

/* Each of `labels` labels has two copies of one genome. All but the last are strains of one species. */
static void test_table(size_t labels, Random *random) {
    char letters[GENOME];
    int species[2 * GENOMES];
    Genomes genomes = {0};
    random_letters(letters, GENOME, random);
    for (uint32_t g = 0; g < 2 * labels; g++) {
        genomes_append_letters(&genomes, letters, GENOME, g / 2);
        species[g] = g / 2 == labels - 1;
    }
    SeedTable one = filled(&genomes, species, SIZE_MAX, 1), three = filled(&genomes, species, SIZE_MAX, 3);
    CHECK(one.line_count == three.line_count && memcmp(one.lines, three.lines, one.line_count * sizeof(SeedLine)) == 0);
    CHECK(one.spill_count == three.spill_count &&
          memcmp(one.spill, three.spill, one.spill_count * sizeof *one.spill) == 0);
    const size_t strains = min_size(labels - 1, SEED_MAX_STRAINS);
    size_t entries = 0;
    for (size_t first = 0; first < GENOME; first += BLOCK_BASES) {
        Seed seeds[SEED_SCAN_BASES];
        const size_t block = (MARGIN + first) / BLOCK_BASES,
                     starts = min_size(BLOCK_BASES, GENOME + 1 - SEED_SPAN - first);
        for (size_t s = seeds_list(one.reach, genomes.blocks + block, starts, seeds); s-- > 0; entries += strains + 1) {
            uint32_t blocks[4 * GENOMES];
            CHECK(blocks_of(&one, seeds[s], blocks) == strains + 1);
            for (size_t i = 0; i <= strains; i++)
                CHECK(blocks[i] == block + (i < strains ? i : labels - 1) * 2 * GENOME / BLOCK_BASES);
        }
    }
    CHECK(entries > 0 && one.entry_count == entries);
    seed_table_free(&one);
    seed_table_free(&three);
    genomes_free(&genomes);
}

static void test_entry_masks(Random *random) {
    for (int round = 0; round < ROUNDS; round++) {
        uint32_t entries[ENTRIES_AT_ONCE + 1];
        for (size_t i = 0; i < COUNT_OF(entries); i++)
            entries[i] = (uint32_t)random_next(random) & (round % 2 ? 0xc0000003 : NO_ENTRY);
        const uint32_t base = entries[0] - round % 3, count = (uint32_t)random_next(random) >> round % 32;
        CHECK(entries_within(entries, base, count) == entries_within_plain(entries, base, count));
        CHECK(entries_falling(entries) == entries_falling_plain(entries));
    }
}

/* The last block of the largest part has a place under every tag, below NO_ENTRY. */
static void test_far_positions(void) {
    const SeedTable table = {.block_count = PART_MAX_BASES / BLOCK_BASES, .line_count = UINT32_MAX};
    const SeedSlot slot = seed_slot(&table, seed_table_tags(&table), UINT64_MAX);
    CHECK(slot.line == UINT32_MAX - 1 && (uint64_t)slot.base + table.block_count <= NO_ENTRY);
}

int main(void) {
    Random random = test_random();
    test_packing(&random);
    test_store(&random);
    test_seeds(1, 0.30, &random);
    test_seeds(2, 0.17, &random);
    test_seeds(3, 0.11, &random);
    test_masks(&random);
    test_table(3, &random);
    test_table(15, &random);
    test_table(GENOMES, &random);
    test_entry_masks(&random);
    test_far_positions();
    return 0;
}
