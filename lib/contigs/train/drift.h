/* Turns a stretch into one that a distant relative might have. Between related lineages the proteins stay while the
 * choice of codons and the share of G and C move, and a network that has seen them move leans on them less. */
#ifndef DIADEM_CONTIGS_TRAIN_DRIFT_H
#define DIADEM_CONTIGS_TRAIN_DRIFT_H

#include <stddef.h>

#include "lib/base/random.h"

/* Changes at most MAX_FRAGMENT_BASES upper-case bases in place. A distance of 1 is about that between two orders. */
void drift(char *bases, size_t length, float distance, Random *random);

#endif
