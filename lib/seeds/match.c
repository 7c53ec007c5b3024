#include "lib/seeds/match.h"

#include <stdlib.h>

#include "lib/math/sort.h"
#include "lib/seeds/candidates.h"
#include "lib/seeds/rescue.h"

struct Matcher {
    Lookups lookups;
    Candidates sets[2];
    Candidates *waiting; /* those of the molecule before the last one that had hits, or NULL */
    size_t waiting_molecule;
    Buffer keys, matches, chains; /* of the molecule at hand */
    const MatchJob *job;
};

Matcher **matchers_create(const Pool *pool) {
    Matcher **matchers = allocate((size_t)pool_size(pool) + 1, sizeof(Matcher *));
    for (int worker = 0; worker < pool_size(pool); worker++)
        matchers[worker] = allocate(1, sizeof(Matcher));
    return matchers;
}

void matchers_free(Matcher **matchers) {
    for (Matcher **matcher = matchers; *matcher; matcher++) {
        lookups_free(&(*matcher)->lookups);
        free((*matcher)->sets[0].items);
        free((*matcher)->sets[1].items);
        buffer_free(&(*matcher)->keys);
        buffer_free(&(*matcher)->matches);
        buffer_free(&(*matcher)->chains);
        free(*matcher);
    }
    free((void *)matchers);
}

/* One label's alignments to a molecule. Candidates are known by number, since more are added. */
typedef struct {
    const Genomes *genomes;
    const Window *windows;
    Candidates *candidates;
    int32_t best[MOLECULE_MAX_WINDOWS]; /* for each window */
} LabelSearch;

static Candidate *candidate_at(const LabelSearch *search, int32_t number) {
    return number == NO_CANDIDATE ? NULL : &search->candidates->items[number];
}

static int score_of(const LabelSearch *search, int32_t number) {
    return number == NO_CANDIDATE ? 0 : search->candidates->items[number].segment.counts.score;
}

static size_t genome_of(const Genomes *genomes, const Candidate *candidate) {
    return genomes_index_at(genomes, (uint64_t)candidate->block * BLOCK_BASES);
}

static bool in_genome_of(const Genomes *genomes, const Candidate *candidate, uint64_t position) {
    const uint64_t *ends = genomes->starts + genome_of(genomes, candidate);
    return position >= ends[0] && position < ends[1];
}

/* Makes window w's best of an alignment on a diagonal that window `from` suggests, if that is better. */
static void try_diagonal(LabelSearch *search, size_t from, size_t w, Diagonal diagonal) {
    Candidate *tried = candidates_reserve(search->candidates);
    const Candidate *source = &search->candidates->items[search->best[from]];
    tried->diagonal = diagonal;
    tried->window = (uint32_t)w;
    tried->block = source->block;
    tried->distinctive = false;
    if (in_genome_of(search->genomes, source, diagonal_moved(diagonal, search->windows[w].length / 2).origin) &&
        candidate_align(tried, search->genomes, &search->windows[w]) > score_of(search, search->best[w]))
        search->best[w] = (int32_t)search->candidates->count++;
}

/* Carries an alignment into the next window or the one before, where seeds may be lacking. Otherwise a label would lead
 * another by the mere luck of its seeds. */
static void carry_over(LabelSearch *search, size_t from, size_t to) {
    const Candidate *source = candidate_at(search, search->best[from]), *held = candidate_at(search, search->best[to]);
    const Window *window = &search->windows[to];
    if (!source || !search->windows[max_size(from, to)].follows ||
        (held && held->segment.end - held->segment.start + SEGMENT_MIN_SCORE > window->length))
        return;
    const long step = to > from ? (long)search->windows[from].length + source->segment.end_shift
                                : source->segment.start_shift - (long)window->length;
    const Diagonal diagonal = diagonal_moved(source->diagonal, step);
    if (!held || !diagonals_are_near(held->diagonal, diagonal))
        try_diagonal(search, from, to, diagonal);
}

/* The same for a mate. */
static void rescue_mate(LabelSearch *search, size_t from, size_t to) {
    const Candidate *source = candidate_at(search, search->best[from]);
    if (!source || search->best[to] != NO_CANDIDATE)
        return;
    Diagonal diagonal = farthest_mate(source->diagonal, search->windows);
    if (in_genome_of(search->genomes, source, diagonal.origin) &&
        rescue_window(&search->windows[to], search->genomes->blocks, &diagonal))
        try_diagonal(search, from, to, diagonal);
}

/* A further diagonal, as past a long indel, is cut to the bases outside `covered`, which grows by them. Returns whether
 * enough is left of it. */
static bool trim_further(const LabelSearch *search, Candidate *further, unsigned covered[2]) {
    const Window *window = &search->windows[further->window];
    Segment *segment = &further->segment;
    if (segment->start + SEGMENT_MIN_SCORE <= covered[0])
        window_align(window, search->genomes->blocks, further->diagonal, 0, covered[0], segment);
    else if (segment->end >= covered[1] + SEGMENT_MIN_SCORE)
        window_align(window, search->genomes->blocks, further->diagonal, covered[1], window->length, segment);
    else
        return false;
    if (segment->counts.score < SEGMENT_MIN_SCORE)
        return false;
    covered[0] = (unsigned)min_size(covered[0], segment->start);
    covered[1] = (unsigned)max_size(covered[1], segment->end);
    return true;
}

static void link_segment(const LabelSearch *search, int32_t number, int32_t *chain, Match *match) {
    match->counts.score += score_of(search, number);
    candidate_at(search, number)->next = *chain;
    *chain = number;
}

/* keys name the label's candidates, by window. Returns the chain of those that make up its score. */
static int32_t score_label(LabelSearch *search, const Molecule *molecule, const uint64_t *keys, size_t count,
                           Match *match) {
    int32_t *best = search->best, chain = NO_CANDIDATE;
    for (size_t w = 0; w < molecule->window_count; w++)
        best[w] = NO_CANDIDATE;
    for (size_t i = 0; i < count; i++) {
        int32_t *held = &best[candidate_at(search, (int32_t)keys[i])->window];
        *held = score_of(search, (int32_t)keys[i]) > score_of(search, *held) ? (int32_t)keys[i] : *held;
    }
    for (size_t w = 1; w < molecule->window_count; w++)
        carry_over(search, w - 1, w);
    for (size_t w = molecule->window_count - 1; w > 0; w--)
        carry_over(search, w, w - 1);
    for (size_t w = 0; w < 2 && molecule->is_pair; w++)
        rescue_mate(search, w, !w);
    for (size_t w = 0, i = 0; w < molecule->window_count; w++) {
        const Candidate *first = candidate_at(search, best[w]);
        if (!first)
            continue;
        link_segment(search, best[w], &chain, match);
        match->searched += search->windows[w].length;
        match->distinctive |= first->distinctive;
        for (unsigned covered[2] = {first->segment.start, first->segment.end};
             i < count && candidate_at(search, (int32_t)keys[i])->window == w; i++)
            if (trim_further(search, candidate_at(search, (int32_t)keys[i]), covered))
                link_segment(search, (int32_t)keys[i], &chain, match);
    }
    return chain;
}

static void add_counts(AlignmentCounts *sum, const AlignmentCounts *counts) {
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

/* Fills in the rest of a match that has its score. */
static void describe_label(const LabelSearch *search, const SeedPart *part, int32_t chain, Match *match) {
    Candidate *items = search->candidates->items;
    const Candidate *top = &items[chain];
    for (int32_t link = chain; link != NO_CANDIDATE; link = items[link].next) {
        Segment *segment = &items[link].segment;
        segment_count(&search->windows[items[link].window], part->genomes.blocks, items[link].diagonal, segment);
        add_counts(&match->counts, &segment->counts);
        top = segment->counts.score >= top->segment.counts.score ? &items[link] : top;
    }
    const size_t genome = genome_of(&part->genomes, top);
    const long first = (long)top->segment.start + top->segment.start_shift;
    const long last = (long)top->segment.end - 1 + top->segment.end_shift;
    const uint64_t leftmost = diagonal_moved(top->diagonal, top->diagonal.reversed ? last : first).origin;
    match->genome = part->numbers[genome];
    match->position = leftmost - min_size(leftmost, part->genomes.starts[genome]);
}

static void match_waiting(Matcher *matcher) {
    const MatchJob *job = matcher->job;
    const Molecule *molecule = molecule_at(job->molecules, matcher->waiting_molecule);
    Candidates *candidates = matcher->waiting;
    LabelSearch search;
    search.genomes = &job->part->genomes;
    search.windows = molecule_windows(job->molecules, molecule);
    search.candidates = candidates;
    candidates_align(candidates, search.genomes, search.windows);
    uint64_t *keys = (uint64_t *)buffer_reserve(&matcher->keys, candidates->count * sizeof *keys);
    size_t count = 0, labels = 0, top = 0;
    for (size_t i = 0; i < candidates->count; i++)
        if (candidates->items[i].segment.counts.score)
            keys[count++] =
                (uint64_t)search.genomes->labels[genome_of(search.genomes, &candidates->items[i])] << 32 | i;
    sort_keys(keys, count);
    Match *matches = (Match *)buffer_reserve(&matcher->matches, count * sizeof *matches);
    int32_t *chains = (int32_t *)buffer_reserve(&matcher->chains, count * sizeof *chains);
    for (size_t first = 0, end = 0; first < count; first = end, labels++) {
        while (end < count && keys[end] >> 32 == keys[first] >> 32)
            end++;
        matches[labels] = (Match){.label = (uint32_t)(keys[first] >> 32),
                                  .bases = (uint16_t)molecule->bases,
                                  .skipped = molecule->skipped,
                                  .misread = molecule->misread};
        chains[labels] = score_label(&search, molecule, keys + first, end - first, &matches[labels]);
        top = matches[labels].counts.score > matches[top].counts.score ? labels : top;
    }
    for (size_t i = 0; i < labels; i++)
        if (job->describe_all || i == top || job->taxonomy->labels[matches[i].label].host)
            describe_label(&search, job->part, chains[i], &matches[i]);
    if (labels)
        job->visit(job->context, matcher->waiting_molecule, matches, labels);
}

static void take_hits(void *context, size_t molecule, const Hit *hits, size_t count) {
    Matcher *matcher = context;
    const MatchJob *job = matcher->job;
    Candidates *located = &matcher->sets[matcher->waiting == matcher->sets];
    candidates_locate(located, &job->part->genomes, job->molecules, molecule_at(job->molecules, molecule), hits, count);
    if (!located->count)
        return;
    if (matcher->waiting)
        match_waiting(matcher);
    matcher->waiting = located;
    matcher->waiting_molecule = molecule;
}

void match_molecules(Matcher *matcher, const MatchJob *job) {
    matcher->job = job;
    matcher->waiting = NULL;
    look_up_seeds(&matcher->lookups, &job->part->table, job->part->genomes.blocks, job->molecules, take_hits, matcher);
    if (matcher->waiting)
        match_waiting(matcher);
}
