#include "lib/seeds/align.h"

#include "lib/math/cpu.h"

enum { STEP = 8, STEPS_IN_BLOCK = BLOCK_BASES / STEP, PLACES = 64 /* more than the steps in a window */ };
static const uint64_t EIGHT_IN_BYTES = 0x0808080808080808;

void window_pack(const char *letters, size_t length, Window *window) {
    *window = (Window){.length = (unsigned)length};
    for (size_t start = 0, b = 0; start < length; start += BLOCK_BASES, b++)
        window->known[b] = bases_pack(letters + start, length - start, &window->blocks[b]);
}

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

ALWAYS_INLINE BaseBlock facing_bases(const BaseBlock *genomes, Diagonal diagonal, uint64_t start) {
    if (!diagonal.reversed)
        return bases_at(genomes, diagonal.origin + start);
    return bases_reverse_complement(bases_at(genomes, diagonal.origin - start - (BLOCK_BASES - 1)));
}

/* `changes` is the read's planes xor the genome's. A transition changes both planes. */
ALWAYS_INLINE void count_mismatches(Segment *segment, const Window *window, const BaseBlock *changes) {
    const uint64_t every_third = 0x9249249249249249;
    unsigned by_phase[3] = {0};
    int strict = 0, best_strict = 0;
    for (unsigned b = segment->start / BLOCK_BASES; b * BLOCK_BASES < segment->end; b++) {
        uint64_t inside = window->known[b] & range_in_block(segment->start, segment->end, b);
        uint64_t strong = changes[b].strong & inside, keto = changes[b].keto & inside;
        for (unsigned phase = 0; phase < 3; phase++) /* a block is one base more than whole codons */
            by_phase[(phase + b) % 3] += (unsigned)__builtin_popcountll((strong | keto) & every_third << phase);
        segment->transversions += (unsigned)__builtin_popcountll(strong ^ keto);
        segment->gc_gain += 2 * __builtin_popcountll(strong & window->blocks[b].strong) - __builtin_popcountll(strong);
        uint64_t bases = count_in_bytes(inside), wrong = count_in_bytes(strong | keto);
        for (unsigned step = 0; step < STEPS_IN_BLOCK; step++, bases >>= STEP, wrong >>= STEP) {
            strict += (uint8_t)bases - (1 + STRICT_PENALTY) * (uint8_t)wrong;
            strict = strict > 0 ? strict : 0;
            best_strict = strict > best_strict ? strict : best_strict;
        }
    }
    segment->strict_score = (unsigned)best_strict;
    for (unsigned phase = 0; phase < 3; phase++) {
        segment->mismatches += by_phase[phase];
        if (by_phase[phase] > segment->wobble_mismatches)
            segment->wobble_mismatches = by_phase[phase];
    }
}

KERNEL(window_align,
       (const Window *window, const BaseBlock *genomes, Diagonal diagonal, unsigned from, unsigned to,
        Segment *segment),
       (window, genomes, diagonal, from, to, segment)) {
    BaseBlock changes[WINDOW_BLOCKS] = {0};
    /* The running sum's lowest point and its greatest rise since are kept with their places in the low bits, so that
     * min and max track them without branches. */
    int sum = 0, lowest = 0, best = 0;
    for (unsigned b = 0; b * BLOCK_BASES < to; b++) {
        uint64_t compared = window->known[b] & range_in_block(from, to, b);
        BaseBlock facing = facing_bases(genomes, diagonal, (uint64_t)b * BLOCK_BASES);
        changes[b] = (BaseBlock){facing.strong ^ window->blocks[b].strong, facing.keto ^ window->blocks[b].keto};
        uint64_t differ = changes[b].strong | changes[b].keto;
        uint64_t gains = count_in_bytes(compared & ~differ) + EIGHT_IN_BYTES - count_in_bytes(compared & differ);
        for (unsigned step = 0; step < STEPS_IN_BLOCK; step++, gains >>= STEP) {
            int end = (int)(b * STEPS_IN_BLOCK + step + 1);
            sum += ((int)(uint8_t)gains - STEP) * PLACES * PLACES;
            int here = sum - end * PLACES, rise = sum - lowest + PLACES - 1 - end;
            lowest = here < lowest ? here : lowest;
            best = rise > best ? rise : best;
        }
    }
    *segment = (Segment){.start = (unsigned)(best / PLACES % PLACES) * STEP,
                         .end = (unsigned)(PLACES - 1 - best % PLACES) * STEP,
                         .score = best / (PLACES * PLACES)};
    if (segment->score >= SEGMENT_MIN_SCORE)
        count_mismatches(segment, window, changes);
}
