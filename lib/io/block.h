/* A stretch of an input's bytes, as they are once unpacked. Threads share it, and the last to let go frees it. */
#ifndef DIADEM_IO_BLOCK_H
#define DIADEM_IO_BLOCK_H

#include <stdatomic.h>
#include <stdbool.h>

#include "lib/base/buffer.h"

/* Large enough that handing one over costs little beside reading it, and small enough to stay in a core's cache. */
enum { INPUT_BLOCK_BYTES = 512 << 10 };

typedef struct {
    char *bytes; /* room for INPUT_BLOCK_BYTES */
    size_t length;
    double fraction;  /* the share of the file that is read with it, or -1 for a pipe */
    Buffer marks;     /* for a BlockScanner to fill */
    char marked_kind; /* the same */
    Buffer packed;    /* while it is made */
    atomic_int holders;
} InputBlock;

/* An empty one, with one holder. */
InputBlock *block_create(void);

InputBlock *block_hold(InputBlock *block);

/* Accepts NULL. */
void block_release(InputBlock *block);

#endif
