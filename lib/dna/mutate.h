/* What becomes of bases between a reference genome and a read: strand, evolution and sequencing errors.
 * The functions work in place on upper-case A, C, G and T. */
#ifndef DIADEM_DNA_MUTATE_H
#define DIADEM_DNA_MUTATE_H

#include <stddef.h>

#include "lib/base/random.h"

void reverse_complement(char *bases, size_t length);

/* Changes about `divergence` of the bases. Of the changes, `wobble_share` are moved to the third codon position of a
 * frame chosen at random, where most of those between related genomes lie. */
void mutate_bases(char *bases, size_t length, double divergence, double wobble_share, Random *random);

/* Substitutions, as an Illumina machine makes them: 0.1% at the first cycle, rising to 0.5% from the 150th on. */
void add_sequencing_errors(char *bases, size_t length, Random *random);

/* A long read's errors, of which indel_share are insertions and deletions. An insertion needs the room that an earlier
 * deletion left, so the bases never grow. Returns their new length. */
size_t add_read_errors(char *bases, size_t length, double rate, double indel_share, Random *random);

#endif
