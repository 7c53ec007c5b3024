/* One step of training, and one evaluation. A CPU cuts a batch into shards of a fixed size whose gradients are added in
 * a fixed order, so the result is the same at any number of threads. A GPU takes the batch as one shard. */
#ifndef DIADEM_READNET_TRAINER_H
#define DIADEM_READNET_TRAINER_H

#include "lib/dna/simulator.h"
#include "lib/readnet/placement.h"

typedef struct {
    double loss;     /* mean cross-entropy */
    double accuracy; /* the share of reads whose top class is right */
} Score;

typedef struct Trainer Trainer;

typedef struct {
    size_t host, device; /* the second is 0 unless the device has memory of its own */
} MemoryNeed;

/* What trainer_create takes. */
MemoryNeed trainer_bytes(const NetworkShape *shape, const Device *device, size_t batch, int threads);

/* Borrows its arguments. The simulator has a label for each class, and reads of at most the shape's window. */
Trainer *trainer_create(Network *network, const Device *device, const Simulator *simulator, size_t batch, Pool *pool);
void trainer_free(Trainer *trainer);

/* The host's, as the network is. They start as zeros. */
const Moments *trainer_moments(const Trainer *trainer);

/* Gives the device the network and the moments: before the first step, once any checkpoint has been restored. */
void trainer_send(Trainer *trainer);

/* Brings the network and the moments up to date with the steps taken. */
void trainer_fetch(const Trainer *trainer);

/* Learns from the batch of reads that the seed and the step (1, 2, ...) fix. */
void trainer_step(Trainer *trainer, uint64_t seed, long step, double rate, double embedding_rate);

/* Scores the reads that the seed fixes: at least `reads` of them, in whole batches. */
Score trainer_evaluate(Trainer *trainer, uint64_t seed, size_t reads);

#endif
