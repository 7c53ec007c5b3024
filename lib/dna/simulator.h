/* Simulates reads from labelled genomes. */
#ifndef DIADEM_DNA_SIMULATOR_H
#define DIADEM_DNA_SIMULATOR_H

#include "lib/dna/genomes.h"
#include "lib/io/source.h"

/* Stretches of A, C, G and T shorter than this are not used. */
enum { SIMULATOR_SHORTEST_STRETCH = 32 };

typedef struct {
    size_t min_length, max_length;
    double max_divergence; /* each read is mutated at a rate drawn evenly from 0 to this */
} ReadModel;

typedef struct {
    ReadModel model;
    Genomes *stretches; /* for each label, its runs of plain bases */
    size_t label_count;
} Simulator;

Simulator simulator_create(size_t labels, ReadModel model);
void simulator_free(Simulator *simulator);

/* Adds a file's contigs to a label, and returns their usable bases. To have none is an error, which returns -1. */
MUST_CHECK int64_t simulator_add_file(Simulator *simulator, size_t label, const char *path, ByteRange range,
                                      Error *error);

/* Changes whenever the reads would. Stored checkpoints depend on every detail of it. */
uint64_t simulator_fingerprint(const Simulator *simulator);

/* Writes a read from a random place and strand of a label that has bases, with mutations and sequencing errors, and
 * returns its length. That is below min_length only for a contig as short. Safe from several threads. */
size_t simulate_read(const Simulator *simulator, size_t label, Random *random, char *bases);

#endif
