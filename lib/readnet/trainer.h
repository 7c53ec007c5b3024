/* One step of training, and one evaluation, spread over threads. A batch is cut into shards of a fixed size whose
 * gradients are added in a fixed order, so the result is the same at any number of threads. */
#ifndef DIADEM_READNET_TRAINER_H
#define DIADEM_READNET_TRAINER_H

#include "lib/dna/simulator.h"
#include "lib/readnet/network.h"

/* What Adam remembers. */
typedef struct {
    float *means, *variances; /* one for each of Network.parameters */
    float *row_variances;     /* one for each row of the embedding */
} Moments;

typedef struct {
    double loss;     /* mean cross-entropy */
    double accuracy; /* the share of reads whose top class is right */
} Score;

typedef struct Trainer Trainer;

/* The memory that trainer_create takes. */
size_t trainer_bytes(const NetworkShape *shape, size_t batch, int threads);

/* Borrows its arguments. The simulator has a label for each class, and reads of at most the shape's window. */
Trainer *trainer_create(Network *network, const Simulator *simulator, size_t batch, Pool *pool);
void trainer_free(Trainer *trainer);

const Moments *trainer_moments(const Trainer *trainer);

/* Learns from the batch of reads that the seed and the step (1, 2, ...) fix. */
void trainer_step(Trainer *trainer, uint64_t seed, long step, double rate, double embedding_rate);

/* Scores the reads that the seed fixes: at least `reads` of them, in whole batches. */
Score trainer_evaluate(Trainer *trainer, uint64_t seed, size_t reads);

#endif
