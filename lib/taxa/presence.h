/* Decides which of the model's species are in a sample. */
#ifndef DIADEM_TAXA_PRESENCE_H
#define DIADEM_TAXA_PRESENCE_H

#include "lib/taxa/profile.h"

enum { LONG_READ_BASES = 1000 };

/* Given the profile's called reads and genome sizes, sets its library and each species' verdict, footprint and cutoff.
 */
void judge_presence(Profile *profile, const Tally *tally, bool test);

/* The most that the median amplicon of a species differs from its genome, errors included. */
double amplicon_species_bound(const Profile *profile);

/* The fewest loci that are evidence of an organism, for reads of that mean length. */
double fewest_loci(double read_length);

/* The mean, over a clade's labels. */
Overlap clade_overlap(const Taxonomy *taxonomy, int clade);

/* The share of reads of that length that tie with another taxon, given that of the survey's probes. */
double tied_share(double of_probes, double read_length);

static inline double mean_length(const LabelTally *tally) {
    return tally->reads ? (double)tally->bases / (double)tally->reads : 0;
}

#endif
