/* A network as a device computes with it. A CPU takes the host's own. A device with its own memory gets a copy whose
 * widths are padded with zeros: that computes the same function, and the padding gets no gradient. */
#ifndef DIADEM_READNET_PLACEMENT_H
#define DIADEM_READNET_PLACEMENT_H

#include "lib/readnet/network.h"

/* What Adam remembers. */
typedef struct {
    float *means, *variances; /* one for each of Network.parameters */
    float *row_variances;     /* one for each row of the embedding */
} Moments;

void moments_lay_out(Moments *moments, const NetworkShape *shape, Arena *arena);

typedef struct {
    Network network;
    Moments moments; /* in training only */
    void *rounded;   /* the parameters as values */
} Placement;

/* Of the network, only the shape and the kind of embedding are read. Sets the placed network's shape. */
void placement_lay_out(Placement *placement, const Device *device, const Network *network, bool training, Arena *arena);

/* Makes the placement hold the host's weights, and its moments unless they are NULL. */
void placement_send(Placement *placement, Queue *queue, const Network *network, const Moments *moments);

/* Follows every change of the placed parameters. */
void placement_round(const Placement *placement, Queue *queue);

/* Makes the host's weights and moments those of a placement in training. */
void placement_fetch(const Placement *placement, Queue *queue, const Network *network, const Moments *moments);

#endif
