/* One sample's abundances at every taxon. docs/abundance.md explains the estimates. */
#ifndef DIADEM_TAXA_PROFILE_H
#define DIADEM_TAXA_PROFILE_H

#include "lib/taxa/tally.h"
#include "lib/taxa/taxids.h"

/* What kind of sample the reads were taken for. */
typedef enum { LIBRARY_SHOTGUN, LIBRARY_AMPLICON, LIBRARY_UNTESTED, LIBRARY_COUNT } Library;
extern const char *const LIBRARY_NAMES[LIBRARY_COUNT];

/* A taxon's status. From VERDICT_FEW_READS on, it has no share. */
typedef enum {
    VERDICT_NONE,
    VERDICT_PRESENT,
    VERDICT_UNKNOWN,
    VERDICT_FEW_READS,
    VERDICT_LOW_BREADTH,
    VERDICT_LOW_IDENTITY,
    VERDICT_OVERSHADOWED,
    VERDICT_UNRESOLVED,
    VERDICT_COUNT
} Presence;
extern const char *const VERDICT_NAMES[VERDICT_COUNT];

/* How an organism's reads lie on its nearest genome. */
typedef struct {
    bool measured;
    double depth, breadth, identity;
} Footprint;

/* The organisms of a clade that the model lacks, as one. */
typedef struct {
    double reads; /* 0 for none */
    double copies;
    Footprint footprint;
    int nearest; /* a label */
    uint32_t taxid;
} UnknownSpecies;

/* Figures are for the taxon and all below it, unless they are direct. */
typedef struct {
    uint64_t called, direct;        /* reads as they were called; the root's direct reads are unclassified */
    uint64_t upheld, upheld_direct; /* the same, with those of a failed species or strain at the taxon above */
    double reads, direct_reads;     /* as estimated */
    double copies;                  /* reads over genome size; the root's leave hosts out */
    double genome_size;             /* the mean of its labels' */
    Presence verdict;
    Footprint footprint;
    double read_length; /* of a species: the mean */
    double cutoff;      /* of a species that passes: reads that are more divergent are not its own */
    /* Of a genus or family; or of a species that has no genus, and then beside it, not below. */
    UnknownSpecies unknown;
    uint32_t taxid; /* unique, and made up if the model has none */
} Abundance;

typedef struct {
    const Taxonomy *taxonomy;
    const char *sample;
    Library library;
    double error_rate; /* of an amplicon sample's reads */
    bool has_sizes;    /* without genome sizes, all copies are 0 */
    Abundance *taxa;
    int *order; /* the root and the taxa with reads: depth first, and the larger sibling first */
    size_t count;
} Profile;

static inline bool is_called_species(const Profile *profile, int taxon) {
    return profile->taxonomy->taxa[taxon].rank == RANK_SPECIES && profile->taxa[taxon].called > 0;
}

/* Borrows the tally's taxonomy, and the sample's name. Calls without places are never tested. */
Profile profile_estimate(const Tally *tally, const char *sample, bool test_presence);
void profile_free(Profile *profile);

/* All reads but the hosts'. */
uint64_t profile_guest_reads(const Profile *profile);

/* The percent of those that belong to the model's species, and to unknown ones. */
typedef struct {
    double known, unknown;
} Explained;

Explained profile_explained(const Profile *profile);

static inline bool has_failed(const Abundance *taxon) {
    return taxon->verdict >= VERDICT_FEW_READS;
}

/* Whether reports count a taxon's reads at the one above. */
static inline bool is_overruled(const Profile *profile, int taxon) {
    return has_failed(&profile->taxa[taxon]) && profile->taxonomy->taxa[taxon].rank >= RANK_SPECIES;
}

static inline Measure profile_measure(const Profile *profile) {
    return profile->library == LIBRARY_AMPLICON ? BY_DIFFERENCES : BY_DIVERGENCE;
}

#endif
