#include "lib/contigs/signature.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/memory.h"
#include "lib/dna/bases.h"
#include "lib/math/cpu.h"

/* By the codes of their bases: AA, AC, AG, AT, CA, CC, CG, GA, GC and TA. */
static const uint8_t PAIRS[CANONICAL_PAIRS][2] = {{0, 0}, {0, 1}, {0, 2}, {0, 3}, {1, 0},
                                                  {1, 1}, {1, 2}, {2, 0}, {2, 1}, {3, 0}};

enum { LANES = 64, CHUNK_PAIRS = 128 * LANES, NO_PAIR = 16 };

/* Pairs are compared, four kinds in a pass, and not tallied one by one. A chunk is so short that lanes of one byte
 * cannot wrap. */
VECTORISED(count_pairs, (const uint8_t *codes, size_t length, int64_t pairs[4][4]), (codes, length, pairs)) {
    for (size_t start = 0; start + 1 < length; start += CHUNK_PAIRS) {
        uint8_t chunk[CHUNK_PAIRS + LANES];
        size_t count = min_size(CHUNK_PAIRS, length - 1 - start);
        for (size_t i = 0; i < count; i++) {
            uint8_t first = codes[start + i], second = codes[start + i + 1];
            chunk[i] = (first | second) & OTHER_LETTER ? NO_PAIR : (uint8_t)(4 * first + second);
        }
        memset(chunk + count, NO_PAIR, LANES);
        for (uint8_t first = 0; first < 4; first++) {
            uint8_t lanes[4][LANES] = {0};
            for (size_t i = 0; i < count; i += LANES)
                for (uint8_t second = 0; second < 4; second++)
                    for (size_t lane = 0; lane < LANES; lane++)
                        lanes[second][lane] += chunk[i + lane] == (uint8_t)(4 * first + second);
            for (int second = 0; second < 4; second++) {
                uint16_t sum = 0;
                for (size_t lane = 0; lane < LANES; lane++)
                    sum += lanes[second][lane];
                pairs[first][second] += sum;
            }
        }
    }
}

static uint32_t skew_percent(int64_t a, int64_t b) {
    return (uint32_t)(100 * llabs(a - b) / (a + b + 1));
}

void signature_count(const uint8_t *codes, size_t length, uint32_t *values) {
    int64_t pairs[4][4] = {0}, firsts[4] = {0}, seconds[4] = {0}, total = 0;
    count_pairs(codes, length, pairs);
    for (int pair = 0; pair < 16; pair++) {
        firsts[pair / 4] += pairs[pair / 4][pair % 4];
        seconds[pair % 4] += pairs[pair / 4][pair % 4];
        total += pairs[pair / 4][pair % 4];
    }
    double squares = 0;
    for (int i = 0; i < CANONICAL_PAIRS; i++) {
        /* A pair is pooled with its reverse complement, in integers, so the strands cannot differ by rounding. */
        int a = PAIRS[i][0], b = PAIRS[i][1], twins = a + b != 3;
        int64_t seen = total * (pairs[a][b] + twins * pairs[3 - b][3 - a]);
        int64_t expected = firsts[a] * seconds[b] + twins * firsts[3 - b] * seconds[3 - a];
        double deviation = expected ? 2 * (double)(seen - expected) / sqrt((double)(expected * total)) : 0;
        values[PAIR_EXCESS + i] = (uint32_t)fmax(0, deviation);
        values[PAIR_LACK + i] = (uint32_t)fmax(0, -deviation);
        squares += deviation * deviation;
    }
    values[DEPENDENCE] = (uint32_t)sqrt(squares);
    int64_t a = firsts[0] + seconds[0], c = firsts[1] + seconds[1];
    int64_t g = firsts[2] + seconds[2], t = firsts[3] + seconds[3];
    values[SKEW] = skew_percent(a, t);
    values[SKEW + 1] = skew_percent(c, g);
    values[SKEW + 2] = skew_percent(a + c, g + t);
    values[SKEW + 3] = skew_percent(a + g, c + t);
}

void signature_column_name(size_t column, char *name, size_t size) {
    static const char *const last[] = {"dependence", "skew:A/T", "skew:C/G", "skew:AC/GT", "skew:AG/CT"};
    const uint8_t *pair = PAIRS[column % CANONICAL_PAIRS];
    if (column >= DEPENDENCE)
        snprintf(name, size, "%s", last[column - DEPENDENCE]);
    else
        snprintf(name, size, "%s:%c%c", column < PAIR_LACK ? "excess" : "lack", "ACGT"[pair[0]], "ACGT"[pair[1]]);
}
