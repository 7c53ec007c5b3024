/* Simulates reads from labelled genomes, which it holds in memory at two bits a base. */
#ifndef DIADEM_SIMULATOR_H
#define DIADEM_SIMULATOR_H

#include <stddef.h>

#include "lib/base/error.h"
#include "lib/base/random.h"

/* Stretches of A, C, G and T shorter than this are not used. */
enum { SIMULATOR_SHORTEST_STRETCH = 32 };

typedef struct {
    size_t min_length, max_length;
    double max_divergence; /* each read is mutated at a rate drawn evenly from 0 to this */
    double wobble_share;   /* see mutate_bases */
} ReadModel;

typedef struct Simulator Simulator;

Simulator *simulator_create(size_t labels);
void simulator_free(Simulator *simulator);

/* Adds one contig, in either case, to a label. */
void simulator_add(Simulator *simulator, size_t label, const char *bases, size_t length);

/* Adds a file's contigs to a label. A file with nothing to draw a read from is an error. */
MUST_CHECK int simulator_add_file(Simulator *simulator, size_t label, const char *path, Error *error);

/* The usable bases of one label, and of all. */
size_t simulator_label_bases(const Simulator *simulator, size_t label);
size_t simulator_bases(const Simulator *simulator);

/* Changes with any base or label. */
uint64_t simulator_fingerprint(const Simulator *simulator);

/* Writes a read from a random place and strand of a label that has bases, with mutations and sequencing errors, and
 * returns its length. That is below min_length only for a contig as short. Safe from several threads. */
size_t simulate_read(const Simulator *simulator, size_t label, const ReadModel *model, Random *random, char *bases);

#endif
