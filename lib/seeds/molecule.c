#include "lib/seeds/molecule.h"

#include "lib/seeds/insert.h"

enum { SAMPLED_RUN = 4 }; /* windows in a row, so that an alignment can be carried from one to the next */

void window_pack(const char *letters, size_t length, Window *window) {
    *window = (Window){.length = (uint32_t)length};
    for (size_t start = 0, b = 0; start < length; start += BLOCK_BASES, b++)
        window->known[b] = bases_pack(letters + start, length - start, &window->blocks[b]);
}

static Window *add_window(Molecules *molecules) {
    Window *window = (Window *)buffer_reserve(&molecules->windows, sizeof *window);
    molecules->windows.length += sizeof *window;
    return window;
}

static void add_short_read(Molecules *molecules, const PackedRead *read) {
    for (size_t left = pieces_of(read->length, WINDOW_BASES), start = 0; left; left--) {
        Window *window = add_window(molecules);
        const uint32_t length = (uint32_t)(left == 1 ? read->length - start : (read->length - start) / left);
        *window = (Window){.length = length, .follows = start > 0};
        for (size_t b = 0; b * BLOCK_BASES < length; b++) {
            ReadBlock block = packed_read_at(read, (long)(start + b * BLOCK_BASES));
            uint64_t inside = low_bits(length - b * BLOCK_BASES);
            window->blocks[b] = (BaseBlock){block.bases.strong & inside, block.bases.keto & inside};
            window->known[b] = block.known & inside;
        }
        start += length;
    }
}

/* Returns how many bases it skips. */
static size_t add_long_read(Molecules *molecules, const Sequence *read) {
    const size_t count = min_size(pieces_of(read->length, WINDOW_BASES), READ_MAX_WINDOWS);
    const size_t skipped = read->length - min_size(read->length, count * WINDOW_BASES);
    for (size_t w = 0, end = 0; w < count; w++) {
        size_t before = skipped * (w / SAMPLED_RUN) / (READ_MAX_WINDOWS / SAMPLED_RUN - 1);
        size_t start = before + (read->length - skipped) * w / count;
        bool follows = w > 0 && start == end;
        end = before + (read->length - skipped) * (w + 1) / count;
        Window *window = add_window(molecules);
        window_pack(read->bases + start, end - start, window);
        window->follows = follows;
    }
    return skipped;
}

/* MISREAD_SCALE times each Phred quality's chance of error. Those up to 3 are flags or fillers, and say nothing. */
enum { GOOD_QUALITY = 32 };
static const uint16_t MISREADS[GOOD_QUALITY + 1] = {0,   0,   0,   0,   1631, 1295, 1029, 817, 649, 516, 410,
                                                    325, 258, 205, 163, 130,  103,  82,   65,  52,  41,  33,
                                                    26,  21,  16,  13,  10,   8,    6,    5,   4,   3,   0};

/* Of each mate's first bases, up to `kept`. */
static uint8_t expected_misreads(const ReadPair *pair, size_t kept) {
    size_t sum = 0, bases = 0;
    for (const Sequence *mate = pair->mates; mate < pair->mates + pair->mate_count; mate++) {
        const size_t length = min_size(mate->length, kept);
        for (size_t i = 0; mate->quality && i < length; i++)
            sum += MISREADS[min_size((uint8_t)(mate->quality[i] - '!'), GOOD_QUALITY)];
        bases += length;
    }
    return (uint8_t)min_size(sum / max_size(1, bases), UINT8_MAX);
}

void molecules_add(Molecules *molecules, const ReadPair *pair) {
    Molecule molecule = {.first_window = (uint32_t)(molecules->windows.length / sizeof(Window))};
    PackedRead pieces[2];
    const size_t piece_count = insert_pieces(pair, pieces);
    for (size_t i = 0; i < piece_count; i++)
        add_short_read(molecules, &pieces[i]);
    size_t skipped = 0;
    for (size_t i = 0; piece_count == 0 && i < pair->mate_count; i++)
        skipped += add_long_read(molecules, &pair->mates[i]);
    molecule.skipped = (uint32_t)min_size(skipped, low_bits(SKIPPED_BITS));
    if (piece_count > 0) /* joined mates give about half of the insert each */
        molecule.misread = expected_misreads(pair, piece_count == 2 ? SIZE_MAX : pieces[0].length / pair->mate_count);
    molecule.window_count = (uint32_t)(molecules->windows.length / sizeof(Window)) - molecule.first_window;
    molecule.is_pair = piece_count == 2 && molecule.window_count == 2 && pieces[1].length >= BLOCK_BASES;
    buffer_append(&molecules->molecules, &molecule, sizeof molecule);
}

void molecules_find_seeds(Molecules *molecules, unsigned reach) {
    Buffer *seeds = &molecules->seeds;
    seeds->length = 0;
    buffer_reserve(seeds, 0);
    for (size_t m = 0; m < molecules_count(molecules); m++) {
        Molecule *molecule = molecule_at(molecules, m);
        molecule->first_seed = (uint32_t)(seeds->length / sizeof(Seed));
        molecule->bases = 0;
        for (size_t w = 0; w < molecule->window_count; w++) {
            const Window *window = molecule_windows(molecules, molecule) + w;
            Seed *listed = (Seed *)buffer_reserve(seeds, SEED_SCAN_BASES * sizeof(Seed));
            size_t count =
                seeds_list(reach, window->blocks, max_size(window->length + 1, SEED_SPAN) - SEED_SPAN, listed);
            for (size_t i = 0; i < count; i++)
                listed[i] |= w << 8;
            seeds->length += count * sizeof(Seed);
            for (size_t b = 0; b < WINDOW_BLOCKS; b++)
                molecule->bases += (uint32_t)__builtin_popcountll(window->known[b]);
        }
        molecule->seed_count = (uint32_t)(seeds->length / sizeof(Seed)) - molecule->first_seed;
    }
}

void molecules_clear(Molecules *molecules) {
    molecules->molecules.length = molecules->windows.length = molecules->seeds.length = 0;
}

void molecules_free(Molecules *molecules) {
    buffer_free(&molecules->molecules);
    buffer_free(&molecules->windows);
    buffer_free(&molecules->seeds);
}
