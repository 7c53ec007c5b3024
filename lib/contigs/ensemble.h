/* From the logits of a stage's one or two networks to a fragment's calibrated probabilities. */
#ifndef DIADEM_CONTIGS_ENSEMBLE_H
#define DIADEM_CONTIGS_ENSEMBLE_H

#include "lib/contigs/stage.h"

/* Whether the primary network leaves enough doubt for the secondary one to be run. */
bool ensemble_is_contested(const Stage *stage, uint32_t kmers, const float *logits);

/* Turns the primary network's logits into probabilities. `secondary` holds the other's if the fragment was contested,
 * and is overwritten. */
void ensemble_probabilities(const Stage *stage, uint32_t kmers, float *secondary, float *logits);

#endif
