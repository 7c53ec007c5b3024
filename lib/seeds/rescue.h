/* Finds a read that no seed has placed, near its mate. */
#ifndef DIADEM_SEEDS_RESCUE_H
#define DIADEM_SEEDS_RESCUE_H

#include "lib/seeds/align.h"

enum { RESCUE_DIAGONALS = 8 * BLOCK_BASES };

/* The diagonal of a read's mate if their insert is the longest that is tried. The shortest would have been joined. */
static inline Diagonal farthest_mate(Diagonal read, const Window mates[2]) {
    const long insert = (long)mates[0].length + mates[1].length + RESCUE_DIAGONALS - BLOCK_BASES / 2;
    return (Diagonal){diagonal_moved(read, insert).origin, !read.reversed};
}

/* Of so many diagonals from *diagonal on, moves it to the one that fits the window's first 64 bases best. Returns false
 * if that fit is no better than chance gives. */
bool rescue_window(const Window *window, const BaseBlock *genomes, Diagonal *diagonal);

#endif
