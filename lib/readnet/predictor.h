/* Runs a network on reads. A read's result never depends on the reads beside it; with a network that is not quantised
 * and has a large layer, that holds to about 1e-5. */
#ifndef DIADEM_READNET_PREDICTOR_H
#define DIADEM_READNET_PREDICTOR_H

#include "lib/io/pairs.h"
#include "lib/readnet/network.h"

/* One thread's working memory, of a fixed size. */
typedef struct Predictor Predictor;

/* One strand nearly halves the work of an LSTM. Embed + Pool cannot tell the strands apart, and always runs one. */
Predictor *predictor_create(const Network *network, bool both_strands);
void predictor_free(Predictor *predictor);

/* How much to ask of pairs_read at a time: enough for full speed, and about a second of work at most. */
size_t predictor_batch_bytes(const Network *network);

/* Sets probabilities (count x classes) to the mean over each pair's mates, strands and windows. Of a pair, only
 * mate_count and the mates' bases and length are read. Windows without one whole word of plain bases are left out, and
 * a pair that has no others gets zeros.
 *
 * attention is NULL, or, for a network with an LSTM, receives the weight of every token of every mate, end to end:
 * the mean over heads, strands and windows. */
void predictor_run(Predictor *predictor, const ReadPair *pairs, size_t count, float *probabilities, float *attention);

#endif
