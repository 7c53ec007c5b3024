/* Streaming gzip decompression with ISA-L, about three times as fast as zlib. Only source.c uses it. */
#ifndef DIADEM_IO_GUNZIP_H
#define DIADEM_IO_GUNZIP_H

#include <htslib/hfile.h>
#include <stdbool.h>

#include "lib/base/buffer.h"

typedef struct Gunzip Gunzip;

/* Borrows file. */
Gunzip *gunzip_create(hFILE *file, bool is_bgzf);

/* Sets *count to `room`, or to less at the end or at a fault. No message here names the file. */
MUST_CHECK int gunzip_read(Gunzip *gunzip, void *bytes, size_t room, size_t *count, Error *error);

/* BGZF's members state their sizes, so they can be unpacked elsewhere. Appends those that come next, if any do, as far
 * as they unpack to `room`, and sets *count to what they should give. gunzip_members takes that, and lowers it at a
 * fault. */
MUST_CHECK int gunzip_take_members(Gunzip *gunzip, Buffer *members, size_t room, size_t *count, Error *error);
MUST_CHECK int gunzip_members(const Buffer *members, void *bytes, size_t *count, Error *error);

bool gunzip_has_ended(const Gunzip *gunzip);

/* How data that has been read to its end ended. BGZF's empty last block is its only sign of not being cut. */
typedef enum {
    GUNZIP_WHOLE,
    GUNZIP_NO_END_BLOCK, /* as bcl2fastq writes it, or cut between two blocks */
    GUNZIP_ABANDONED     /* only blocks as htslib fills them: its writer, which may be Diadem, stopped early */
} GunzipEnding;

GunzipEnding gunzip_ending(const Gunzip *gunzip);

void gunzip_free(Gunzip *gunzip);

#endif
