/* Counts that describe a fragment's reading frames: how much of it codes, and with which codons and amino acids. They
 * tell the domains apart in a few hundred bases, where k-mers alone cannot. Both strands give the same counts.
 * Stored models depend on every detail here. */
#ifndef DIADEM_CONTIGS_FRAMES_H
#define DIADEM_CONTIGS_FRAMES_H

#include "lib/contigs/features.h"

enum {
    AMINO_ACIDS = 20,
    FRAME_LENGTH_BINS = 16,

    /* The first column of each group. */
    CODON_AND_NEXT_BASE = 0,                     /* in long genes */
    AMINO_ACID_PAIR = CODON_AND_NEXT_BASE + 256, /* in long genes */
    SHORT_GENE_CODON = AMINO_ACID_PAIR + AMINO_ACIDS * AMINO_ACIDS,
    GENE_LENGTH = SHORT_GENE_CODON + 64,
    OPEN_FRAME_LENGTH = GENE_LENGTH + FRAME_LENGTH_BINS,
    READ_THROUGH_LENGTH =
        OPEN_FRAME_LENGTH + FRAME_LENGTH_BINS, /* with TGA as an amino acid, as in most mitochondria */
    FRAME_COLUMNS = READ_THROUGH_LENGTH + FRAME_LENGTH_BINS
};

/* Adds to FRAME_COLUMNS counts and, if there is a table, at most two words for each base to the look-ups. codes holds
 * at most MAX_FRAGMENT_BASES values from 0 to 3, for A, C, G and T. */
void frames_count(const uint8_t *codes, size_t length, WordLookups *lookups, uint32_t *counts);

/* Lists the varied words that frames_count would look up, and returns their number. */
size_t frames_find_words(const uint8_t *codes, size_t length, uint32_t *words);

enum { MIN_OPEN_BASES = 128, MAX_OPEN_FRAMES = 6 * (MAX_FRAGMENT_BASES / MIN_OPEN_BASES + 1) };

/* Whole codons without a stop, by their place on the forward strand. */
typedef struct {
    int start, end;
    bool reversed;
} Gene;

/* Lists the frames that frames_count takes for genes, and returns their number. */
size_t frames_find_genes(const uint8_t *codes, size_t length, Gene genes[MAX_OPEN_FRAMES]);

/* For a codon from 0 (AAA) to 63 (TTT), its amino acid in the standard code; AMINO_ACIDS for a stop. */
int amino_acid(unsigned codon);

void frames_column_name(size_t column, char *name, size_t size);

#endif
