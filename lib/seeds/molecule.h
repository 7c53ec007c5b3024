/* Reads, made ready to be searched for: each read or pair becomes the windows of the one molecule that it came from.
 * Mates that overlap are joined, and what was read past the molecule's end is cut off, so no base counts twice. */
#ifndef DIADEM_SEEDS_MOLECULE_H
#define DIADEM_SEEDS_MOLECULE_H

#include "lib/io/pairs.h"
#include "lib/seeds/pattern.h"

enum {
    WINDOW_BLOCKS = 4,
    WINDOW_BASES = WINDOW_BLOCKS * BLOCK_BASES,
    READ_MAX_WINDOWS = 32, /* a longer read is sampled from end to end */
    MOLECULE_MAX_WINDOWS = 2 * READ_MAX_WINDOWS,
    SKIPPED_BITS = 23,
    MISREAD_SCALE = 4096,
};

/* A short read, or a piece of a long one. */
typedef struct {
    BaseBlock blocks[WINDOW_BLOCKS + 1];
    uint64_t known[WINDOW_BLOCKS + 1]; /* the positions that hold A, C, G or T */
    uint32_t length;
    uint32_t follows; /* 1 if it starts where the window before it ends */
} Window;

typedef struct {
    uint32_t first_window, window_count;
    uint32_t first_seed, seed_count;
    uint32_t is_pair; /* 1 if its two windows are mates that do not meet */
    uint32_t bases;   /* the known ones of its windows */
    uint32_t skipped; /* the bases of a long read that are in no window, as far as SKIPPED_BITS count */
    uint8_t misread;  /* of MISREAD_SCALE bases of a short read, those that its qualities expect to be wrong */
} Molecule;

/* Each is an array of what it is named for. A zeroed Molecules is empty. */
typedef struct {
    Buffer molecules, windows;
    Buffer seeds; /* in the order of windows and starts */
} Molecules;

void molecules_add(Molecules *molecules, const ReadPair *pair);

/* Lists the seeds of all, anew. */
void molecules_find_seeds(Molecules *molecules, unsigned reach);

void molecules_clear(Molecules *molecules);
void molecules_free(Molecules *molecules);

/* Packs letters[0..length), at most WINDOW_BASES of them. */
void window_pack(const char *letters, size_t length, Window *window);

static inline size_t molecules_count(const Molecules *molecules) {
    return molecules->molecules.length / sizeof(Molecule);
}

static inline Molecule *molecule_at(const Molecules *molecules, size_t index) {
    return (Molecule *)molecules->molecules.data + index;
}

static inline const Window *molecule_windows(const Molecules *molecules, const Molecule *molecule) {
    return (const Window *)molecules->windows.data + molecule->first_window;
}

static inline const Seed *molecule_seeds(const Molecules *molecules, const Molecule *molecule) {
    return (const Seed *)molecules->seeds.data + molecule->first_seed;
}

/* Which of its molecule's windows a seed is in. */
static inline unsigned seed_window(Seed seed) {
    return (uint8_t)(seed >> 8);
}

#endif
