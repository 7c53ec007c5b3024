/* Seeded random numbers (SplitMix64), the same on every machine. */
#ifndef DIADEM_BASE_RANDOM_H
#define DIADEM_BASE_RANDOM_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

/* A one-to-one mix of 64 bits; also serves as a hash. */
static inline uint64_t mix64(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

/* One of many independent streams of a seed. Number streams by work item, never by thread. */
static inline Random random_stream(uint64_t seed, uint64_t stream) {
    return (Random){mix64(mix64(seed + 1) + stream)};
}

static inline uint64_t random_next(Random *random) {
    return mix64(random->state += 0x9e3779b97f4a7c15U);
}

/* Uniform in [0, bound). */
static inline uint64_t random_below(Random *random, uint64_t bound) {
    return (uint64_t)(((__uint128_t)random_next(random) * bound) >> 64);
}

/* Uniform in [0, 1). */
static inline float random_unit(Random *random) {
    return (float)(random_next(random) >> 40) * 0x1p-24F;
}

/* From shortest to just under longest, uniform in its logarithm; shortest if that is more. */
static inline size_t random_length(Random *random, size_t shortest, size_t longest) {
    return (size_t)((double)shortest * pow(fmax(1, (double)longest / (double)shortest), random_unit(random)));
}

/* Standard normal, by Box and Muller's method. */
static inline float random_normal(Random *random) {
    float radius = sqrtf(-2 * logf(1 - random_unit(random)));
    return radius * cosf(2 * (float)M_PI * random_unit(random));
}

#endif
