#include "lib/seeds/match.h"

#include <stdlib.h>

#include "lib/math/cpu.h"
#include "lib/seeds/align.h"
#include "lib/seeds/mask.h"

enum {
    WINDOWS_AT_ONCE = 2, /* enough look-ups to keep the memory system busy */
    MAX_CANDIDATES = 512,
    RECENT_BITS = 10,
    LONG_SCORE = 72,
};

typedef struct {
    uint32_t line;
    uint16_t tag;
    uint8_t start;
    bool reversed;
} Probe;

typedef struct {
    Diagonal diagonal;
    uint64_t position;
    bool distinctive;
    uint32_t label;
    Segment segment;
} Candidate;

typedef struct {
    Window window;
    Probe probes[WINDOW_BASES];
    size_t probe_count;
    uint16_t spilled[WINDOW_BASES]; /* the probes that must look past their line */
    size_t spilled_count;
    Candidate candidates[MAX_CANDIDATES];
    size_t candidate_count;
} WindowSearch;

typedef struct {
    _Alignas(CACHE_LINE_BYTES) SeedTable table;
    Genomes genomes;
    WindowSearch searches[WINDOWS_AT_ONCE];
    uint16_t recent[1 << RECENT_BITS]; /* by a diagonal's hash, the candidate that may have it; never cleared */
    Match *matches;
    uint32_t *match_of_label; /* valid only if that match has the label; never cleared */
    size_t match_count;
} Matcher;

struct Matchers {
    size_t count;
    Matcher of[];
};

Matchers *matchers_create(const SeedTable *table, const Genomes *genomes, size_t label_count, const Pool *pool) {
    Matchers *matchers = allocate_large(1, sizeof(Matchers) + (size_t)pool_size(pool) * sizeof(Matcher));
    matchers->count = (size_t)pool_size(pool);
    for (Matcher *matcher = matchers->of; matcher < matchers->of + matchers->count; matcher++) {
        matcher->table = *table;
        matcher->genomes = *genomes;
        matcher->matches = allocate(label_count, sizeof *matcher->matches);
        matcher->match_of_label = allocate(label_count, sizeof *matcher->match_of_label);
    }
    return matchers;
}

void matchers_free(Matchers *matchers) {
    for (size_t i = 0; i < matchers->count; i++) {
        free(matchers->of[i].matches);
        free(matchers->of[i].match_of_label);
    }
    free(matchers);
}

/* Lists a window's seeds, and starts to fetch their lines. An unknown letter reads as some base: at worst that leads to
 * an alignment, where it counts for nothing. */
ALWAYS_INLINE void list_probes(const SeedTable table, WindowSearch *search) {
    const Window *window = &search->window;
    const SeedPattern pattern = table.pattern;
    size_t count = 0;
    for (unsigned first = 0; first + seed_span(pattern) <= window->length; first += BLOCK_BASES) {
        const BaseBlock pair[2] = {window->blocks[first / BLOCK_BASES], window->blocks[first / BLOCK_BASES + 1]};
        uint64_t starts = seed_starts(pattern, pair) & low_bits(window->length + 1 - seed_span(pattern) - first);
        for (; starts; starts &= starts - 1) {
            unsigned offset = (unsigned)__builtin_ctzll(starts);
            Seed seed = seed_at(pattern, pair, offset);
            if (!seed_is_kept(pattern, seed))
                continue;
            size_t line = seed_line(seed, table.line_count);
            __builtin_prefetch(&table.lines[line]);
            search->probes[count++] =
                (Probe){(uint32_t)line, (uint16_t)seed_tag(seed), (uint8_t)(first + offset), seed.reversed};
        }
    }
    search->probe_count = count;
}

ALWAYS_INLINE void add_candidate(Matcher *matcher, WindowSearch *search, Probe probe, SeedEntry entry,
                                 bool distinctive) {
    uint64_t position = entry_position(entry);
    Diagonal diagonal = {position - probe.start, false};
    if (entry_reversed(entry) != probe.reversed)
        diagonal = (Diagonal){position + seed_span(matcher->table.pattern) - 1 + probe.start, true};
    uint16_t *recent = &matcher->recent[diagonal.origin % COUNT_OF(matcher->recent)];
    Candidate *known = &search->candidates[*recent];
    if (*recent < search->candidate_count && known->diagonal.origin == diagonal.origin &&
        known->diagonal.reversed == diagonal.reversed) {
        known->distinctive |= distinctive;
        return;
    }
    const Genomes *genomes = &matcher->genomes;
    bool inside = position >= genomes->starts[0] && position < genomes->starts[genomes->count]; /* unless damaged */
    if (!inside || search->candidate_count == MAX_CANDIDATES)
        return;
    __builtin_prefetch(&genomes->blocks[diagonal.origin / BLOCK_BASES]);
    __builtin_prefetch(&genomes->blocks[diagonal.origin / BLOCK_BASES] + (diagonal.reversed ? -3 : 3));
    *recent = (uint16_t)search->candidate_count;
    Candidate *added = &search->candidates[search->candidate_count++];
    added->diagonal = diagonal;
    added->position = position;
    added->distinctive = distinctive;
}

/* Whether entries with the tag may lie in the line's spill. */
ALWAYS_INLINE bool may_have_spilled(const SeedLine *line, unsigned tag) {
    return (line->more != 0) & (tag >= (unsigned)line->heads[LINE_ENTRIES - 1] >> TAG_SHIFT);
}

ALWAYS_INLINE void probe_with_spill(Matcher *matcher, WindowSearch *search, Probe probe) {
    const SeedTable *table = &matcher->table;
    const SeedLine *line = &table->lines[probe.line];
    SeedEntry found[SEED_MAX_LABELS];
    size_t count = 0;
    for (unsigned slots = line_slots_with(line, probe.tag); slots; slots &= slots - 1)
        found[count++] = line_entry(line, first_slot(slots));
    for (size_t i = line->more; i < table->spill_count && count < SEED_MAX_LABELS; i++) {
        unsigned tag = entry_tag(table->spill[i]);
        if (tag == 0 || tag > probe.tag)
            break;
        if (tag == probe.tag)
            found[count++] = table->spill[i];
    }
    for (size_t i = 0; i < count; i++)
        add_candidate(matcher, search, probe, found[i], count < SEED_MAX_LABELS);
}

/* The probes are first sorted, without branches, into those that hit and those that need a second fetch. */
ALWAYS_INLINE void list_candidates(Matcher *matcher, WindowSearch *search) {
    const SeedTable table = matcher->table;
    const Probe *probes = search->probes;
    uint16_t hits[WINDOW_BASES], *spilled = search->spilled;
    size_t hit_count = 0, spilled_count = 0;
    for (size_t i = 0, count = search->probe_count; i < count; i++) {
        const SeedLine *line = &table.lines[probes[i].line];
        bool spills = may_have_spilled(line, probes[i].tag);
        hits[hit_count] = spilled[spilled_count] = (uint16_t)i;
        hit_count += (line_slots_with(line, probes[i].tag) != 0) & !spills;
        spilled_count += spills;
    }
    for (size_t i = 0; i < spilled_count; i++)
        __builtin_prefetch(&table.spill[min_size(table.lines[probes[spilled[i]].line].more, table.spill_count)]);
    search->candidate_count = 0;
    for (size_t i = 0; i < hit_count; i++) {
        const SeedLine *line = &table.lines[probes[hits[i]].line];
        for (unsigned slots = line_slots_with(line, probes[hits[i]].tag); slots; slots &= slots - 1)
            add_candidate(matcher, search, probes[hits[i]], line_entry(line, first_slot(slots)), true);
    }
    search->spilled_count = spilled_count;
}

VECTORISED(find_candidates, (Matcher * matcher, size_t windows), (matcher, windows)) {
    for (size_t w = 0; w < windows; w++)
        list_probes(matcher->table, &matcher->searches[w]);
    for (size_t w = 0; w < windows; w++)
        list_candidates(matcher, &matcher->searches[w]);
    for (WindowSearch *search = matcher->searches; search < matcher->searches + windows; search++)
        for (size_t i = 0; i < search->spilled_count; i++)
            probe_with_spill(matcher, search, search->probes[search->spilled[i]]);
}

/* Aligns the candidates, and lists the good ones by label, each label's best first. Returns how many. */
static size_t align_candidates(const Genomes *genomes, WindowSearch *search, const Candidate **order) {
    size_t count = 0;
    for (Candidate *next = search->candidates; next < search->candidates + search->candidate_count; next++) {
        window_align(&search->window, genomes->blocks, next->diagonal, 0, search->window.length, &next->segment);
        if (next->segment.score < SEGMENT_MIN_SCORE)
            continue;
        next->label = genomes_label_at(genomes, next->position);
        size_t at = count++;
        for (; at && (order[at - 1]->label != next->label ? order[at - 1]->label > next->label
                                                          : order[at - 1]->segment.score < next->segment.score);
             at--)
            order[at] = order[at - 1];
        order[at] = next;
    }
    return count;
}

static Match *match_for(Matcher *matcher, const Candidate *candidate) {
    uint32_t *index = &matcher->match_of_label[candidate->label];
    if (*index >= matcher->match_count || matcher->matches[*index].label != candidate->label) {
        *index = (uint32_t)matcher->match_count++;
        matcher->matches[*index] = (Match){.label = candidate->label, .place = candidate->position};
    }
    return &matcher->matches[*index];
}

static void add_segment(Match *match, const Segment *segment) {
    match->score += segment->score;
    match->strict_score += segment->strict_score;
    match->mismatches += segment->mismatches;
    match->wobble_mismatches += segment->wobble_mismatches;
    match->transversions += segment->transversions;
    match->gc_gain += segment->gc_gain;
}

/* A label's further diagonals, as past an indel, count only for the bases outside `covered`, which grows by them. */
static void add_further(const Genomes *genomes, const Window *window, const Candidate *candidate, Segment *covered,
                        Match *match) {
    Segment part = {0};
    if (candidate->segment.start + SEGMENT_MIN_SCORE <= covered->start)
        window_align(window, genomes->blocks, candidate->diagonal, 0, covered->start, &part);
    else if (candidate->segment.end >= covered->end + SEGMENT_MIN_SCORE)
        window_align(window, genomes->blocks, candidate->diagonal, covered->end, window->length, &part);
    if (part.score < SEGMENT_MIN_SCORE)
        return;
    add_segment(match, &part);
    covered->start = (unsigned)min_size(covered->start, part.start);
    covered->end = (unsigned)max_size(covered->end, part.end);
}

/* The genomes hold no long repeats, but a repeat in a read can match the short ones that are left, many times over.
 * Only a window without one long alignment is worth the check. Returns whether it masked anything. */
static bool mask_repeats(Window *window, const Candidate **order, size_t count) {
    bool has_long_alignment = false;
    for (size_t i = 0; i < count; i++)
        has_long_alignment |= order[i]->segment.score >= LONG_SCORE;
    if (count == 0 || has_long_alignment)
        return false;
    Window before = *window;
    mask_low_complexity(window->blocks, window->length, window->known);
    return memcmp(before.known, window->known, sizeof before.known) != 0;
}

static void vote(Matcher *matcher, WindowSearch *search) {
    const Candidate *order[MAX_CANDIDATES];
    size_t count = align_candidates(&matcher->genomes, search, order);
    if (mask_repeats(&search->window, order, count))
        count = align_candidates(&matcher->genomes, search, order);
    for (size_t i = 0; i < count;) {
        Match *match = match_for(matcher, order[i]);
        Segment covered = order[i]->segment;
        add_segment(match, &covered);
        match->searched += search->window.length;
        match->distinctive |= order[i]->distinctive;
        for (i++; i < count && order[i]->label == match->label; i++)
            add_further(&matcher->genomes, &search->window, order[i], &covered, match);
    }
}

static void search_windows(Matcher *matcher, size_t windows) {
    find_candidates(matcher, windows);
    for (size_t w = 0; w < windows; w++)
        vote(matcher, &matcher->searches[w]);
}

size_t match_read(Matchers *matchers, int worker, const ReadPair *pair, Match **matches) {
    Matcher *matcher = &matchers->of[worker];
    size_t waiting = 0;
    matcher->match_count = 0;
    for (const Sequence *mate = pair->mates; mate < pair->mates + pair->mate_count; mate++) {
        size_t windows = (mate->length + WINDOW_BASES - 1) / WINDOW_BASES;
        for (size_t start = 0, length = 0; windows; windows--, start += length) {
            length = windows == 1 ? mate->length - start : (mate->length - start) / windows;
            window_pack(mate->bases + start, length, &matcher->searches[waiting++].window);
            if (waiting == WINDOWS_AT_ONCE) {
                search_windows(matcher, waiting);
                waiting = 0;
            }
        }
    }
    search_windows(matcher, waiting);
    *matches = matcher->matches;
    return matcher->match_count;
}
