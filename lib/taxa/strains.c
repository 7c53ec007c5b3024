#include "lib/taxa/strains.h"

#include <math.h>

#include "lib/taxa/presence.h"

enum { FEWEST_READS = 5 };
/* Sequencing errors give an absent strain less than this of its species. */
static const double LEAST_SHARE = 0.02;
/* If the strains' distinctive reads account for less of the species, or for far more, it holds a strain that is none of
 * them, or their distinctive shares are too small to have been measured. */
static const double LEAST_EXPLAINED = 0.7, MOST_EXPLAINED = 2;

/* Only a strain's distinctive reads are called to it, so it has more by the share that ties. */
static double estimate_reads(const Profile *profile, int strain, double read_length) {
    const double ties = clade_overlap(profile->taxonomy, strain).label_ties;
    return (double)profile->taxa[strain].called / (1 - tied_share(ties, read_length));
}

/* Sets each strain's direct_reads to its estimate, or to 0 if that is too little, and returns their sum. */
static double judge_strains(Profile *profile, int species, double read_length) {
    const double least = LEAST_SHARE * profile->taxa[species].direct_reads;
    double sum = 0;
    for (int t = species + 1; t < profile->taxonomy->taxa[species].end; t++) {
        Abundance *own = &profile->taxa[t];
        const double reads = estimate_reads(profile, t, read_length);
        own->verdict = own->called >= FEWEST_READS && reads >= least ? VERDICT_PRESENT : VERDICT_FEW_READS;
        sum += own->direct_reads = has_failed(own) ? 0 : reads;
    }
    return sum;
}

void share_among_strains(Profile *profile, int species) {
    const Taxon *taxon = &profile->taxonomy->taxa[species];
    Abundance *whole = &profile->taxa[species], *first = whole + 1, *end = profile->taxa + taxon->end;
    if (first == end)
        return;
    if (has_failed(whole) || profile->library != LIBRARY_SHOTGUN) {
        for (Abundance *strain = first; strain < end; strain++) {
            strain->verdict = has_failed(whole) ? whole->verdict : VERDICT_NONE;
            strain->direct_reads = fmin(whole->direct_reads, (double)strain->called);
            whole->direct_reads -= strain->direct_reads;
        }
        return;
    }
    if (first + 1 == end && taxon->label < 0) { /* the label is the user's name for the species */
        first->verdict = whole->verdict;
        first->footprint = whole->footprint;
        first->direct_reads = whole->direct_reads;
        whole->direct_reads = 0;
        return;
    }
    const double sum = judge_strains(profile, species, whole->read_length), explained = sum / whole->direct_reads;
    /* A species that is a label itself has a genome of its own, which may be what the strains leave. */
    const bool is_whole = explained >= LEAST_EXPLAINED && explained <= MOST_EXPLAINED;
    const double scale = is_whole ? 1 / explained : taxon->label >= 0 && explained < 1 ? 1 : 0;
    for (Abundance *strain = first; strain < end; strain++) {
        strain->verdict = scale == 0 && !has_failed(strain) ? VERDICT_UNRESOLVED : strain->verdict;
        strain->direct_reads *= scale;
    }
    whole->direct_reads = fmax(0, whole->direct_reads - scale * sum);
}
