/* Where a sample's reads lie on the model's genomes, in bins. Its memory follows the genomes that have reads. */
#ifndef DIADEM_TAXA_COVERAGE_H
#define DIADEM_TAXA_COVERAGE_H

#include "lib/taxa/read_call.h"

/* A model's genomes, by their number in the calls less one. A network has none. */
typedef struct {
    size_t count;
    uint32_t *labels;
    uint64_t *lengths;
} GenomeList;

/* A read's likeness to its genome. Species part at about 5% divergence, so a strain's reads are mostly exact or close,
 * and those of a sister species near. */
typedef enum { LIKE_EXACT, LIKE_CLOSE, LIKE_NEAR, LIKE_FAR, LIKENESS_COUNT } Likeness;

static inline Likeness likeness_of(double divergence) {
    return divergence < 0.02 ? LIKE_EXACT : divergence < 0.045 ? LIKE_CLOSE : divergence < 0.09 ? LIKE_NEAR : LIKE_FAR;
}

/* What a read speaks for: the species, if it is called so and is close; otherwise kin in the genus, or in the family.
 */
typedef enum { FOR_SPECIES, FOR_GENUS, FOR_FAMILY, SUPPORT_COUNT } Support;

/* How the reads of one kind of support are spread. */
typedef struct {
    double loci;               /* of one genome, on average */
    double occupied, repeated; /* those where reads start, and where they do at several places: duplicates count once */
    /* Of all reads: each locus is shared among its reads that are not far, so that a pile counts as one. */
    double likeness[LIKE_FAR];
    double with_exact; /* loci */
} Spread;

typedef struct Coverage Coverage;

/* Borrows its arguments. Every genome's label is the taxonomy's. */
Coverage *coverage_create(const Taxonomy *taxonomy, const GenomeList *genomes);
void coverage_free(Coverage *coverage);

/* Takes a settled call with a place in the list. Safe from several threads, and the order does not matter. */
void coverage_add(Coverage *coverage, const ReadCall *call);

/* Over the genomes of a clade, in loci of so many bases or else of a bin. A long read's place is that of its best
 * piece, so it needs loci of half its length. */
Spread coverage_spread(const Coverage *coverage, int clade, Support support, double locus_bases);

/* Whether reads drawn from at least that share of a genome could well be spread so. */
bool spread_is_even(const Spread *spread, double share);

/* The share of a genome that its reads cover, at that depth. */
double spread_breadth(const Spread *spread, double depth);

/* The reads that lie on the few short spots of a genome that has little else, as those of a PCR do. */
uint64_t coverage_reads_on_spots(const Coverage *coverage);

#endif
