/* Streaming gzip decompression with ISA-L, about three times as fast as zlib. Only input.c uses it. */
#ifndef DIADEM_IO_GUNZIP_H
#define DIADEM_IO_GUNZIP_H

#include <htslib/hfile.h>
#include <stdbool.h>

#include "lib/base/error.h"

typedef struct Gunzip Gunzip;

/* Borrows file. */
Gunzip *gunzip_create(hFILE *file, bool is_bgzf);

/* Gives count bytes, or fewer only at the end; or -1, with a message that does not name the file. */
MUST_CHECK ssize_t gunzip_read(Gunzip *gunzip, void *bytes, size_t count, Error *error);

/* How data that has been read to its end ended. BGZF's empty last block is its only sign of not being cut. */
typedef enum {
    GUNZIP_WHOLE,
    GUNZIP_NO_END_BLOCK, /* as bcl2fastq writes it, or cut between two blocks */
    GUNZIP_ABANDONED     /* only blocks as htslib fills them: its writer, which may be Diadem, stopped early */
} GunzipEnding;

GunzipEnding gunzip_ending(const Gunzip *gunzip);

void gunzip_free(Gunzip *gunzip);

#endif
