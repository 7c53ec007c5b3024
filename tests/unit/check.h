/* A unit test is a program that exits with status 1 at its first failed check. */
#ifndef DIADEM_CHECK_H
#define DIADEM_CHECK_H

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/base/random.h"

static inline _Noreturn void check_failed(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
    exit(1);
}

#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))
#define CHECK_NEAR(a, b, tolerance) CHECK(fabs((double)(a) - (double)(b)) <= (tolerance))

/* Seeded by the environment variable SEED, or 1. The seed is printed, so that a failure can be repeated. */
static inline Random test_random(void) {
    const char *text = getenv("SEED");
    unsigned long seed = text ? strtoul(text, NULL, 10) : 1;
    printf("seed %lu\n", seed);
    return random_stream(seed, 0);
}

static inline void random_letters(char *letters, size_t length, Random *random) {
    for (size_t i = 0; i < length; i++)
        letters[i] = "ACGT"[random_below(random, 4)];
}

#endif
