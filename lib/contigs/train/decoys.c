#include "lib/contigs/train/decoys.h"

#include <stdbool.h>

#include "lib/base/memory.h"
#include "lib/dna/mutate.h"

enum { LONGEST_SIMPLE_UNIT = 12, LONGEST_UNIT = 400, FEWEST_COPIES = 6 };
#define REPEAT_SHARE 0.55F
/* Between the copies of a satellite's unit, and between the copies of the block that those form. */
#define MOST_UNIT_DIVERGENCE 0.25
#define MOST_BLOCK_DIVERGENCE 0.08
#define MOST_FLANK 0.4F /* of a stretch that holds a repeat */

static void shuffle(char *bases, size_t length, Random *random) {
    for (size_t left = length; left > 1; left--) {
        size_t chosen = random_below(random, left);
        char base = bases[chosen];
        bases[chosen] = bases[left - 1];
        bases[left - 1] = base;
    }
}

/* Independent bases. The greater the skew, the more their shares differ. */
static void draw_bases(char *bases, size_t length, float skew, Random *random) {
    float bounds[4], sum = 0;
    for (int base = 0; base < 4; base++)
        bounds[base] = sum += expf(skew * random_normal(random));
    for (size_t i = 0; i < length; i++) {
        float lot = random_unit(random) * sum;
        bases[i] = "ACGT"[(lot >= bounds[0]) + (lot >= bounds[1]) + (lot >= bounds[2])];
    }
}

/* Repeats the first bases over the whole length, and lets the copies diverge. Returns the new length. */
static size_t tile(char *bases, size_t unit, size_t length, double most_divergence, Random *random) {
    for (size_t i = unit; i < length; i++)
        bases[i] = bases[i - unit];
    double divergence = most_divergence * random_unit(random) * sqrtf(random_unit(random));
    return add_read_errors(bases, length, divergence, random_unit(random) / 3, random);
}

static size_t make_repeat(char *bases, size_t length, Random *random) {
    bool is_simple = random_next(random) & 1;
    size_t unit = 1 + random_below(random, LONGEST_SIMPLE_UNIT);
    if (is_simple)
        draw_bases(bases, unit, 0, random);
    else
        unit = random_length(random, LONGEST_SIMPLE_UNIT / 2, min_size(LONGEST_UNIT, length / FEWEST_COPIES));
    size_t block = tile(bases, unit, random_length(random, 4 * unit, length), MOST_UNIT_DIVERGENCE, random);
    return tile(bases, max_size(1, block), length, MOST_BLOCK_DIVERGENCE, random);
}

size_t make_decoy(char *bases, size_t length, Random *random) {
    if (random_unit(random) < REPEAT_SHARE) {
        size_t flank = random_below(random, 3) ? 0 : (size_t)(MOST_FLANK * random_unit(random) * (float)length);
        return flank + make_repeat(bases + flank, length - flank, random);
    }
    if (random_below(random, 4))
        shuffle(bases, length, random);
    else
        draw_bases(bases, length, 2 * random_unit(random) * random_unit(random), random);
    return length;
}
