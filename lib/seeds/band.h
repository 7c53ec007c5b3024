/* The alignment with the fewest edits between a window and the 64 diagonals around one, by Myers' bit vectors in
 * Hyyrö's banded form. It may start and end on any of them. */
#ifndef DIADEM_SEEDS_BAND_H
#define DIADEM_SEEDS_BAND_H

#include "lib/seeds/molecule.h"

enum { BAND_REACH = BLOCK_BASES / 2, FACING_BLOCKS = WINDOW_BLOCKS + 2 };

/* The window's bases [start, end) lie `shift` bases ahead of the middle diagonal. */
typedef struct {
    uint16_t start, end;
    int16_t shift;
} PathStretch;

typedef struct {
    PathStretch stretches[WINDOW_BASES]; /* from the last to the first; inserted bases are in none */
    size_t count;
    uint64_t gaps[WINDOW_BLOCKS]; /* the bases that are inserted, or followed by a deletion */
} AlignmentPath;

/* On the middle diagonal, the window's base i faces base BAND_REACH + i of `facing`. */
void band_align(const Window *window, const BaseBlock facing[FACING_BLOCKS], AlignmentPath *path);

#endif
