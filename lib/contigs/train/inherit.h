/* Starts a training from another model: with the same k, but on either kind of k-mer, and with as few units as wanted.
 */
#ifndef DIADEM_CONTIGS_TRAIN_INHERIT_H
#define DIADEM_CONTIGS_TRAIN_INHERIT_H

#include "lib/contigs/train/examples.h"
#include "lib/contigs/train/parameters.h"

/* Sets the parameters' idf to the model's. Where the model tells the strands apart and the parameters do not, a k-mer
 * and its reverse complement share their mean. */
void inherit_idf(MlpParameters *parameters, const Stage *model);

/* Sets the parameters' weights, once they have that idf and its centres and scales. Of each hidden layer it keeps the
 * units that say most about the others on a sample of examples, and stands in for the rest by linear regression on
 * those. The model's secondary network and its words are left out. */
void inherit_weights(MlpParameters *parameters, const Stage *model, ExampleMix mix, size_t examples, Random *random);

#endif
