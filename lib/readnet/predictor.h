/* Runs a network on reads. A read's result never depends on the reads beside it; with exact work and a large layer,
 * that holds to about 1e-5. */
#ifndef DIADEM_READNET_PREDICTOR_H
#define DIADEM_READNET_PREDICTOR_H

#include "lib/io/pairs.h"
#include "lib/readnet/network.h"

/* Working memory of a fixed size, for all of a pool's workers. */
typedef struct Predictor Predictor;

/* Borrows its arguments, and quantises the network for a CPU that need not be exact. One strand nearly halves the work
 * of an LSTM; Embed + Pool cannot tell the strands apart, and always runs one. Fails if the device is too small. */
Predictor *predictor_create(Network *network, const Device *device, bool both_strands, Pool *pool, Error *error);
void predictor_free(Predictor *predictor);

/* How much to ask of pairs_take at a time: enough for full speed, and about a second of work at most. */
size_t predictor_batch_bytes(const Predictor *predictor);

/* The most pairs that predictor_run takes. */
size_t predictor_chunk(const Predictor *predictor);

/* Sets probabilities (count x classes) to the mean over each pair's mates, strands and windows. Of a pair, only
 * mate_count and the mates' bases and length are read. Windows without one whole word of plain bases are left out, and
 * a pair that has no others gets zeros.
 *
 * attention is NULL, or, for a network with an LSTM, receives the weight of every token of every mate, end to end:
 * the mean over heads, strands and windows. */
void predictor_run(Predictor *predictor, int worker, const ReadPair *pairs, size_t count, float *probabilities,
                   float *attention);

#endif
