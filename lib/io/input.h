/* The bytes or lines of a file, pipe or "-", with gzip (told by content; multi-member; BGZF) undone. Other
 * compressions, and gzip that is cut or damaged, are errors. So is BAM. */
#ifndef DIADEM_IO_INPUT_H
#define DIADEM_IO_INPUT_H

#include <stdbool.h>
#include <sys/types.h>

#include "lib/base/buffer.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

enum { MAX_LINE_BYTES = 64 << 20 }; /* for input_line */

typedef struct Input Input;

Input *input_open(const char *path, Error *error);

void input_close(Input *input);

/* The path, or "standard input". */
const char *input_name(const Input *input);

/* Where in the file the next byte lies; -1 for a pipe or a compressed file, which have no ranges. */
off_t input_offset(const Input *input);

/* Reads count bytes, or fewer only at the end. Returns how many, or -1. */
MUST_CHECK ssize_t input_read(Input *input, void *bytes, size_t count, Error *error);

/* Points *bytes at what comes next, without taking it: at least `wanted` (a few) bytes unless the input ends sooner.
 * Returns how many there are, or -1. input_skip then takes up to that many. */
MUST_CHECK ssize_t input_peek(Input *input, size_t wanted, const char **bytes, Error *error);
void input_skip(Input *input, size_t count);

/* Returns 1 and the next line, 0 at the end, or -1. The line is NUL-terminated, has no LF, CRLF or byte-order mark, and
 * may be changed by the caller until the next call. */
MUST_CHECK int input_line(Input *input, char **line, size_t *length, Error *error);

/* For a reader that refuses the input as a whole. If its first bytes show what it is, adds that to the message, with
 * the tool that takes it; otherwise adds `fallback`, unless that is NULL. Returns -1. */
int input_explain_kind(const Input *input, const char *fallback, Error *error);

#endif
