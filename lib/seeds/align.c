#include "lib/seeds/align.h"

#include "lib/math/cpu.h"
#include "lib/seeds/band.h"

enum {
    STEP = 8,
    STEPS_IN_BLOCK = BLOCK_BASES / STEP,
    PLACES = 64, /* more than the steps in a window */
    /* Gaps are tried if this much of a perfect score is missing, and if so many bases start a run of matches on one
     * of the nearest diagonals. Chance gives that in about one window in a hundred. */
    GAPS_MIN_LOSS = 16,
    GAPS_MIN_RUNS = 3,
    GAPS_RUN = 8,
    NEAR_DIAGONALS = 8,
    GAPPED_MIN_SCORE = 48, /* gaps give chance more room */
    /* Of the 64 bases around a seed, chance leaves 30 or more different. */
    FLANK_BASES = (BLOCK_BASES - SEED_SPAN) / 2,
    FLANKS_MAX_MISMATCHES = 24,
    FLANK_RUN = 6,
};
static const uint64_t ONE_IN_BYTES = 0x0101010101010101;

/* A window beside what it faces. `changes` is the read's planes xor the genome's; a transition changes both. */
typedef struct {
    BaseBlock changes[WINDOW_BLOCKS];
    uint64_t compared[WINDOW_BLOCKS], gaps[WINDOW_BLOCKS];
} Comparison;

/* Each byte becomes the count of its set bits. */
ALWAYS_INLINE uint64_t count_in_bytes(uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    return (bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f;
}

/* The part of [from, to) that falls in a block, as a mask. */
ALWAYS_INLINE uint64_t range_in_block(unsigned from, unsigned to, unsigned block) {
    unsigned first = block * BLOCK_BASES;
    return low_bits(to > first ? to - first : 0) & ~low_bits(from > first ? from - first : 0);
}

ALWAYS_INLINE void fetch_facing(const BaseBlock *genomes, Diagonal diagonal, unsigned blocks, BaseBlock *facing) {
    for (unsigned b = 0; b <= blocks; b++)
        facing[b] = facing_bases(genomes, diagonal, (long)b * BLOCK_BASES - BAND_REACH);
}

ALWAYS_INLINE BaseBlock changes_in(const Window *window, const BaseBlock *facing, unsigned block, int shift) {
    BaseBlock genome = bases_at(facing + block, (uint64_t)(BAND_REACH + shift) % BLOCK_BASES);
    return (BaseBlock){genome.strong ^ window->blocks[block].strong, genome.keto ^ window->blocks[block].keto};
}

/* The running sum's lowest point and its greatest rise since are kept with their places in the low bits, so that min
 * and max track them without branches. */
ALWAYS_INLINE void find_segment(const Comparison *with, unsigned blocks, int mismatch, int gap, Segment *segment) {
    enum { OFFSET = 128 }; /* keeps each byte's sum positive */
    int sum = 0, lowest = 0, best = 0;
    for (unsigned b = 0; b < blocks; b++) {
        uint64_t differ = (with->changes[b].strong | with->changes[b].keto) & with->compared[b];
        uint64_t gains = OFFSET * ONE_IN_BYTES + count_in_bytes(with->compared[b]) -
                         (uint64_t)(1 + mismatch) * count_in_bytes(differ) -
                         (uint64_t)gap * count_in_bytes(with->gaps[b]);
        for (unsigned step = 0; step < STEPS_IN_BLOCK; step++, gains >>= STEP) {
            int end = (int)(b * STEPS_IN_BLOCK + step + 1);
            sum += ((int)(uint8_t)gains - OFFSET) * PLACES * PLACES;
            int here = sum - end * PLACES, rise = sum - lowest + PLACES - 1 - end;
            lowest = here < lowest ? here : lowest;
            best = rise > best ? rise : best;
        }
    }
    segment->start = (unsigned)(best / PLACES % PLACES) * STEP;
    segment->end = (unsigned)(PLACES - 1 - best % PLACES) * STEP;
    segment->counts = (AlignmentCounts){.score = best / (PLACES * PLACES)};
}

/* Codon positions are the genome's, so a gap does not put them out of step. */
ALWAYS_INLINE void count_phases(const Comparison *with, const PathStretch *stretches, size_t count, Segment *segment) {
    const uint64_t every_third = 0x9249249249249249;
    int by_phase[3] = {0};
    bool seen = false;
    for (const PathStretch *stretch = stretches; stretch < stretches + count; stretch++) {
        if (stretch->end <= segment->start || stretch->start >= segment->end)
            continue;
        segment->start_shift = stretch->shift;
        segment->end_shift = seen ? segment->end_shift : stretch->shift;
        seen = true;
        for (unsigned b = stretch->start / BLOCK_BASES; b * BLOCK_BASES < stretch->end; b++) {
            uint64_t differ = (with->changes[b].strong | with->changes[b].keto) & with->compared[b] &
                              range_in_block(stretch->start, stretch->end, b);
            for (unsigned phase = 0; phase < 3; phase++) /* a block is one base more than whole codons */
                by_phase[(phase + b + (unsigned)(BAND_REACH + stretch->shift)) % 3] +=
                    __builtin_popcountll(differ & every_third << phase);
        }
    }
    AlignmentCounts *counts = &segment->counts;
    for (unsigned phase = 0; phase < 3; phase++) {
        counts->mismatches += by_phase[phase];
        counts->periodicity += by_phase[phase] * (by_phase[phase] - by_phase[(phase + 1) % 3] - 1);
        if (by_phase[phase] > counts->wobble_mismatches)
            counts->wobble_mismatches = by_phase[phase];
    }
}

/* Narrows the comparison to the segment. */
ALWAYS_INLINE void count_changes(const Window *window, Comparison *with, unsigned blocks, const PathStretch *stretches,
                                 size_t count, Segment *segment) {
    AlignmentCounts *counts = &segment->counts;
    for (unsigned b = 0; b < blocks; b++) {
        const uint64_t inside = range_in_block(segment->start, segment->end, b);
        uint64_t compared = with->compared[b] &= inside, gaps = with->gaps[b] &= inside;
        uint64_t strong = with->changes[b].strong & compared, keto = with->changes[b].keto & compared;
        counts->bases += __builtin_popcountll(window->known[b] & (compared | gaps));
        counts->gaps += __builtin_popcountll(gaps);
        counts->transversions += __builtin_popcountll(strong ^ keto);
        counts->gc_gain += 2 * __builtin_popcountll(strong & window->blocks[b].strong) - __builtin_popcountll(strong);
    }
    counts->squared_bases = counts->bases * counts->bases;
    count_phases(with, stretches, count, segment);
    Segment strict;
    strict.counts.score = counts->score;
    if (counts->mismatches || counts->gaps)
        find_segment(with, blocks, STRICT_PENALTY, STRICT_PENALTY, &strict);
    counts->strict_score = strict.counts.score;
}

/* The starts of runs of 5 to 8 bits. */
ALWAYS_INLINE uint64_t runs_of(unsigned length, uint64_t bits) {
    bits &= bits >> 1;
    bits &= bits >> 2;
    return bits & bits >> (length - 4);
}

/* The starts of such runs of matches on the nearest diagonals, but not on the middle one. */
ALWAYS_INLINE uint64_t near_runs(unsigned length, BaseBlock read, uint64_t compared, BaseBlock first,
                                 BaseBlock second) {
    static const uint64_t offsets[NEAR_DIAGONALS] = {BAND_REACH - 4, BAND_REACH - 3, BAND_REACH - 2, BAND_REACH - 1,
                                                     BAND_REACH + 1, BAND_REACH + 2, BAND_REACH + 3, BAND_REACH + 4};
    uint64_t starts = 0;
#pragma GCC unroll 1
    for (size_t d = 0; d < NEAR_DIAGONALS; d++) {
        uint64_t strong = first.strong >> offsets[d] | second.strong << (BLOCK_BASES - offsets[d]);
        uint64_t keto = first.keto >> offsets[d] | second.keto << (BLOCK_BASES - offsets[d]);
        starts |= runs_of(length, compared & ~((strong ^ read.strong) | (keto ^ read.keto)));
    }
    return starts;
}

ALWAYS_INLINE bool neighbours_match(const Window *window, const BaseBlock *facing, const Comparison *straight,
                                    unsigned blocks) {
    int runs = 0;
    for (unsigned b = 0; b < blocks; b++)
        runs += __builtin_popcountll(
            near_runs(GAPS_RUN, window->blocks[b], straight->compared[b], facing[b], facing[b + 1]) &
            ~runs_of(GAPS_RUN, ~(straight->changes[b].strong | straight->changes[b].keto)));
    return runs >= GAPS_MIN_RUNS;
}

VECTORISED(check_flanks,
           (const Window *window, const BaseBlock *genomes, Diagonal diagonal, unsigned seed, bool *match),
           (window, genomes, diagonal, seed, match)) {
    const unsigned start = (unsigned)min_size(seed - min_size(seed, FLANK_BASES), window->length - BLOCK_BASES);
    const BaseBlock read = bases_at(window->blocks, start), genome = facing_bases(genomes, diagonal, start);
    const uint64_t *known = window->known + start / BLOCK_BASES, flanks = ~(low_bits(SEED_SPAN) << (seed - start));
    const uint64_t differ = (read.strong ^ genome.strong) | (read.keto ^ genome.keto);
    const BaseBlock before = {genome.strong << BAND_REACH, genome.keto << BAND_REACH};
    const BaseBlock after = {genome.strong >> BAND_REACH, genome.keto >> BAND_REACH};
    *match =
        __builtin_popcountll(differ & bits_from(known[0], known[1], start % BLOCK_BASES)) <= FLANKS_MAX_MISMATCHES ||
        near_runs(FLANK_RUN, read, flanks, before, after);
}

bool flanks_match(const Window *window, const BaseBlock *genomes, Diagonal diagonal, unsigned seed_start) {
    bool match = true;
    if (window->length >= BLOCK_BASES)
        check_flanks(window, genomes, diagonal, seed_start, &match);
    return match;
}

/* Replaces the segment if gaps give a better one. That is counted at once, for its path is dear to find again. */
ALWAYS_INLINE void align_with_gaps(const Window *window, const BaseBlock *facing, const Comparison *straight,
                                   unsigned blocks, Segment *segment) {
    AlignmentPath path;
    Comparison with = {0};
    band_align(window, facing, &path);
    for (const PathStretch *stretch = path.stretches; stretch < path.stretches + path.count; stretch++)
        for (unsigned b = stretch->start / BLOCK_BASES; b * BLOCK_BASES < stretch->end; b++) {
            const uint64_t inside = range_in_block(stretch->start, stretch->end, b) & straight->compared[b];
            const BaseBlock changes = changes_in(window, facing, b, stretch->shift);
            with.changes[b].strong |= changes.strong & inside;
            with.changes[b].keto |= changes.keto & inside;
            with.compared[b] |= inside;
        }
    for (unsigned b = 0; b < blocks; b++)
        with.gaps[b] = path.gaps[b] & straight->compared[b];
    Segment gapped = *segment;
    find_segment(&with, blocks, 1, GAP_PENALTY, &gapped);
    if (gapped.counts.score <= segment->counts.score || gapped.counts.score < GAPPED_MIN_SCORE)
        return;
    *segment = gapped;
    count_changes(window, &with, blocks, path.stretches, path.count, segment);
}

/* Returns the bases that are compared. */
ALWAYS_INLINE int compare_straight(const Window *window, const BaseBlock *facing, unsigned blocks, unsigned from,
                                   unsigned to, Comparison *straight) {
    int bases = 0;
    for (unsigned b = 0; b < blocks; b++) {
        straight->changes[b] = changes_in(window, facing, b, 0);
        straight->compared[b] = window->known[b] & range_in_block(from, to, b);
        bases += __builtin_popcountll(straight->compared[b]);
    }
    return bases;
}

KERNEL(window_align,
       (const Window *window, const BaseBlock *genomes, Diagonal diagonal, unsigned from, unsigned to,
        Segment *segment),
       (window, genomes, diagonal, from, to, segment)) {
    const unsigned blocks = (unsigned)blocks_for(window->length);
    BaseBlock facing[FACING_BLOCKS] = {0};
    Comparison straight = {0};
    fetch_facing(genomes, diagonal, blocks, facing);
    const int perfect = compare_straight(window, facing, blocks, from, to, &straight);
    segment->start_shift = segment->end_shift = 0;
    find_segment(&straight, blocks, 1, 0, segment);
    if (segment->counts.score + GAPS_MIN_LOSS <= perfect && neighbours_match(window, facing, &straight, blocks))
        align_with_gaps(window, facing, &straight, blocks, segment);
    segment->end = (unsigned)min_size(segment->end, to);
}

KERNEL(segment_count, (const Window *window, const BaseBlock *genomes, Diagonal diagonal, Segment *segment),
       (window, genomes, diagonal, segment)) {
    if (segment->counts.bases)
        return;
    const unsigned blocks = (unsigned)blocks_for(window->length);
    BaseBlock facing[FACING_BLOCKS] = {0};
    Comparison straight = {0};
    fetch_facing(genomes, diagonal, blocks, facing);
    compare_straight(window, facing, blocks, segment->start, segment->end, &straight);
    count_changes(window, &straight, blocks, &(PathStretch){0, (uint16_t)window->length, 0}, 1, segment);
}
