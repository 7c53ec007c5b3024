#include "lib/seeds/match.h"

#include <stdlib.h>

#include "lib/base/sort.h"
#include "lib/seeds/candidates.h"
#include "lib/seeds/rescue.h"

struct Matcher {
    Lookups lookups;
    Candidates candidates;
    Buffer order;   /* of keys */
    Buffer matches; /* of the molecule at hand */
    Candidate carried[2 * MOLECULE_MAX_WINDOWS];
    /* The call at hand: */
    const SeedPart *part;
    const Molecules *molecules;
    MatchVisitor *visit;
    void *context;
};

Matcher **matchers_create(const Pool *pool) {
    Matcher **matchers = allocate((size_t)pool_size(pool) + 1, sizeof(Matcher *));
    for (int worker = 0; worker < pool_size(pool); worker++)
        matchers[worker] = allocate(1, sizeof(Matcher));
    return matchers;
}

void matchers_free(Matcher **matchers) {
    for (Matcher **matcher = matchers; matchers && *matcher; matcher++) {
        lookups_free(&(*matcher)->lookups);
        free((*matcher)->candidates.items);
        buffer_free(&(*matcher)->order);
        buffer_free(&(*matcher)->matches);
        free(*matcher);
    }
    free(matchers);
}

/* One label's alignments to a molecule. */
typedef struct {
    const Genomes *genomes;
    const Window *windows;
    size_t window_count;
    const Candidate **best; /* for each window, or NULL */
    Candidate *spare;
} LabelSearch;

static size_t genome_of(const Genomes *genomes, const Candidate *candidate) {
    return genomes_index_at(genomes, (uint64_t)candidate->block * BLOCK_BASES);
}

static int score_of(const Candidate *candidate) {
    return candidate ? candidate->segment.counts.score : 0;
}

/* Makes the window's best of an alignment on a diagonal that `source` suggests, if that is better. */
static void try_diagonal(LabelSearch *search, const Candidate *source, size_t w, Diagonal diagonal) {
    const uint64_t *ends = search->genomes->starts + genome_of(search->genomes, source);
    const uint64_t middle = diagonal_moved(diagonal, search->windows[w].length / 2).origin;
    Candidate *tried = search->spare;
    tried->diagonal = diagonal;
    tried->window = (uint32_t)w;
    tried->block = source->block;
    tried->distinctive = false;
    if (middle >= ends[0] && middle < ends[1] && candidate_align(tried, search->genomes, &search->windows[w]) &&
        score_of(tried) > score_of(search->best[w]))
        search->best[w] = search->spare++;
}

/* Carries an alignment into the next window or the one before, where seeds may be lacking. Otherwise a label would lead
 * another by the mere luck of its seeds. */
static void carry_over(LabelSearch *search, size_t from, size_t to) {
    const Candidate *source = search->best[from], *held = search->best[to];
    const Window *window = &search->windows[to];
    if (!source || !search->windows[max_size(from, to)].follows ||
        (held && held->segment.end - held->segment.start + SEGMENT_MIN_SCORE > window->length))
        return;
    const long step = to > from ? (long)search->windows[from].length + source->segment.end_shift
                                : source->segment.start_shift - (long)window->length;
    try_diagonal(search, source, to, diagonal_moved(source->diagonal, step));
}

/* The same for a mate, which lies on the other strand, up to RESCUE_DIAGONALS beyond the inserts that are joined. */
static void rescue_mate(LabelSearch *search, size_t from, size_t to) {
    const Candidate *source = search->best[from];
    if (!source || search->best[to])
        return;
    const long longest = (long)search->windows[from].length + search->windows[to].length + RESCUE_DIAGONALS - BLOCK_BASES / 2;
    Diagonal diagonal = {diagonal_moved(source->diagonal, longest).origin, !source->diagonal.reversed};
    const uint64_t *ends = search->genomes->starts + genome_of(search->genomes, source);
    if (diagonal.origin >= ends[0] && diagonal.origin < ends[1] &&
        rescue_window(&search->windows[to], search->genomes->blocks, &diagonal))
        try_diagonal(search, source, to, diagonal);
}

static void add_counts(AlignmentCounts *sum, const AlignmentCounts *counts) {
    sum->score += counts->score;
    sum->strict_score += counts->strict_score;
    sum->bases += counts->bases;
    sum->squared_bases += counts->squared_bases;
    sum->mismatches += counts->mismatches;
    sum->transversions += counts->transversions;
    sum->gaps += counts->gaps;
    sum->wobble_mismatches += counts->wobble_mismatches;
    sum->periodicity += counts->periodicity;
    sum->gc_gain += counts->gc_gain;
}

/* A further diagonal, as past a long indel, counts only for the bases outside `covered`, which grows by them. */
static void add_further(const LabelSearch *search, const Candidate *candidate, unsigned covered[2], Match *match) {
    const Window *window = &search->windows[candidate->window];
    Segment part = {0};
    if (candidate->segment.start + SEGMENT_MIN_SCORE <= covered[0])
        window_align(window, search->genomes->blocks, candidate->diagonal, 0, covered[0], &part);
    else if (candidate->segment.end >= covered[1] + SEGMENT_MIN_SCORE)
        window_align(window, search->genomes->blocks, candidate->diagonal, covered[1], window->length, &part);
    if (part.counts.score < SEGMENT_MIN_SCORE)
        return;
    add_counts(&match->counts, &part.counts);
    covered[0] = (unsigned)min_size(covered[0], part.start);
    covered[1] = (unsigned)max_size(covered[1], part.end);
}

static void set_place(const SeedPart *part, const Window *windows, const Candidate *best, Match *match) {
    const size_t genome = genome_of(&part->genomes, best);
    const Segment *segment = &best->segment;
    const long first = (long)segment->start + segment->start_shift;
    const long last = (long)min_size(segment->end, windows[best->window].length) - 1 + segment->end_shift;
    const uint64_t leftmost = diagonal_moved(best->diagonal, best->diagonal.reversed ? last : first).origin;
    match->genome = part->numbers[genome];
    match->position = leftmost - min_size(leftmost, part->genomes.starts[genome]);
}

/* keys name the label's candidates, by window. */
static void sum_label(Matcher *matcher, const Molecule *molecule, const uint64_t *keys, size_t count, Match *match) {
    const Candidate *best[MOLECULE_MAX_WINDOWS], *items = matcher->candidates.items, *top = &items[(uint32_t)*keys];
    LabelSearch search = {&matcher->part->genomes, molecule_windows(matcher->molecules, molecule),
                          molecule->window_count, best, matcher->carried};
    for (size_t w = 0; w < search.window_count; w++)
        best[w] = NULL;
    for (size_t i = 0; i < count; i++) {
        const Candidate *candidate = &items[(uint32_t)keys[i]];
        if (score_of(candidate) > score_of(best[candidate->window]))
            best[candidate->window] = candidate;
    }
    for (size_t w = 1; w < search.window_count; w++)
        carry_over(&search, w - 1, w);
    for (size_t w = search.window_count - 1; w > 0; w--)
        carry_over(&search, w, w - 1);
    for (size_t w = 0; w < 2 && molecule->is_pair; w++)
        rescue_mate(&search, w, !w);
    for (size_t w = 0, i = 0; w < search.window_count; w++) {
        if (!best[w])
            continue;
        add_counts(&match->counts, &best[w]->segment.counts);
        match->searched += search.windows[w].length;
        match->distinctive |= best[w]->distinctive;
        top = score_of(best[w]) > score_of(top) ? best[w] : top;
        for (unsigned covered[2] = {best[w]->segment.start, best[w]->segment.end};
             i < count && items[(uint32_t)keys[i]].window == w; i++)
            add_further(&search, &items[(uint32_t)keys[i]], covered, match);
    }
    set_place(matcher->part, search.windows, top, match);
}

static void match_hits(void *context, size_t index, const Hit *hits, size_t hit_count) {
    Matcher *matcher = context;
    const Genomes *genomes = &matcher->part->genomes;
    const Molecule *molecule = molecule_at(matcher->molecules, index);
    Candidates *candidates = &matcher->candidates;
    candidates_find(candidates, genomes, molecule_windows(matcher->molecules, molecule),
                    molecule_seeds(matcher->molecules, molecule), hits, hit_count);
    uint64_t *keys = (uint64_t *)buffer_reserve(&matcher->order, candidates->count * sizeof *keys);
    size_t count = 0, match_count = 0;
    for (size_t i = 0; i < candidates->count; i++)
        if (candidate_is_good(&candidates->items[i]))
            keys[count++] = (uint64_t)genomes->labels[genome_of(genomes, &candidates->items[i])] << 32 | i;
    sort_keys(keys, count);
    Match *matches = (Match *)buffer_reserve(&matcher->matches, count * sizeof *matches);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && keys[end] >> 32 == keys[first] >> 32)
            end++;
        matches[match_count] = (Match){.label = (uint32_t)(keys[first] >> 32), .bases = (uint16_t)molecule->bases};
        sum_label(matcher, molecule, keys + first, end - first, &matches[match_count++]);
    }
    if (match_count)
        matcher->visit(matcher->context, index, matches, match_count);
}

void match_molecules(Matcher *matcher, const SeedPart *part, const Molecules *molecules, MatchVisitor *visit,
                     void *context) {
    matcher->part = part;
    matcher->molecules = molecules;
    matcher->visit = visit;
    matcher->context = context;
    look_up_seeds(&matcher->lookups, &part->table, part->genomes.blocks, molecules, match_hits, matcher);
}
