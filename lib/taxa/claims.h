/* Decides how many reads each organism has: the species that pass, and those that the model lacks. */
#ifndef DIADEM_TAXA_CLAIMS_H
#define DIADEM_TAXA_CLAIMS_H

#include "lib/taxa/profile.h"

/* After judge_presence. Sets claims[t] for each species that has not failed, finds the unknown species with the reads
 * that they claim, and gives genera their verdicts. The claims may add up to more reads than there are. */
void find_claims(Profile *profile, const Tally *tally, double *claims);

#endif
