/* Makes blocks of a file or pipe, with gzip (told by content; multi-member; BGZF) undone, and BAM as FASTQ. Each is
 * begun in order, and may be finished on any thread: that is where a plain file is read, and BGZF unpacked. */
#ifndef DIADEM_IO_SOURCE_H
#define DIADEM_IO_SOURCE_H

#include "lib/io/block.h"
#include "lib/io/gunzip.h"

/* A stretch of a file that is not compressed. A zeroed one stands for all of any input. */
typedef struct {
    uint64_t start, end;
} ByteRange;

typedef struct ByteSource ByteSource;

/* Takes the descriptor over. Here and below, a message does not name the file. */
ByteSource *source_open(int descriptor, ByteRange range, Error *error);
void source_close(ByteSource *source);

typedef enum { SOURCE_PLAIN_FILE, SOURCE_PLAIN_PIPE, SOURCE_GZIP, SOURCE_BAM } SourceKind;
SourceKind source_kind(const ByteSource *source);

/* Whether source_begin may wait for another program. */
bool source_is_pipe(const ByteSource *source);

typedef struct {
    InputBlock *block;
    uint64_t offset; /* in a plain file */
    bool is_last;
    GunzipEnding ending; /* of the last */
    int status;          /* -1 makes it the last; its bytes are still those before the fault */
    Error error;
} BlockDraft;

void source_begin(ByteSource *source, BlockDraft *draft);
void source_finish(const ByteSource *source, BlockDraft *draft);

#endif
