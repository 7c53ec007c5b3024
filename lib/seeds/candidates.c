#include "lib/seeds/candidates.h"

#include <stdlib.h>

#include "lib/math/cpu.h"
#include "lib/seeds/mask.h"
#include "lib/seeds/rescue.h"

enum {
    GOOD_SCORE = 36, /* chance seldom gives a window this, even in a mammal's genome */
    LONG_SCORE = 72, /* the repeats that are left in the genomes give less */
    HITS_AHEAD = 16,
};

/* A repeat in a read can match one that was too short to be masked in the genomes. */
static int bases_in_repeats(const Window *window, const Segment *segment) {
    const unsigned length = segment->end - segment->start;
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

int candidate_align(Candidate *candidate, const Genomes *genomes, const Window *window) {
    window_align(window, genomes->blocks, candidate->diagonal, 0, window->length, &candidate->segment);
    const int least = (int)max_size(SEGMENT_MIN_SCORE, min_size(GOOD_SCORE, 3 * window->length / 4));
    int32_t *score = &candidate->segment.counts.score;
    if (*score < least || (*score < LONG_SCORE && *score - bases_in_repeats(window, &candidate->segment) < least))
        *score = 0;
    return *score;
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

/* Where a window's seed starts in the genomes. */
ALWAYS_INLINE uint64_t seed_position(Diagonal diagonal, unsigned start) {
    return diagonal.reversed ? diagonal.origin - start - (SEED_SPAN - 1) : diagonal.origin + start;
}

ALWAYS_INLINE bool lies_on(const BaseBlock *genomes, const Candidate *known, const Window *window, unsigned start,
                           uint32_t block) {
    const uint64_t position = seed_position(known->diagonal, start);
    if (position / BLOCK_BASES != block)
        return false;
    const uint64_t own = seed_word(bases_at(window->blocks, start));
    return seed_word(bases_at(genomes, position)) == (known->diagonal.reversed ? seed_word_reversed(own) : own);
}

ALWAYS_INLINE uint64_t *recent_at(Candidates *candidates, uint64_t block, size_t mask) {
    return &candidates->recent[(uint32_t)block * 0x9e3779b1U >> 16 & mask];
}

/* What a window's alignment will read and, for a pair, the search for its mate. */
ALWAYS_INLINE void fetch_bases(const Genomes *genomes, Diagonal diagonal, const Window *windows, bool is_pair) {
    enum { LINE_BASES = CACHE_LINE_BYTES / sizeof(BaseBlock) * BLOCK_BASES };
    const long reach = is_pair ? (long)farthest_mate((Diagonal){0}, windows).origin : WINDOW_BASES;
    for (long at = -BLOCK_BASES; at < reach + LINE_BASES; at += LINE_BASES)
        __builtin_prefetch(
            &genomes->blocks[min_size(diagonal_moved(diagonal, at).origin, genomes->starts[genomes->count]) /
                             BLOCK_BASES]);
}

KERNEL(candidates_locate,
       (Candidates * candidates, const Genomes *genomes, const Molecules *molecules, const Molecule *molecule,
        const Hit *hits, size_t hit_count),
       (candidates, genomes, molecules, molecule, hits, hit_count)) {
    const Window *windows = molecule_windows(molecules, molecule);
    const Seed *seeds = molecule_seeds(molecules, molecule);
    const size_t mask = hit_count < RECENT_BLOCKS / 256 ? RECENT_BLOCKS / 32 - 1 : RECENT_BLOCKS - 1;
    const uint64_t end_block = genomes->starts[genomes->count] / BLOCK_BASES;
    const uint64_t first_number = candidates->numbered + 1;
    candidates->count = 0;
    for (size_t i = 0; i < min_size(hit_count, HITS_AHEAD); i++)
        __builtin_prefetch(recent_at(candidates, hits[i].block, mask));
    for (const Hit *hit = hits; hit < hits + hit_count; hit++) {
        if (hits + hit_count - hit > HITS_AHEAD)
            __builtin_prefetch(recent_at(candidates, hit[HITS_AHEAD].block, mask));
        if (hit->block < GENOMES_MARGIN_BLOCKS || hit->block >= end_block)
            continue;
        const unsigned w = seed_window(seeds[hit->seed]), start = seed_start(seeds[hit->seed]);
        const uint64_t recent = *recent_at(candidates, hit->block, mask) - first_number;
        const bool is_known = recent < candidates->count && candidates->items[recent].window == w;
        if (is_known && lies_on(genomes->blocks, &candidates->items[recent], &windows[w], start, hit->block)) {
            candidates->items[recent].distinctive |= !hit->crowded;
            continue;
        }
        Diagonal diagonal;
        if (!locate_seed(genomes->blocks, hit->block, &windows[w], start, &diagonal) ||
            !flanks_match(&windows[w], genomes->blocks, diagonal, start))
            continue;
        Candidate *added = candidates_reserve(candidates);
        added->diagonal = diagonal;
        added->window = w;
        added->block = hit->block;
        added->start = start;
        added->neighbour = is_known ? (int32_t)recent : NO_CANDIDATE;
        added->distinctive = !hit->crowded;
        fetch_bases(genomes, diagonal, windows, molecule->is_pair);
        for (unsigned later = start; later < windows[w].length + BLOCK_BASES - SEED_SPAN; later += BLOCK_BASES)
            *recent_at(candidates, seed_position(diagonal, later) / BLOCK_BASES, mask) = candidates->numbered + 1;
        candidates->numbered++;
        candidates->count++;
    }
}

/* Whether the known alignment went by way of the candidate's seed, or had the choice. */
static bool takes_in(const Candidate *known, const Candidate *candidate) {
    return known->segment.counts.gaps && diagonals_are_near(known->diagonal, candidate->diagonal) &&
           candidate->start >= known->segment.start && candidate->start < known->segment.end;
}

void candidates_align(Candidates *candidates, const Genomes *genomes, const Window *windows) {
    Candidate *items = candidates->items;
    for (Candidate *candidate = items; candidate < items + candidates->count; candidate++) {
        int32_t known = candidate->neighbour;
        known = known != NO_CANDIDATE && items[known].taken_in ? items[known].neighbour : known;
        candidate->neighbour = known;
        if ((candidate->taken_in = known != NO_CANDIDATE && takes_in(&items[known], candidate))) {
            items[known].distinctive |= candidate->distinctive;
            candidate->segment.counts.score = 0;
        } else {
            candidate_align(candidate, genomes, &windows[candidate->window]);
        }
    }
}
