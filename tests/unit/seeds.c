/* The bit-parallel parts of the seed search, each against a letter-by-letter version. */
#include <string.h>

#include "lib/base/memory.h"
#include "lib/dna/mutate.h"
#include "lib/seeds/align.h"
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

static bool seed_of(SeedPattern pattern, const char *letters, unsigned offset, Seed *seed) {
    BaseBlock *blocks = packed(letters, (size_t)2 * BLOCK_BASES);
    bool chosen = seed_starts(pattern, blocks) >> offset & 1;
    *seed = seed_at(pattern, blocks, offset);
    free(blocks);
    return chosen;
}

/* A seed is the same on the other strand, in other surroundings and with other third bases, but not otherwise. */
static void test_seeds(Random *random) {
    int chosen_count = 0;
    for (int round = 0; round < ROUNDS; round++) {
        SeedPattern pattern = {SEED_MIN_CODONS + (unsigned)round % 3, SEED_KEEP_ALL};
        unsigned span = seed_span(pattern), here = random_below(random, 64), there = random_below(random, 64);
        char one[2 * BLOCK_BASES], other[2 * BLOCK_BASES];
        random_letters(one, sizeof one, random);
        random_letters(other, sizeof other, random);
        for (unsigned i = 0; i < span; i++)
            if (i % 3 != 2)
                other[there + i] = one[here + i];
        reverse_complement(other + there, span);
        Seed a, b;
        bool chosen = seed_of(pattern, one, here, &a);
        CHECK(seed_of(pattern, other, there, &b) == chosen && a.hash == b.hash && a.reversed != b.reversed);
        chosen_count += chosen;
        char *base = other + there + 3 * random_below(random, pattern.codons) + random_below(random, 2);
        *base = *base == 'A' ? 'C' : 'A';
        seed_of(pattern, other, there, &b);
        CHECK(a.hash != b.hash);
    }
    CHECK_NEAR((double)chosen_count / ROUNDS, 1.0 / SEED_SPACING, 0.05);
}

static Segment count_by_letter(const char *read, const char *facing, unsigned start, unsigned end) {
    Segment segment = {0};
    unsigned by_phase[3] = {0};
    for (unsigned i = start; i < end; i++) {
        bool differs = read[i] != 'N' && read[i] != facing[i];
        segment.score += read[i] == 'N' ? 0 : differs ? -1 : 1;
        segment.mismatches += differs;
        by_phase[i % 3] += differs;
        segment.transversions += differs && !strchr("AG", read[i]) != !strchr("AG", facing[i]);
        segment.gc_gain += differs ? !!strchr("CG", read[i]) - !!strchr("CG", facing[i]) : 0;
    }
    segment.wobble_mismatches = (unsigned)max_size(by_phase[0], max_size(by_phase[1], by_phase[2]));
    return segment;
}

static void test_alignment(Random *random) {
    char genome[3 * MARGIN], facing[WINDOW_BASES], read[WINDOW_BASES];
    random_letters(genome, sizeof genome, random);
    BaseBlock *blocks = packed(genome, sizeof genome);
    for (int round = 0; round < ROUNDS / 4; round++) {
        unsigned length = 1 + random_below(random, WINDOW_BASES), at = MARGIN + random_below(random, WINDOW_BASES);
        Diagonal diagonal = {round % 2 ? at + length - 1 : at, round % 2};
        memcpy(facing, genome + at, length);
        reverse_complement(facing, diagonal.reversed ? length : 0);
        memcpy(read, facing, length);
        mutate_bases(read, length, 0.3 * random_unit(random), 0.5, random);
        random_letters(read, random_below(random, length / 2 + 1), random);
        read[random_below(random, length)] = 'N';
        Window window;
        Segment got;
        window_pack(read, length, &window);
        window_align(&window, blocks, diagonal, 0, length, &got);
        int best = 0;
        for (unsigned start = 0; start < length; start += 8)
            for (int end = (int)start, score = 0; end<(int)length; end += 8, best = score> best ? score : best)
                score += count_by_letter(read, facing, end, min_size(end + 8, length)).score;
        CHECK(got.score == best);
        if (best < SEGMENT_MIN_SCORE)
            continue;
        int strict = 0;
        for (unsigned start = got.start; start < got.end; start += 8)
            for (unsigned end = start + 8; end <= got.end; end += 8) {
                Segment part = count_by_letter(read, facing, start, min_size(end, length));
                int score = part.score - (STRICT_PENALTY - 1) * (int)part.mismatches;
                strict = score > strict ? score : strict;
            }
        CHECK((int)got.strict_score == strict);
        Segment expected = count_by_letter(read, facing, got.start, min_size(got.end, length));
        CHECK(got.score == expected.score && got.mismatches == expected.mismatches && got.gc_gain == expected.gc_gain);
        CHECK(got.wobble_mismatches == expected.wobble_mismatches && got.transversions == expected.transversions);
    }
    free(blocks);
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

/* Every genome of a label holds the seed at the same offset, so its entries name the labels that have it. */
static size_t entries_of(const SeedTable *table, Seed seed, uint64_t offset) {
    const SeedLine *line = &table->lines[seed_line(seed, table->line_count)];
    unsigned slots = line_slots_with(line, seed_tag(seed));
    CHECK(slots == line_slots_plain(line, seed_tag(seed)));
    size_t count = 0;
    for (; slots; slots &= slots - 1)
        count += (entry_position(line_entry(line, first_slot(slots))) - MARGIN) % GENOME == offset;
    for (const SeedEntry *entry = table->spill + line->more; entry->head; entry++)
        count += entry_tag(*entry) == seed_tag(seed) && (entry_position(*entry) - MARGIN) % GENOME == offset;
    return count;
}

static SeedTable filled(const Genomes *genomes, const SeedTable *old, size_t first_new, int threads) {
    SeedTable table = {.pattern = {SEED_MIN_CODONS, SEED_KEEP_ALL}, .line_count = 500};
    Pool *pool = pool_create(threads);
    seed_table_fill(&table, genomes, old, first_new, pool);
    pool_free(pool);
    return table;
}

/* Each of `labels` labels has two copies of one genome. */
static void test_table(size_t labels, Random *random) {
    static char letters[2 * MARGIN + 2 * GENOMES * GENOME];
    uint64_t starts[2 * GENOMES + 1];
    uint32_t label_of[2 * GENOMES];
    random_letters(letters, MARGIN + GENOME, random);
    for (size_t g = 0; g <= 2 * labels; g++) {
        starts[g] = MARGIN + g * GENOME;
        if (g < 2 * labels) {
            memmove(letters + starts[g], letters + MARGIN, GENOME);
            label_of[g] = (uint32_t)(g % labels);
        }
    }
    BaseBlock *blocks = packed(letters, sizeof letters);
    Genomes all = {blocks, starts, label_of, .count = 2 * labels},
            half = {blocks, starts, label_of, .count = labels / 2 + 1};
    SeedTable one = filled(&all, NULL, 0, 1), three = filled(&all, NULL, 0, 3), first = filled(&half, NULL, 0, 2);
    SeedTable extended = filled(&all, &first, half.count, 2);
    CHECK(memcmp(one.lines, three.lines, one.line_count * sizeof(SeedLine)) == 0);
    CHECK(one.spill_count == three.spill_count &&
          memcmp(one.spill, three.spill, one.spill_count * sizeof(SeedEntry)) == 0);
    size_t seeds = 0, expected = min_size(labels, SEED_MAX_LABELS);
    for (uint64_t offset = 0; offset + seed_span(one.pattern) <= GENOME; offset++) {
        const BaseBlock *pair = blocks + (MARGIN + offset) / BLOCK_BASES;
        Seed seed = seed_at(one.pattern, pair, offset % BLOCK_BASES);
        size_t wanted = seed_starts(one.pattern, pair) >> offset % BLOCK_BASES & 1 ? expected : 0;
        CHECK(entries_of(&one, seed, offset) == wanted && entries_of(&extended, seed, offset) == wanted);
        seeds += wanted;
    }
    CHECK(seeds > 0 && one.entry_count == seeds && extended.entry_count == seeds);
    SeedTable *tables[] = {&one, &three, &first, &extended};
    for (size_t i = 0; i < 4; i++)
        seed_table_free(tables[i]);
    free(blocks);
}

static void test_far_positions(void) {
    SeedEntry entry = entry_of(2047, true, GENOMES_MAX_BASES - 3);
    CHECK(entry_tag(entry) == 2047 && entry_reversed(entry) && entry_position(entry) == GENOMES_MAX_BASES - 3);
}

int main(void) {
    Random random = test_random();
    test_packing(&random);
    test_store(&random);
    test_seeds(&random);
    test_alignment(&random);
    test_masks(&random);
    test_table(3, &random);
    test_table(15, &random);
    test_table(GENOMES, &random);
    test_far_positions();
    return 0;
}
