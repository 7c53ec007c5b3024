/* The bidirectional LSTM with coupled input and forget gates: from Encoder.embedded to Encoder.outputs. */
#ifndef DIADEM_LSTMATTN_LSTM_H
#define DIADEM_LSTMATTN_LSTM_H

#include "lib/readnet/encoder.h"

void lstm_forward(Encoder *encoder, const Network *network, const Reads *reads);

/* From Encoder.d_outputs: adds to the gradients and sets d_embedded. */
void lstm_backward(Encoder *encoder, const Network *network, const Reads *reads, const Layer *gradients,
                   float *d_embedded);

#endif
