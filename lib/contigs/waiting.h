/* Batches of called contigs, and the spool in which they wait until the whole sample is known. */
#ifndef DIADEM_CONTIGS_WAITING_H
#define DIADEM_CONTIGS_WAITING_H

#include "lib/contigs/regions.h"
#include "lib/io/spool.h"

/* What becomes of a batch. A zeroed one is empty, and can be used again and again. */
typedef struct {
    Buffer classes; /* a byte for each contig: its final class in the sample */
    Buffer taxa;    /* a NamedTaxon for each, if there is a read model */
    Buffer rows, region_rows, colour_rows;
} SettledBatch;

void settled_batch_free(SettledBatch *batch);

/* Contigs with their own calls. */
typedef struct {
    ContigCall *calls;
    size_t count;
    const Sequence *contigs; /* empty ones where they are not at hand */
    Region *regions;         /* of all of them, in order */
    const Buffer *links;     /* if they are a graph's segments */
    SettledBatch *settled;
} CalledContigs;

static inline Region *regions_from(CalledContigs batch, size_t first) {
    return batch.regions ? batch.regions + first : NULL;
}

/* `whole` is the contig if its header and bases are to wait too, and otherwise NULL. */
MUST_CHECK int waiting_write(Spool *spool, const ContigCall *call, const Region *regions, const Sequence *whole,
                             Error *error);

/* Each of the first three is an array. The texts lie end to end. */
typedef struct {
    Buffer calls, contigs, regions, texts;
    SettledBatch settled;
} WaitingBatch;

/* Returns 1, 0 at the end, or -1. */
MUST_CHECK int waiting_read(Spool *spool, WaitingBatch *batch, Error *error);

CalledContigs waiting_contigs(WaitingBatch *batch);

/* For a Pipeline of WaitingBatch. */
void waiting_release(void *data);
size_t waiting_weigh(const void *batch);

#endif
