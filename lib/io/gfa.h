/* The lines of an assembly graph in GFA 1. Its segments are read as sequences, and its links as pairs of names. */
#ifndef DIADEM_IO_GFA_H
#define DIADEM_IO_GFA_H

#include <stdbool.h>

#include "lib/base/buffer.h"

/* By the first bytes of an input. */
bool is_gfa(const char *text, size_t length);

/* The header is the segment's name and its tags, with spaces between them. Neither part is checked. */
typedef struct {
    char *header, *bases;
    size_t header_length, length;
} SegmentText;

/* Returns 1 for a segment, whose line is rearranged in place, with a byte to spare after each part; 0 for any other
 * line; or -1 with the cause alone. A link appends its two names to `links`, each with a NUL. */
MUST_CHECK int gfa_parse_line(char *line, size_t length, SegmentText *segment, Buffer *links, Error *error);

#endif
