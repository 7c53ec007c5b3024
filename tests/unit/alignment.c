/* The bit-parallel alignments and the joining of mates, each against a letter-by-letter version. */
#include <string.h>

#include "lib/dna/genomes.h"
#include "lib/dna/mutate.h"
#include "lib/seeds/band.h"
#include "lib/seeds/insert.h"
#include "lib/seeds/rescue.h"
#include "tests/unit/check.h"

enum { ROUNDS = 500, MARGIN = GENOMES_MARGIN_BLOCKS * BLOCK_BASES, GENOME = 4 * MARGIN };

static char genome[GENOME];
static Genomes genomes;

/* The letters that a window faces from a random place and strand on, and their diagonal. */
static Diagonal draw_facing(char *facing, unsigned length, Random *random) {
    const unsigned at = MARGIN + random_below(random, MARGIN);
    const bool reversed = random_below(random, 2);
    memcpy(facing, genome + at, length);
    reverse_complement(facing, reversed ? length : 0);
    return (Diagonal){MARGIN + (reversed ? at + length - 1 : at), reversed};
}

static AlignmentCounts count_by_letter(const char *read, const char *facing, unsigned start, unsigned end) {
    AlignmentCounts counts = {0};
    int by_phase[3] = {0};
    for (unsigned i = start; i < end; i++) {
        bool differs = read[i] != 'N' && read[i] != facing[i];
        counts.score += read[i] == 'N' ? 0 : differs ? -1 : 1;
        counts.bases += read[i] != 'N';
        counts.mismatches += differs;
        by_phase[i % 3] += differs;
        counts.transversions += differs && !strchr("AG", read[i]) != !strchr("AG", facing[i]);
        counts.gc_gain += differs ? !!strchr("CG", read[i]) - !!strchr("CG", facing[i]) : 0;
    }
    const double across = by_phase[0] - (by_phase[1] + by_phase[2]) / 2.0,
                 up = sqrt(0.75) * (by_phase[1] - by_phase[2]);
    counts.periodicity = (int)lround(across * across + up * up) - counts.mismatches;
    counts.wobble_mismatches = (int)max_size(by_phase[0], max_size(by_phase[1], by_phase[2]));
    counts.squared_bases = counts.bases * counts.bases;
    return counts;
}

static int best_by_letter(const char *read, const char *facing, unsigned from, unsigned to, int penalty) {
    int best = 0;
    for (unsigned start = from; start < to; start += 8)
        for (unsigned end = start + 8; end < to + 8; end += 8) {
            AlignmentCounts part = count_by_letter(read, facing, start, min_size(end, to));
            int score = part.score - (penalty - 1) * part.mismatches;
            best = score > best ? score : best;
        }
    return best;
}

static void test_ungapped(Random *random) {
    int compared = 0;
    for (int round = 0; round < ROUNDS; round++) {
        char facing[WINDOW_BASES], read[WINDOW_BASES];
        const unsigned length = 1 + random_below(random, WINDOW_BASES);
        const Diagonal diagonal = draw_facing(facing, length, random);
        mutate_bases(memcpy(read, facing, length), length, 0.3 * random_unit(random), 0.5, random);
        random_letters(read, random_below(random, length / 2 + 1), random);
        read[random_below(random, length)] = 'N';
        Window window;
        Segment got;
        window_pack(read, length, &window);
        window_align(&window, genomes.blocks, diagonal, 0, length, &got);
        const int best = best_by_letter(read, facing, 0, length, 1);
        CHECK(got.counts.score >= best);
        if (got.counts.bases) /* by chance, gaps gave more */
            continue;
        segment_count(&window, genomes.blocks, diagonal, &got);
        AlignmentCounts expected = count_by_letter(read, facing, got.start, got.end);
        expected.strict_score = best_by_letter(read, facing, got.start, got.end, STRICT_PENALTY);
        CHECK(got.counts.score == best && memcmp(&got.counts, &expected, sizeof expected) == 0);
        compared++;
    }
    CHECK(compared > 0.9 * ROUNDS);
}

/* The fewest edits that turn the read into any stretch of the text, by the textbook's table. */
static int fewest_edits(const char *read, size_t length, const char *text, size_t text_length) {
    int row[FACING_BLOCKS * BLOCK_BASES + 1] = {0}, least = INT32_MAX;
    for (size_t i = 0; i < length; i++) {
        int corner = row[0]++;
        for (size_t j = 1; j <= text_length; j++) {
            int cell = (int)min_size(corner + (read[i] != text[j - 1]), min_size(row[j], row[j - 1]) + 1);
            corner = row[j];
            row[j] = cell;
        }
    }
    for (size_t j = 0; j <= text_length; j++)
        least = row[j] < least ? row[j] : least;
    return least;
}

static void test_band(Random *random) {
    for (int round = 0; round < ROUNDS; round++) {
        char text[FACING_BLOCKS * BLOCK_BASES], read[WINDOW_BASES];
        BaseBlock facing[FACING_BLOCKS];
        random_letters(text, sizeof text, random);
        for (size_t b = 0; b < FACING_BLOCKS; b++)
            bases_pack(text + b * BLOCK_BASES, BLOCK_BASES, &facing[b]);
        size_t length = 100 + random_below(random, WINDOW_BASES - 99);
        memcpy(read, text + BAND_REACH - 4 + random_below(random, 8), length);
        length = add_read_errors(read, length, 0.12 * random_unit(random), 0.6, random);
        Window window;
        AlignmentPath path;
        window_pack(read, length, &window);
        band_align(&window, facing, &path);
        int edits = 0, start = (int)length, shift = path.stretches[0].shift;
        for (const PathStretch *stretch = path.stretches; stretch < path.stretches + path.count; stretch++) {
            const int inserted = start - stretch->end, deleted = shift - stretch->shift + inserted;
            edits += inserted + (stretch > path.stretches ? deleted : 0);
            for (int i = stretch->start; i < stretch->end; i++)
                edits += read[i] != text[BAND_REACH + i + stretch->shift];
            start = stretch->start;
            shift = stretch->shift;
        }
        CHECK(edits + start == fewest_edits(read, length, text, sizeof text));
    }
}

/* Wobble changes keep their codon position across a gap, and the segment's ends say how far the gap moved it. */
static void test_gapped(Random *random) {
    for (int round = 0; round < ROUNDS; round++) {
        enum { LENGTH = 200, CUT = 100, CHANGES = 10 };
        char read[LENGTH + 2];
        const Diagonal diagonal = draw_facing(read, sizeof read, random);
        for (int i = 0; i < CHANGES; i++) {
            char *base = &read[i < CHANGES / 2 ? 30 + 9 * i : 90 + 9 * i];
            *base = *base == 'A' ? 'C' : 'A';
        }
        memmove(read + CUT, read + CUT + 1, LENGTH - CUT);
        Window window;
        Segment got;
        window_pack(read, LENGTH, &window);
        window_align(&window, genomes.blocks, diagonal, 0, LENGTH, &got);
        CHECK(got.counts.gaps == 1 && got.counts.mismatches == CHANGES && got.counts.wobble_mismatches == CHANGES);
        CHECK(got.counts.score == LENGTH - 2 * CHANGES - GAP_PENALTY && got.start_shift == 0 && got.end_shift == 1);
    }
}

static void test_rescue(Random *random) {
    int by_chance = 0;
    for (int round = 0; round < ROUNDS; round++) {
        char read[BLOCK_BASES];
        const Diagonal truth = draw_facing(read, sizeof read, random);
        mutate_bases(read, sizeof read, 0.1, 0.5, random);
        Window window;
        window_pack(read, sizeof read, &window);
        Diagonal found = diagonal_moved(truth, -(long)random_below(random, RESCUE_DIAGONALS));
        CHECK(rescue_window(&window, genomes.blocks, &found) && found.origin == truth.origin);
        random_letters(read, sizeof read, random);
        window_pack(read, sizeof read, &window);
        by_chance += rescue_window(&window, genomes.blocks, &found);
    }
    CHECK(by_chance < ROUNDS / 50);
}

static void check_piece(const PackedRead *piece, const char *letters, size_t length) {
    CHECK(piece->length == length);
    for (size_t i = 0; i < length; i++) {
        const ReadBlock block = packed_read_at(piece, (long)i);
        CHECK((block.known & 1) && base_letter((block.bases.strong & 1) | (block.bases.keto & 1) << 1) == letters[i]);
    }
}

/* Mates of any lengths give their insert, whatever follows it, if they overlap by 20 bases or more. */
static void test_inserts(Random *random) {
    for (int round = 0; round < 4 * ROUNDS; round++) {
        char insert[2 * SHORT_READ_BASES], letters[2][SHORT_READ_BASES];
        const size_t length = 20 + random_below(random, sizeof insert - 19);
        random_letters(insert, sizeof insert, random);
        Sequence mates[2];
        for (size_t m = 0; m < 2; m++) {
            mates[m] = (Sequence){.bases = letters[m], .length = 30 + random_below(random, SHORT_READ_BASES - 29)};
            random_letters(letters[m], SHORT_READ_BASES, random);
            memcpy(letters[m], insert, min_size(length, mates[m].length));
            reverse_complement(insert, length);
        }
        PackedRead pieces[2];
        const size_t count = insert_pieces(&(ReadPair){mates, 2, 0}, pieces), bases = mates[0].length + mates[1].length;
        reverse_complement(insert, mates[1].length > mates[0].length ? length : 0);
        if (bases >= length + 20)
            check_piece(pieces, insert, length);
        CHECK(bases >= length + 20 ? count == 1 : bases > length + 10 || count == 2);
    }
    const char *read = "GATTACAGGCATTCGATTTCAGGACTAAGATCGGAAGAGCACACGTCTGAAGGGGGGGGGG";
    PackedRead pieces[2];
    CHECK(insert_pieces(&(ReadPair){&(Sequence){.bases = read, .length = strlen(read)}, 1, 0}, pieces) == 1);
    check_piece(pieces, read, 27);
}

int main(void) {
    Random random = test_random();
    random_letters(genome, GENOME, &random);
    genomes_append_letters(&genomes, genome, GENOME, 0);
    test_ungapped(&random);
    test_band(&random);
    test_gapped(&random);
    test_rescue(&random);
    test_inserts(&random);
    genomes_free(&genomes);
    return 0;
}
