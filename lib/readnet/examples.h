/* Where training reads come from. */
#ifndef DIADEM_LSTMATTN_EXAMPLES_H
#define DIADEM_LSTMATTN_EXAMPLES_H

#include "lib/dna/simulator.h"

typedef struct {
    const void *context;
    /* Writes a read of the class, of at most NetworkShape.window bases, and returns its length. It is called from
     * several threads, equally often for each class, and must take all its chance from `random`. */
    size_t (*draw)(const void *context, size_t class_index, Random *random, char *bases);
    uint64_t fingerprint; /* changes whenever the reads would; a checkpoint of other reads is refused */
} Examples;

typedef struct {
    const Simulator *simulator; /* with a label for each class */
    ReadModel model;
} Simulation;

/* Borrows the simulation. */
Examples simulated_examples(const Simulation *simulation);

#endif
