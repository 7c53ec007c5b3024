#include "lib/contigs/stretches.h"

#include <math.h>
#include <stdlib.h>

#include "lib/math/sort.h"
#include "lib/math/vector.h"

#define LEAST_FIT 1e-3F
/* A class that is usually likelier than this in a contig counts for that much less there. */
#define PLAIN_BACKGROUND 1e-4F
/* Many eukaryotes look half like something else, but little else looks this much like a eukaryote. */
#define EUKARYOTE_SHARE 0.2F
/* Fragments that are not looked at again, as regions are, count for less. */
#define UNCHECKED_SHARE 0.8F

/* The costs of a change of class. Prokaryotes have islands that look like anything, and are hardest to tell from each
 * other, from organelles and from viruses. */
#define COST_IN_EUKARYOTE 2.5F
#define COST_ELSEWHERE 7.0F
#define COST_BETWEEN_KIN 14.0F

Outputs fragment_outputs(const Stage *stage, const Prediction *prediction, size_t fragment) {
    Outputs outputs = {.of[P_UNKNOWN] = 1};
    if (prediction->fragment_weights[fragment])
        memcpy(outputs.of, prediction->fragment_probabilities + fragment * stage->classes.count,
               stage->classes.count * sizeof(float));
    return outputs;
}

size_t fragment_tile_end(const Stage *stage, const PredictedContig *contig, size_t index) {
    return index + 1 < contig->fragment_count ? fragment_span(&stage->spec, contig->length, index + 1).start
                                              : contig->length;
}

int leading_output(const Stage *stage, const Prediction *prediction, size_t number) {
    const float *probabilities = prediction->probabilities + number * stage->classes.count;
    if (probabilities[P_EUKARYA] >= EUKARYOTE_SHARE)
        return P_EUKARYA;
    int leading = P_ORGANELLE;
    for (int output = 0; (size_t)output < stage->classes.count; output++)
        if (output != P_UNKNOWN && probabilities[output] > probabilities[leading])
            leading = output;
    return leading;
}

/* Probabilities are not negative, so their bits sort as they do. */
Background contig_background(const Stage *stage, const Prediction *prediction, size_t number) {
    const PredictedContig *contig = &prediction->contigs[number];
    Background background = {.leading = leading_output(stage, prediction, number)};
    uint64_t *keys = allocate(contig->fragment_count, sizeof *keys);
    for (size_t output = 0; output < stage->classes.count; output++) {
        size_t count = 0;
        for (size_t i = contig->first_fragment; i < contig->first_fragment + contig->fragment_count; i++) {
            uint32_t bits = 0;
            if (!prediction->fragment_weights[i])
                continue;
            memcpy(&bits, prediction->fragment_probabilities + i * stage->classes.count + output, sizeof bits);
            keys[count++] = bits;
        }
        sort_keys(keys, count);
        memcpy(&background.usual.of[output], &(uint32_t){count ? (uint32_t)keys[(count - 1) / 3] : 0}, sizeof(float));
    }
    free(keys);
    return background;
}

Outputs class_costs(const Background *background, Outputs outputs) {
    float sum = 0;
    for (int output = 0; output < FIRST_OUTPUTS; output++) {
        if (output != background->leading && output != P_UNKNOWN && background->usual.of[output] > PLAIN_BACKGROUND)
            outputs.of[output] *= PLAIN_BACKGROUND / background->usual.of[output];
        sum += outputs.of[output];
    }
    Outputs costs;
    for (int output = 0; output < FIRST_OUTPUTS; output++)
        costs.of[output] = -logf(fmaxf((outputs.of[output] + outputs.of[P_UNKNOWN]) / sum, LEAST_FIT));
    costs.of[P_UNKNOWN] = INFINITY;
    return costs;
}

static float change_cost(int leading, int from, int to) {
    if (from == to)
        return 0;
    if (from == P_VIRUS || to == P_VIRUS || (from != P_EUKARYA && to != P_EUKARYA))
        return COST_BETWEEN_KIN;
    return leading == P_EUKARYA ? COST_IN_EUKARYOTE : COST_ELSEWHERE;
}

/* For each tile and class, the class before it on the cheapest way there. */
typedef uint8_t Origins[FIRST_OUTPUTS];

/* Viterbi's algorithm. Returns the class of the last tile. Where all is equal, the leading class is taken. */
static int follow_tiles(const ContigTile *tiles, size_t count, int leading, Origins *origins) {
    float changes[FIRST_OUTPUTS][FIRST_OUTPUTS];
    double costs[FIRST_OUTPUTS] = {0}, next[FIRST_OUTPUTS];
    for (int to = 0; to < FIRST_OUTPUTS; to++)
        for (int from = 0; from < FIRST_OUTPUTS; from++)
            changes[to][from] = change_cost(leading, from, to);
    for (size_t t = 0; t < count; t++, memcpy(costs, next, sizeof costs))
        for (int to = 0; to < FIRST_OUTPUTS; to++) {
            int best = leading;
            for (int from = 0; from < FIRST_OUTPUTS; from++)
                if (costs[from] + changes[to][from] < costs[best] + changes[to][best])
                    best = from;
            origins[t][to] = (uint8_t)best;
            next[to] = costs[best] + changes[to][best] + tiles[t].costs.of[to];
        }
    int last = leading;
    for (int output = 0; output < FIRST_OUTPUTS; output++)
        last = costs[output] < costs[last] ? output : last;
    return last;
}

size_t stretches_find(const Buffer *tile_list, int leading, Buffer *stretches) {
    const ContigTile *tiles = (const ContigTile *)tile_list->data;
    const size_t count = tile_list->length / sizeof *tiles;
    Origins *origins = allocate(count, sizeof *origins);
    /* The way back leaves each tile's own class in its first place. */
    for (size_t t = count, output = (size_t)follow_tiles(tiles, count, leading, origins); t-- > 0;) {
        const uint8_t before = origins[t][output];
        origins[t][0] = (uint8_t)output;
        output = before;
    }
    stretches->length = 0;
    for (size_t t = 0, start = 0; t < count; t++)
        if (t + 1 == count || origins[t + 1][0] != origins[t][0]) {
            buffer_append(stretches, &(ClassStretch){{start, tiles[t].end}, origins[t][0]}, sizeof(ClassStretch));
            start = tiles[t].end;
        }
    free(origins);
    return stretches->length / sizeof(ClassStretch);
}

bool stage_tells_mixing(const Stage *stage) {
    return stage->number == 1 && stage->classes.count == FIRST_OUTPUTS && has_usual_classes(stage);
}

static bool has_odd_fragment(const Stage *stage, const Prediction *prediction, size_t number) {
    const PredictedContig *contig = &prediction->contigs[number];
    const size_t leading = (size_t)leading_output(stage, prediction, number);
    for (size_t i = contig->first_fragment; i < contig->first_fragment + contig->fragment_count; i++)
        if (vector_argmax(fragment_outputs(stage, prediction, i).of, FIRST_OUTPUTS) != leading)
            return true;
    return false;
}

Mixing fragments_mixing(const Stage *stage, const Prediction *prediction, size_t number) {
    const PredictedContig *contig = &prediction->contigs[number];
    if (contig->fragment_count < 2 || !has_odd_fragment(stage, prediction, number))
        return contig->fragment_count ? MIXING_NONE : MIXING_UNTESTED;
    const Background background = contig_background(stage, prediction, number);
    Buffer tiles = {0}, stretches = {0};
    for (size_t i = 0; i < contig->fragment_count; i++) {
        ContigTile tile = {fragment_tile_end(stage, contig, i),
                           class_costs(&background, fragment_outputs(stage, prediction, contig->first_fragment + i))};
        for (int output = 0; output < FIRST_OUTPUTS; output++)
            tile.costs.of[output] *= UNCHECKED_SHARE;
        buffer_append(&tiles, &tile, sizeof tile);
    }
    const size_t count = stretches_find(&tiles, background.leading, &stretches);
    buffer_free(&tiles);
    buffer_free(&stretches);
    return count > 1 ? MIXING_FOUND : MIXING_NONE;
}
