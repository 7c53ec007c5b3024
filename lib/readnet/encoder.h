/* The network's first half: from the tokens of several reads to a vector of features for each. */
#ifndef DIADEM_READNET_ENCODER_H
#define DIADEM_READNET_ENCODER_H

#include "lib/base/arena.h"
#include "lib/readnet/network.h"

/* Reads end to end, without padding: read i has tokens starts[i] to starts[i + 1], at least one. */
typedef struct {
    size_t count;
    size_t *starts;
    uint32_t *tokens;
} Reads;

typedef struct {
    size_t reads, tokens; /* the most that one call brings */
    size_t longest;       /* tokens in one read */
    size_t strands;       /* 2 also encodes the other strands; only with an LSTM, and not in training */
    bool training;        /* keeps what encoder_backward needs */
} EncoderLimits;

/* One thread's working memory. Arrays of tokens hold the given strands, then the other strands in the same order. */
typedef struct {
    EncoderLimits limits;
    bool precise; /* see tanh_forward; for the caller to set */
    Walk *walks;
    void *int8_scratch;
    float *embedded;                        /* tokens x embedding */
    float *token_gates[2], *token_cells[2]; /* see LstmRun; one for each direction */
    float *gates, *cell, *state;            /* see LstmRun */
    float *outputs, *d_outputs;             /* strands x tokens x 2 lstm */
    float *hidden, *d_hidden;               /* tokens x attention; outside training, of one read */
    float *scores;                          /* of one read: tokens x heads */
    float *weights;                         /* for each strand and read, heads x its tokens */
    float *d_scores, *transposed_weights, *maxima;
} Encoder;

void encoder_lay_out(Encoder *encoder, const NetworkShape *shape, const EncoderLimits *limits, Arena *arena);

/* Sets features (strands x reads x shape_features()). */
void encoder_forward(Encoder *encoder, const Network *network, const Reads *reads, float *features);

/* After encoder_forward in training: adds to the gradients of the layers before the head, and sets d_embedded
 * (tokens x embedding). */
void encoder_backward(Encoder *encoder, const Network *network, const Reads *reads, const float *features,
                      const float *d_features, const Layer *gradients, float *d_embedded);

/* After encoder_forward with an LSTM: the attention weights (heads x tokens) of one strand of a read, in the order of
 * the given strand's tokens. */
const float *encoder_attention(const Encoder *encoder, const Network *network, const Reads *reads, size_t strand,
                               size_t read);

/* The bidirectional LSTM with coupled input and forget gates (lstm.c): from Encoder.embedded to Encoder.outputs. */
void lstm_forward(Encoder *encoder, const Network *network, const Reads *reads);

/* From Encoder.d_outputs: adds to the gradients and sets d_embedded. */
void lstm_backward(Encoder *encoder, const Network *network, const Reads *reads, const Layer *gradients,
                   float *d_embedded);

static inline size_t reads_tokens(const Reads *reads) {
    return reads->starts[reads->count];
}

static inline size_t read_tokens(const Reads *reads, size_t read) {
    return reads->starts[read + 1] - reads->starts[read];
}

#endif
