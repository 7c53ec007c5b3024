/* What becomes of bases between a reference genome and a read: strand, evolution and sequencing errors.
 * The functions work in place on upper-case A, C, G and T. Only substitutions are made: on Illumina machines
 * insertions and deletions are far rarer. */
#ifndef DIADEM_DNA_MUTATE_H
#define DIADEM_DNA_MUTATE_H

#include <stddef.h>

#include "lib/base/random.h"

void reverse_complement(char *bases, size_t length);

/* Changes about `divergence` of the bases. Of the changes, `wobble_share` are moved to the third codon position of a
 * frame chosen at random, where most of those between related genomes lie. */
void mutate_bases(char *bases, size_t length, double divergence, double wobble_share, Random *random);

/* Miscalls as an Illumina machine makes them: 0.1% at the first cycle, rising to 0.5% from the 150th on. */
void add_sequencing_errors(char *bases, size_t length, Random *random);

#endif
