#include "lib/model/checksum.h"

#include <isa-l/crc.h>
#include <stdlib.h>
#include <zlib.h>

#include "lib/base/memory.h"
#include "lib/base/threads.h"

enum { PIECE_BYTES = 8 << 20 };

typedef struct {
    const unsigned char *data;
    size_t bytes;
    uint32_t *sums;
} SummedPieces;

static size_t piece_bytes(const SummedPieces *pieces, size_t piece) {
    return min_size(PIECE_BYTES, pieces->bytes - piece * PIECE_BYTES);
}

static void sum_piece(void *context, size_t piece, int worker) {
    (void)worker;
    const SummedPieces *pieces = context;
    pieces->sums[piece] = crc32_gzip_refl(0, pieces->data + piece * PIECE_BYTES, piece_bytes(pieces, piece));
}

uint32_t tensor_checksum(const void *data, size_t bytes) {
    const size_t count = pieces_of(bytes, PIECE_BYTES);
    SummedPieces pieces = {data, bytes, allocate(count, sizeof *pieces.sums)};
    parallel_for(pool_shared(), count, sum_piece, &pieces);
    uLong sum = 0;
    for (size_t piece = 0; piece < count; piece++)
        sum = crc32_combine(sum, pieces.sums[piece], (z_off_t)piece_bytes(&pieces, piece));
    free(pieces.sums);
    return (uint32_t)sum;
}
