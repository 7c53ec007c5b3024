/* Starts a trainee from another model: with the same k, but on either kind of k-mer, and with as few units as wanted.
 */
#ifndef DIADEM_INHERIT_H
#define DIADEM_INHERIT_H

#include "lib/contigs/train/examples.h"
#include "lib/contigs/train/parameters.h"

/* Sets the trainee's idf to the model's. Where the model tells the strands apart and the trainee does not, a k-mer and
 * its reverse complement share their mean. */
void inherit_idf(Trainee *trainee, const Stage *model);

/* Sets the trainee's weights, once it has that idf and its centres and scales. Of each hidden layer it keeps the units
 * that say most about the others on a sample of examples, and stands in for the rest by linear regression on those. The
 * model's voter is left out. */
void inherit_weights(Trainee *trainee, const Stage *model, ExampleMix mix, size_t examples, Random *random);

#endif
