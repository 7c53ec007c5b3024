#include "lib/seeds/candidates.h"

#include <stdlib.h>

#include "lib/math/cpu.h"
#include "lib/seeds/band.h"
#include "lib/seeds/mask.h"

enum {
    GOOD_SCORE = 36, /* chance seldom gives a window this, even in a mammal's genome */
    LONG_SCORE = 72, /* the repeats that are left in the genomes give less */
};

/* A repeat in a read can match one that was too short to be masked in the genomes. */
static int bases_in_repeats(const Window *window, const Segment *segment) {
    const unsigned length = (unsigned)min_size(segment->end, window->length) - segment->start;
    BaseBlock blocks[WINDOW_BLOCKS + 1] = {0};
    uint64_t usable[WINDOW_BLOCKS + 1];
    memset(usable, 0xff, sizeof usable);
    for (unsigned b = 0; b * BLOCK_BASES < length; b++)
        blocks[b] = bases_at(window->blocks, segment->start + b * BLOCK_BASES);
    mask_low_complexity(blocks, length, usable);
    int masked = 0;
    for (unsigned b = 0; b * BLOCK_BASES < length; b++)
        masked += __builtin_popcountll(~usable[b]);
    return masked;
}

bool candidate_align(Candidate *candidate, const Genomes *genomes, const Window *window) {
    window_align(window, genomes->blocks, candidate->diagonal, 0, window->length, &candidate->segment);
    const int least = (int)max_size(SEGMENT_MIN_SCORE, min_size(GOOD_SCORE, 3 * window->length / 4));
    int32_t *score = &candidate->segment.counts.score;
    if (*score < least || (*score < LONG_SCORE && *score - bases_in_repeats(window, &candidate->segment) < least))
        *score = 0;
    return candidate_is_good(candidate);
}

/* Finds the seed among the 64 starts of a block, on either strand. A few of its bases rule out nearly all. */
ALWAYS_INLINE bool locate_seed(const BaseBlock *genomes, uint32_t block, const Window *window, unsigned start,
                               Diagonal *diagonal) {
    static const unsigned tested[] = {0, 7, 12, 13, 18, 25}; /* their own mirror image */
    const BaseBlock own = bases_at(window->blocks, start), *pair = genomes + block;
    uint64_t not_forward = 0, not_reversed = 0;
#pragma GCC unroll 8
    for (size_t t = 0; t < COUNT_OF(tested); t++) {
        const BaseBlock there = bases_at(pair, tested[t]);
        const unsigned i = tested[t], mirrored = SEED_SPAN - 1 - i;
        not_forward |= (there.strong ^ -(own.strong >> i & 1)) | (there.keto ^ -(own.keto >> i & 1));
        not_reversed |= (there.strong ^ -(own.strong >> mirrored & 1)) | (there.keto ^ -(~own.keto >> mirrored & 1));
    }
    for (uint64_t left = ~(not_forward & not_reversed); left; left &= left - 1) {
        const unsigned offset = (unsigned)__builtin_ctzll(left);
        const uint64_t word = seed_word(bases_at(pair, offset)), position = (uint64_t)block * BLOCK_BASES + offset;
        const bool reversed = word != seed_word(own);
        *diagonal = (Diagonal){reversed ? position + SEED_SPAN - 1 + start : position - start, reversed};
        if (!reversed || word == seed_word_reversed(seed_word(own)))
            return true;
    }
    return false;
}

ALWAYS_INLINE uint64_t block_of_seed(Diagonal diagonal, unsigned start) {
    return (diagonal.reversed ? diagonal.origin - start - (SEED_SPAN - 1) : diagonal.origin + start) / BLOCK_BASES;
}

ALWAYS_INLINE bool has_seed(const Candidate *known, unsigned start, uint32_t block) {
    const uint64_t *differing = known->segment.differing + start / BLOCK_BASES;
    return block_of_seed(known->diagonal, start) == block &&
           (bits_from(differing[0], differing[1], start % BLOCK_BASES) & SEED_BASES) == 0;
}

/* Whether the known alignment went by way of this diagonal, or had the choice. */
ALWAYS_INLINE bool passes_by(const Candidate *known, Diagonal diagonal, unsigned start) {
    return known->segment.counts.gaps && known->diagonal.reversed == diagonal.reversed &&
           diagonal.origin - known->diagonal.origin + BAND_REACH / 2 <= BAND_REACH && start >= known->segment.start &&
           start < known->segment.end;
}

ALWAYS_INLINE uint32_t *recent_at(Candidates *candidates, uint64_t block, size_t mask) {
    return &candidates->recent[(uint32_t)block * 0x9e3779b1U >> 16 & mask];
}

KERNEL(candidates_find,
       (Candidates * candidates, const Genomes *genomes, const Window *windows, const Seed *seeds, const Hit *hits,
        size_t hit_count),
       (candidates, genomes, windows, seeds, hits, hit_count)) {
    const size_t mask = hit_count < RECENT_BLOCKS / 256 ? RECENT_BLOCKS / 32 - 1 : RECENT_BLOCKS - 1;
    const uint64_t end_block = genomes->starts[genomes->count] / BLOCK_BASES;
    candidates->count = 0;
    for (const Hit *hit = hits; hit < hits + hit_count; hit++) {
        const unsigned w = seed_window(seeds[hit->seed]), start = seed_start(seeds[hit->seed]);
        const uint32_t recent = *recent_at(candidates, hit->block, mask);
        Candidate *known = recent < candidates->count && candidates->items[recent].window == w
                               ? &candidates->items[recent]
                               : NULL;
        if (known && has_seed(known, start, hit->block)) {
            known->distinctive |= !hit->crowded;
            continue;
        }
        Diagonal diagonal;
        if (hit->block < GENOMES_MARGIN_BLOCKS || hit->block >= end_block || /* in a damaged table */
            !locate_seed(genomes->blocks, hit->block, &windows[w], start, &diagonal))
            continue;
        if (known && passes_by(known, diagonal, start)) {
            known->distinctive |= !hit->crowded;
            continue;
        }
        if (candidates->count == candidates->capacity)
            candidates->items = grow(candidates->items, &candidates->capacity, candidates->count + 1, sizeof *known);
        Candidate *added = &candidates->items[candidates->count];
        added->diagonal = diagonal;
        added->window = w;
        added->block = hit->block;
        added->distinctive = !hit->crowded;
        candidate_align(added, genomes, &windows[w]);
        for (unsigned later = start; later < windows[w].length + BLOCK_BASES - SEED_SPAN; later += BLOCK_BASES)
            *recent_at(candidates, block_of_seed(diagonal, later), mask) = (uint32_t)candidates->count;
        candidates->count++;
    }
}
