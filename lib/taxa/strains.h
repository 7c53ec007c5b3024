/* Shares a species' reads among its strain labels. */
#ifndef DIADEM_TAXA_STRAINS_H
#define DIADEM_TAXA_STRAINS_H

#include "lib/taxa/profile.h"

/* Moves direct_reads from the species, which has all of its own, to its strains, and gives those their verdicts. */
void share_among_strains(Profile *profile, int species);

#endif
