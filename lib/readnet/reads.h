/* The tokens of several reads, as the host gathers them and a device is sent them. */
#ifndef DIADEM_READNET_READS_H
#define DIADEM_READNET_READS_H

#include "lib/readnet/device.h"

/* Reads end to end, without padding: read i has tokens starts[i] to starts[i + 1], at least one. */
typedef struct {
    size_t *starts;
    uint32_t *tokens;
    Walk *walks; /* of every strand of every read, longest first */
} ReadArrays;

typedef struct {
    size_t count;
    size_t strands; /* 2 also encodes the other strands; only with an LSTM, and not in training */
    ReadArrays host, sent;
} Reads;

/* Room for so many reads and tokens, on both sides. */
void reads_lay_out(Reads *reads, size_t count, size_t tokens, size_t strands, Arena *host, Arena *device);

/* Given the count and the host's starts and tokens, plans the walks and sends it all. */
void reads_send(const Reads *reads, Queue *queue);

static inline size_t reads_tokens(const Reads *reads) {
    return reads->host.starts[reads->count];
}

static inline size_t read_tokens(const Reads *reads, size_t read) {
    return reads->host.starts[read + 1] - reads->host.starts[read];
}

/* The reads from `first` to before `end`, once they are sent. */
static inline Spans reads_spans(const Reads *reads, size_t first, size_t end) {
    return (Spans){reads->sent.starts + first, end - first, reads->host.walks[0].length};
}

#endif
