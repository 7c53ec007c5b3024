/* The operations that the network is made of. The layers, the trainer and the predictor only arrange calls to them, so
 * a back end for a kind of processor supplies these and nothing else: device_cpu.c, and cuda/ for NVIDIA's GPUs.
 *
 * Matrices are row-major. A `void *` holds values, which are floats or the device's 16-bit numbers. Arrays are in the
 * device's memory unless they are said to be the host's. An operation may return before it is done; those of one queue
 * take effect in order. One that fails ends the process. */
#ifndef DIADEM_READNET_DEVICE_H
#define DIADEM_READNET_DEVICE_H

#include "lib/base/arena.h"
#include "lib/nn/layer.h"
#include "lib/nn/sparse_adam.h"

/* What a device is opened for, which decides how it rounds. */
typedef enum { WORK_EXACT, WORK_PREDICTION, WORK_TRAINING } Workload;

/* What follows a layer's product. Scores are left as they are, but in floats. */
typedef enum { THEN_NOTHING, THEN_RELU, THEN_TANH, THEN_SCORES } Activation;

/* The rows of an embedding: floats, or else bytes with a scale for each column. They are never padded. */
typedef struct {
    size_t width;
    const float *floats;
    const int8_t *bytes;
    const float *scales;
} Embedding;

/* Neighbouring reads: read i has the rows from starts[i] - starts[0] to starts[i + 1] - starts[0]. */
typedef struct {
    const size_t *starts;
    size_t count, longest;
} Spans;

/* One strand of a read, as the LSTM goes along it. */
typedef struct {
    uint32_t start, length, strand;
} Walk;

/* One direction of the LSTM over several walks, longest first. Gates are in the order candidate, forget, output. */
typedef struct {
    size_t size, embedding, direction, tokens;
    const Layer *input, *recurrent; /* these two are the host's descriptions */
    const float *initial;           /* the first cell state, then the first output state */
    const Walk *walks;
    const void *embedded; /* tokens x embedding */
    /* The back end's own on the way forward. On the way back, gradients: */
    void *gates;       /* walks x 3 size */
    float *cell;       /* walks x size */
    void *state;       /* walks x size, with room for rows of size + embedding + Device.multiple */
    void *scratch;     /* that many rows of 3 size, for weights in the form that suits the back end */
    void *token_gates; /* tokens x 3 size: in training the gates, then their gradient; NULL if nothing needs them */
    void *token_cells, *token_states; /* tokens x size: the states that each token met; NULL outside training */
    void *outputs; /* strands x tokens x 2 size, of which this direction has half: output states, or their gradient */
} LstmRun;

/* The attention over one strand of some reads. */
typedef struct {
    Spans reads;
    size_t heads, columns; /* columns is heads, padded */
    size_t width;
    size_t padded_tokens; /* the softmax of a shorter read also counts the missing ones, as scores of zero */
    const void *outputs;  /* tokens x width */
    float *scores;        /* tokens x columns */
    void *weights;        /* as many, in the device's own order */
} Attention;

/* Where a window's probabilities are added. */
typedef struct {
    uint32_t row;
    float weight;
} Target;

/* The gradient of the embedded tokens: count x stride values. */
typedef struct {
    const uint32_t *tokens;
    size_t count;
    void *gradients;
} TokenGradients;

typedef struct {
    const TokenGradients *shards; /* the host's; a device with memory of its own gets one shard and one part */
    size_t shard_count, part, parts;
    size_t width, stride;
    float *table, *variances;
    float step_size;
    size_t most_tokens;
    void *scratch; /* of Device.embedding_scratch() */
} EmbeddingUpdate;

typedef struct Device Device;

/* A line of work, for one thread at a time. A back end's own queue begins with this. */
typedef struct {
    const Device *device;
} Queue;

struct Device {
    char name[256];
    Workload workload;
    size_t value_bytes;
    size_t multiple; /* every width is padded with zeros to a multiple of this */
    bool own_memory; /* the host cannot read it. Such a device is given few, large pieces of work */
    bool joins_lstm; /* it walks both directions at once, and needs no token_gates but in training */
    size_t room;     /* the bytes that were free in it */

    /* ---- Memory, which starts as zeros. Releasing NULL does nothing. ---- */
    void *(*allocate)(size_t bytes);
    void (*release)(void *memory);
    Queue *(*queue_create)(const Device *device);
    void (*queue_free)(Queue *queue);
    void (*clear)(Queue *queue, void *memory, size_t bytes);
    /* Both are done with the host's memory when they return. */
    void (*send)(Queue *queue, const void *host, size_t bytes, void *memory);
    void (*fetch)(Queue *queue, const void *memory, size_t bytes, void *host);
    void (*round)(Queue *queue, const float *floats, size_t count, void *values);

    /* ---- Layers, as in lib/nn/layer.h. Products read Layer.rounded. ---- */
    void (*layer_forward)(Queue *queue, const Layer *layer, const void *in, size_t rows, Activation then, void *out);
    void (*layer_backward)(Queue *queue, const Layer *layer, const void *d_out, size_t rows, bool add, void *d_in);
    void (*layer_accumulate)(Queue *queue, const Layer *gradient, const void *in, size_t in_stride, const void *d_out,
                             size_t rows);
    /* Takes a gradient back through ReLU or tanh, given their results. */
    void (*activation_backward)(Queue *queue, Activation kind, const void *out, size_t count, void *gradient);

    /* ---- Embedding and pooling. pooled holds each read's mean, then its maximum. ---- */
    void (*gather)(Queue *queue, const Embedding *embedding, const uint32_t *tokens, size_t count, void *out);
    void (*pool_forward)(Queue *queue, const Spans *reads, size_t width, const void *in, void *pooled);
    void (*pool_backward)(Queue *queue, const Spans *reads, size_t width, const void *in, const void *pooled,
                          const void *d_pooled, void *d_in);

    /* ---- The LSTM, for the first `count` walks of one run, or of both if the device joins them ---- */
    void (*lstm_start_forward)(Queue *queue, const LstmRun *runs, size_t count);
    void (*lstm_step_forward)(Queue *queue, const LstmRun *runs, size_t count, size_t step);
    /* Takes the gradient back through the same step, to the gates and the earlier states. */
    void (*lstm_step_backward)(Queue *queue, const LstmRun *runs, size_t count, size_t step);
    /* Adds to the gradient of one run's initial states. */
    void (*lstm_start_backward)(Queue *queue, const LstmRun *run, size_t count, float *d_initial);

    /* ---- Attention. features (reads x heads x width) = softmax over each read's tokens(scores)' . outputs ---- */
    /* means is NULL, or receives each token's mean weight. */
    void (*attend_forward)(Queue *queue, const Attention *attention, void *features, float *means);
    void (*attend_backward)(Queue *queue, const Attention *attention, const void *d_features, void *d_scores,
                            void *d_outputs);

    /* ---- Classes, whose rows are padded ---- */
    void (*softmax)(Queue *queue, float *scores, size_t rows, size_t classes);
    void (*cross_entropy_backward)(Queue *queue, const float *probabilities, const uint32_t *labels, size_t rows,
                                   size_t classes, void *d_logits);
    /* Adds probabilities (strands x windows) to the unpadded rows of sums, window by window. Rows must not fall. */
    void (*add_windows)(Queue *queue, const float *probabilities, const Target *targets, size_t windows, size_t strands,
                        size_t classes, float *sums);

    /* ---- Adam, as in lib/nn/adam.h and sparse_adam.h ---- */
    void (*update_weights)(Queue *queue, float *weights, const float *gradient, float *mean, float *variance,
                           size_t count, float step_size);
    size_t (*embedding_scratch)(size_t most_tokens);
    void (*update_embedding)(Queue *queue, const EmbeddingUpdate *update);
};

/* What a back end's library exports for each workload. It sets all of the device but its workload, or returns why there
 * is none to use. `fail` is fatal(). */
typedef const char *DeviceOpener(Device *device, void (*fail)(const char *format, ...));

Device device_cpu(Workload workload);

/* library is the path of a GPU's back end, or NULL for the CPU. A device needs no closing. */
MUST_CHECK int device_open(Device *device, const char *library, Workload workload, Error *error);

/* Fails if the device has memory of its own, and less than that. */
MUST_CHECK int device_check_room(const Device *device, size_t bytes, const char *advice, Error *error);

static inline size_t padded(size_t size, size_t multiple) {
    return multiple ? pieces_of(size, multiple) * multiple : size;
}

static inline void *values_at(const Device *device, const void *values, size_t index) {
    return (char *)values + index * device->value_bytes;
}

/* As arena_open(), for an arena whose block is given back with Device.release. */
static inline void device_open_arena(const Device *device, Arena *arena) {
    arena->block = (char *)device->allocate(arena->used);
    arena->used = 0;
}

#endif
