/* Made-up DNA that belongs to no class: tandem repeats, and bases in random order. A network that has seen none of it
 * gives it, confidently, to whichever class it is least unlike. */
#ifndef DIADEM_CONTIGS_TRAIN_DECOYS_H
#define DIADEM_CONTIGS_TRAIN_DECOYS_H

#include <stddef.h>

#include "lib/base/random.h"

/* Turns a real stretch of upper-case bases into a decoy, in place, and returns its new length. */
size_t make_decoy(char *bases, size_t length, Random *random);

#endif
