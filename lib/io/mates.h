/* The rule for mates: whether two reads are a pair, by their headers alone. docs/formats.md lists the spellings. */
#ifndef DIADEM_IO_MATES_H
#define DIADEM_IO_MATES_H

#include "lib/io/records.h"

/* "x_1" and "x_2" are mates in two files. As neighbours in one, they could as well be reads 1 and 2 of many. */
typedef enum { MATES_AS_NEIGHBOURS, MATES_IN_TWO_FILES } MateLayout;

typedef enum {
    MATES_UNRELATED,
    MATES_SAME_END, /* of one molecule, but both are first mates or both second */
    MATES_PAIRED
} MateRelation;

/* For a pair, sets *id_length: the name that they share is that much of the start of either header. */
MateRelation mates_relation(const Sequence *a, const Sequence *b, MateLayout layout, size_t *id_length);

/* The length of the id of a read without a mate: its name, less a final "/1" or "/2". */
size_t mates_lone_id_length(const Sequence *read);

/* Which mate the header says that the read is, from 1; or 0 if it does not say so beyond doubt. */
int mate_number(const Sequence *read);

/* Appends a pair so that it is read back as one, with the same id. Names that are mates only in two files become
 * "id/1" and "id/2"; all others stay. */
void mates_format_interleaved(const Sequence mates[2], size_t id_length, Buffer *text);

#endif
