#include "lib/contigs/waiting.h"

enum { WAITING_BATCH_BYTES = 256 << 10 };

/* In the spool, before the regions, the id or the whole header, and the bases. */
typedef struct {
    ContigCall call;
    size_t header_length, base_count;
} WaitingContig;

void settled_batch_free(SettledBatch *batch) {
    buffer_free(&batch->classes);
    buffer_free(&batch->taxa);
    buffer_free(&batch->rows);
    buffer_free(&batch->region_rows);
    buffer_free(&batch->colour_rows);
}

int waiting_write(Spool *spool, const ContigCall *call, const Region *regions, const Sequence *whole, Error *error) {
    WaitingContig head = {*call, whole ? whole->header_length : call->id_length, whole ? whole->length : 0};
    if (spool_write(spool, &head, sizeof head, error) < 0)
        return -1;
    if (call->region_count && spool_write(spool, regions, call->region_count * sizeof *regions, error) < 0)
        return -1;
    if (spool_write(spool, whole ? whole->header : call->id, head.header_length, error) < 0)
        return -1;
    return whole ? spool_write(spool, whole->bases, whole->length, error) : 0;
}

static int read_into(Spool *spool, Buffer *buffer, size_t bytes, Error *error) {
    char *room = buffer_reserve(buffer, bytes);
    buffer->length += bytes;
    return bytes ? spool_read(spool, room, bytes, error) : 0;
}

/* The texts have stopped moving by now. */
static void point_at_texts(WaitingBatch *batch) {
    const char *text = batch->texts.data;
    for (size_t i = 0; i < batch->calls.length / sizeof(ContigCall); i++) {
        Sequence *contig = (Sequence *)batch->contigs.data + i;
        ((ContigCall *)batch->calls.data)[i].id = contig->header = text;
        contig->bases = text + contig->header_length;
        text = contig->bases + contig->length;
    }
}

int waiting_read(Spool *spool, WaitingBatch *batch, Error *error) {
    batch->calls.length = batch->contigs.length = batch->regions.length = batch->texts.length = 0;
    for (const size_t start = spool->read; spool->read < min_size(spool->written, start + WAITING_BATCH_BYTES);) {
        WaitingContig head;
        if (spool_read(spool, &head, sizeof head, error) < 0 ||
            read_into(spool, &batch->regions, head.call.region_count * sizeof(Region), error) < 0 ||
            read_into(spool, &batch->texts, head.header_length + head.base_count, error) < 0)
            return -1;
        buffer_append(&batch->calls, &head.call, sizeof head.call);
        buffer_append(&batch->contigs, &(Sequence){.header_length = head.header_length, .length = head.base_count},
                      sizeof(Sequence));
    }
    point_at_texts(batch);
    return batch->calls.length > 0;
}

CalledContigs waiting_contigs(WaitingBatch *batch) {
    return (CalledContigs){(ContigCall *)batch->calls.data,
                           batch->calls.length / sizeof(ContigCall),
                           (Sequence *)batch->contigs.data,
                           (Region *)batch->regions.data,
                           NULL,
                           &batch->settled};
}

void waiting_release(void *data) {
    WaitingBatch *batch = data;
    buffer_free(&batch->calls);
    buffer_free(&batch->contigs);
    buffer_free(&batch->regions);
    buffer_free(&batch->texts);
    settled_batch_free(&batch->settled);
}

size_t waiting_weigh(const void *batch) {
    return ((const WaitingBatch *)batch)->texts.length;
}
