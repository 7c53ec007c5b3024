#include "lib/readnet/reads.h"

#include <stdlib.h>

static ReadArrays take_arrays(size_t count, size_t tokens, size_t strands, Arena *arena) {
    ReadArrays arrays;
    arrays.starts = arena_take(arena, count + 1, sizeof *arrays.starts);
    arrays.tokens = arena_take(arena, tokens, sizeof *arrays.tokens);
    arrays.walks = arena_take(arena, strands * count, sizeof *arrays.walks);
    return arrays;
}

void reads_lay_out(Reads *reads, size_t count, size_t tokens, size_t strands, Arena *host, Arena *device) {
    *reads = (Reads){.strands = strands};
    reads->host = take_arrays(count, tokens, strands, host);
    reads->sent = take_arrays(count, tokens, strands, device);
}

static int longest_first(const void *left, const void *right) {
    const Walk *a = left, *b = right;
    if (a->length != b->length)
        return a->length > b->length ? -1 : 1;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (int)a->strand - (int)b->strand;
}

void reads_send(const Reads *reads, Queue *queue) {
    const ReadArrays *host = &reads->host;
    size_t walks = 0;
    for (size_t read = 0; read < reads->count; read++)
        for (uint32_t strand = 0; strand < reads->strands; strand++)
            host->walks[walks++] = (Walk){(uint32_t)host->starts[read], (uint32_t)read_tokens(reads, read), strand};
    qsort(host->walks, walks, sizeof *host->walks, longest_first);
    queue->device->send(queue, host->starts, (reads->count + 1) * sizeof *host->starts, reads->sent.starts);
    queue->device->send(queue, host->tokens, reads_tokens(reads) * sizeof *host->tokens, reads->sent.tokens);
    queue->device->send(queue, host->walks, walks * sizeof *host->walks, reads->sent.walks);
}
