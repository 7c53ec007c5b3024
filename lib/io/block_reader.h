/* An input's blocks, in order. Given threads, they are made ahead: a thread of the input's own begins them, which for
 * ordinary gzip is to unpack them, and the shared pool finishes them. A path is never taken for a URL. */
#ifndef DIADEM_IO_BLOCK_READER_H
#define DIADEM_IO_BLOCK_READER_H

#include "lib/io/source.h"

typedef struct BlockReader BlockReader;

/* Looks at each block on the thread that has just made it. */
typedef void BlockScanner(InputBlock *block);

/* "-" is standard input. scan may be NULL. */
BlockReader *blocks_open(const char *path, ByteRange range, BlockScanner *scan, Error *error);

/* For two files that are read in step. If they are pipes, one program may open and fill them in any order. On failure
 * both readers are NULL. */
MUST_CHECK int blocks_open_both(const char *const paths[2], BlockScanner *scan, BlockReader *readers[2], Error *error);

void blocks_close(BlockReader *reader);

/* The path, or "standard input". */
const char *blocks_name(const BlockReader *reader);
SourceKind blocks_kind(const BlockReader *reader);

/* Returns 1 and a block to release, 0 at the end, or -1 with a message that does not name the file. */
MUST_CHECK int blocks_next(BlockReader *reader, InputBlock **block, Error *error);

/* At the end, in the same way: BGZF without its end block is an error. If the caller's records show that they are
 * whole, only that of a writer that plainly stopped early is. */
MUST_CHECK int blocks_check_end(const BlockReader *reader, bool records_are_whole, Error *error);

#endif
