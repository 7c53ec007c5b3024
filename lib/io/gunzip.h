/* Streaming gzip decompression with ISA-L, about three times as fast as zlib. Only input.c uses it. */
#ifndef DIADEM_IO_GUNZIP_H
#define DIADEM_IO_GUNZIP_H

#include <htslib/hfile.h>
#include <stdbool.h>

#include "lib/base/error.h"

typedef struct Gunzip Gunzip;

/* Borrows file. BGZF must end with its empty block, the only sign that it was not cut between two blocks. */
Gunzip *gunzip_create(hFILE *file, bool is_bgzf);

/* Gives count bytes, or fewer only at the end; or -1, with a message that does not name the file. */
MUST_CHECK ssize_t gunzip_read(Gunzip *gunzip, void *bytes, size_t count, Error *error);

void gunzip_free(Gunzip *gunzip);

#endif
