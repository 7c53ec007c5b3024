/* One sample's abundances at every taxon. docs/abundance.md explains the estimates. */
#ifndef DIADEM_TAXA_PROFILE_H
#define DIADEM_TAXA_PROFILE_H

#include "lib/taxa/tally.h"

/* Figures are for the taxon and all below it, unless they are direct. */
typedef struct {
    uint64_t called, direct; /* reads as they were called, without piles; the root's direct reads are unclassified */
    uint64_t piled;          /* direct reads that were moved to the unclassified ones */
    double reads;            /* after those called higher up are shared out */
    double doubt;            /* the sum of 1 - confidence in this taxon, over its called reads */
    double adjusted;         /* reads, and those that the classifier probably missed */
    double copies;           /* reads over genome size; the root's leave hosts out */
    double genome_size;      /* the mean of its labels' */
    uint32_t taxid;          /* unique, and made up if the model has none */
} Abundance;

typedef struct {
    const Taxonomy *taxonomy;
    const char *sample;
    bool has_sizes; /* without genome sizes, all copies are 0 */
    Abundance *taxa;
    int *order; /* the root and the taxa with reads: depth first, and the larger sibling first */
    size_t count;
} Profile;

/* Borrows the tally's taxonomy, and the sample's name. */
Profile profile_estimate(const Tally *tally, const char *sample);
void profile_free(Profile *profile);

#endif
