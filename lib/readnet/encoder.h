/* The network's first half: from the tokens of several reads to a vector of features for each. */
#ifndef DIADEM_READNET_ENCODER_H
#define DIADEM_READNET_ENCODER_H

#include "lib/readnet/network.h"
#include "lib/readnet/reads.h"

typedef struct {
    size_t reads, tokens; /* the most that one call brings */
    size_t longest;       /* tokens in one read */
    size_t strands;       /* as in Reads */
    bool training;        /* keeps what encoder_backward needs */
} EncoderLimits;

/* One queue's working memory. Arrays of tokens hold the given strands, then the other strands in the same order. */
typedef struct {
    EncoderLimits limits;
    size_t slice;   /* the most tokens that attention takes at once */
    void *embedded; /* tokens x embedding */
    LstmRun runs[2];
    void *outputs, *d_outputs; /* strands x tokens x 2 lstm */
    /* Of every token in training, otherwise of a slice: */
    void *hidden, *d_hidden; /* tokens x attention */
    float *scores;           /* tokens x heads */
    void *weights, *d_scores;
    float *means; /* strands x tokens: each token's attention weight, if encoder_forward was asked for it */
} Encoder;

/* The shape is the device's: see placement.h. */
void encoder_lay_out(Encoder *encoder, const Device *device, const NetworkShape *shape, const EncoderLimits *limits,
                     Arena *arena);

/* Sets features (strands x reads x Widths.features), from reads that have been sent. */
void encoder_forward(const Encoder *encoder, Queue *queue, const Network *network, const Reads *reads, bool with_means,
                     void *features);

/* After encoder_forward in training: adds to the gradients of the layers before the head, and sets d_embedded
 * (tokens x embedding). */
void encoder_backward(const Encoder *encoder, Queue *queue, const Network *network, const Reads *reads,
                      const void *features, const void *d_features, const Layer *gradients, void *d_embedded);

/* The bidirectional LSTM with coupled input and forget gates (lstm.c): from Encoder.embedded to Encoder.outputs. */
void lstm_forward(const Encoder *encoder, Queue *queue, const Network *network, const Reads *reads);

/* From Encoder.d_outputs: adds to the gradients and sets d_embedded. */
void lstm_backward(const Encoder *encoder, Queue *queue, const Network *network, const Reads *reads,
                   const Layer *gradients, void *d_embedded);

#endif
