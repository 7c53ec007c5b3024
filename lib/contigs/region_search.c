#include "lib/contigs/region_search.h"

#include <math.h>

/* A doubtful fragment is cut into tiles, each of which is judged with its flanks. */
enum { TILES_PER_FRAGMENT = 3, FLANK_BASES = 100, LONGEST_BRIDGE = 2200 };
/* A border moves in steps, each of which is judged in the same way. */
enum { STEP_BASES = 200, MOST_STEPS = 8 };

/* The probability that is a sign of another class: anywhere; and in a eukaryote, where it must also be so many times
 * what is usual there. */
#define CLEAR_SIGN 0.5F
#define SIGN_OF_BACTERIA 1e-6F
#define SIGN_OF_ORGANELLE 0.02F
#define TIMES_USUAL 20
#define SURE 0.9F

static Span tile_span(const Stage *stage, const PredictedContig *contig, size_t fragment, size_t tile) {
    const size_t start = fragment ? fragment_tile_end(stage, contig, fragment - 1) : 0;
    const size_t length = fragment_tile_end(stage, contig, fragment) - start;
    return (Span){start + tile * length / TILES_PER_FRAGMENT, start + (tile + 1) * length / TILES_PER_FRAGMENT};
}

/* The span with its flanks, as one fragment. */
static void add_window(Prediction *windows, const PredictedContig *contig, Span span) {
    const size_t start = span.start - min_size(span.start, FLANK_BASES),
                 end = min_size(span.end + FLANK_BASES, contig->length);
    prediction_add(windows, contig->bases + start, end - start, 1);
}

/* Half a fragment of bacterial genes hardly shows beside a eukaryote's introns, so there a trace is enough. */
static float least_sign(const Background *background, int output) {
    if (background->leading != P_EUKARYA || (output != P_BACTERIA && output != P_ORGANELLE))
        return CLEAR_SIGN;
    const float least = output == P_BACTERIA ? SIGN_OF_BACTERIA : SIGN_OF_ORGANELLE;
    return fminf(CLEAR_SIGN, fmaxf(least, TIMES_USUAL * background->usual.of[output]));
}

/* One that shows a sign of another class, unless it and both of its neighbours are surely of that. */
static bool is_doubtful(const Stage *stage, const Prediction *contigs, const PredictedContig *contig, size_t index,
                        const Background *background) {
    const size_t fragment = contig->first_fragment + index;
    const Outputs own = fragment_outputs(stage, contigs, fragment);
    bool has_sign = false;
    for (int output = 0; output < FIRST_OUTPUTS; output++) {
        if (output == background->leading || output == P_UNKNOWN || own.of[output] < least_sign(background, output))
            continue;
        has_sign = true;
        if (own.of[output] >= SURE && index > 0 && index + 1 < contig->fragment_count &&
            fragment_outputs(stage, contigs, fragment - 1).of[output] >= SURE &&
            fragment_outputs(stage, contigs, fragment + 1).of[output] >= SURE)
            return false;
    }
    return has_sign;
}

void region_search_begin(RegionSearch *search, const StagePredictor *predictor, const Prediction *contigs) {
    const Stage *stage = predictor->stage;
    const bool knows_short_windows = stage->primary.length_weights != NULL; /* Tiara's networks are too sure of them */
    prediction_clear(&search->scan);
    search->next_window = search->doubtful.length = search->backgrounds.length = 0;
    for (size_t number = 0; number < contigs->contig_count; number++) {
        const PredictedContig *contig = &contigs->contigs[number];
        const Background background =
            contig->fragment_count > 1 ? contig_background(stage, contigs, number) : (Background){0};
        buffer_append(&search->backgrounds, &background, sizeof background);
        for (size_t i = 0; i < contig->fragment_count; i++) {
            const bool doubtful = knows_short_windows && contig->fragment_count > 1 &&
                                  is_doubtful(stage, contigs, contig, i, &background);
            buffer_char(&search->doubtful, (char)doubtful);
            for (size_t tile = 0; doubtful && tile < TILES_PER_FRAGMENT; tile++)
                add_window(&search->scan, contig, tile_span(stage, contig, i, tile));
        }
    }
    stage_predict(predictor, &search->scan, NULL);
}

static void lay_tiles(RegionSearch *search, const Stage *stage, const Prediction *contigs,
                      const PredictedContig *contig, const Background *background) {
    search->tiles.length = 0;
    for (size_t i = 0, fragment = contig->first_fragment; i < contig->fragment_count; i++, fragment++) {
        const bool is_scanned = search->doubtful.data[fragment];
        for (size_t tile = is_scanned ? 0 : TILES_PER_FRAGMENT - 1; tile < TILES_PER_FRAGMENT; tile++) {
            const Outputs outputs = is_scanned ? fragment_outputs(stage, &search->scan, search->next_window++)
                                               : fragment_outputs(stage, contigs, fragment);
            buffer_append(&search->tiles,
                          &(ContigTile){tile_span(stage, contig, i, tile).end, class_costs(background, outputs)},
                          sizeof(ContigTile));
        }
    }
}

/* A way from one foreign class to another is cheaper through a tile of the contig's own, which is then not real.
 * Returns how many stretches are left. */
static size_t drop_bridges(ClassStretch *stretches, size_t count, int leading) {
    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        const Span span = stretches[i].span;
        if (stretches[i].output == leading && i + 1 < count && span_length(span) < LONGEST_BRIDGE)
            stretches[kept - 1].span.end = stretches[i + 1].span.start = span.start + span_length(span) / 2;
        else if (stretches[i].output == stretches[kept - 1].output)
            stretches[kept - 1].span.end = span.end;
        else
            stretches[kept++] = stretches[i];
    }
    return kept;
}

/* Moves the border between two stretches to where short windows most agree with each on its side. It stays within the
 * nearer half of each. */
static void refine_border(Prediction *probes, const StagePredictor *predictor, const PredictedContig *contig,
                          const Background *background, ClassStretch *left, ClassStretch *right) {
    const Stage *stage = predictor->stage;
    const size_t border = left->span.end;
    const size_t before = min_size(MOST_STEPS, (span_length(left->span) - 1) / 2 / STEP_BASES);
    const size_t after = min_size(MOST_STEPS, (span_length(right->span) - 1) / 2 / STEP_BASES);
    const size_t first = border - before * STEP_BASES;
    prediction_clear(probes);
    for (size_t start = first; start < border + after * STEP_BASES; start += STEP_BASES)
        add_window(probes, contig, (Span){start, start + STEP_BASES});
    stage_predict(predictor, probes, NULL);
    float cost = 0, least = 0;
    size_t best = 0;
    for (size_t i = 0; i < probes->contig_count; i++) {
        const Outputs costs = class_costs(background, fragment_outputs(stage, probes, i));
        cost += costs.of[left->output] - costs.of[right->output];
        if (cost < least || (cost == least && i < before)) {
            least = cost;
            best = i + 1;
        }
    }
    left->span.end = right->span.start = first + best * STEP_BASES;
}

size_t region_search_next(RegionSearch *search, const StagePredictor *predictor, const Prediction *contigs,
                          size_t number, const ClassStretch **found) {
    const PredictedContig *contig = &contigs->contigs[number];
    if (contig->fragment_count < 2)
        return 0;
    const Background *background = (const Background *)search->backgrounds.data + number;
    lay_tiles(search, predictor->stage, contigs, contig, background);
    size_t count = stretches_find(&search->tiles, background->leading, &search->stretches);
    ClassStretch *stretches = (ClassStretch *)search->stretches.data;
    count = drop_bridges(stretches, count, background->leading);
    for (size_t i = 1; i < count; i++)
        refine_border(&search->probes, predictor, contig, background, &stretches[i - 1], &stretches[i]);
    *found = stretches;
    return count > 1 ? count : 0;
}

void region_search_free(RegionSearch *search) {
    prediction_free(&search->scan);
    prediction_free(&search->probes);
    buffer_free(&search->doubtful);
    buffer_free(&search->backgrounds);
    buffer_free(&search->tiles);
    buffer_free(&search->stretches);
}
