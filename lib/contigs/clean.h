/* Parts an organism's contigs into what stays and what is foreign. Every base goes to one of the two. */
#ifndef DIADEM_CONTIGS_CLEAN_H
#define DIADEM_CONTIGS_CLEAN_H

#include "lib/contigs/call_finder.h"

#define DEFAULT_CLEAN_CONFIDENCE 0.9

typedef struct {
    const char *contigs; /* may be NULL for a folder of bins */
    const char *calls;
    const char *regions; /* or NULL; foreign ones are cut out, or masked */
    bool masks;
    ClassSet keep, remove; /* named by the user, and so whatever their probability */
    double confidence;     /* that a contig of any other foreign class needs; a region has passed its test */
} CleanOptions;

/* A zeroed one is empty. */
typedef struct {
    uint64_t contigs, bases, removed_contigs, removed_stretches, removed_bases;
    uint64_t mixed_whole; /* mixed contigs that were kept or removed whole, for want of regions */
} CleanCounts;

typedef struct {
    const CleanOptions *options;
    CallFinder *calls;
    Buffer kept, removed; /* FASTA, for the caller to take */
    CleanCounts counts;
    Buffer parts;
} Cleaner;

/* Close it in any case. */
MUST_CHECK int cleaner_open(Cleaner *cleaner, const CleanOptions *options, Error *error);
void cleaner_close(Cleaner *cleaner);

/* Appends the contig to the two texts. With an organism of CLASS_UNKNOWN or CLASS_SHORT, no class is foreign. */
MUST_CHECK int cleaner_add(Cleaner *cleaner, const Sequence *contig, ContigClass organism, Error *error);

/* One organism's assembly, to the two paths of what stays and what is removed. */
MUST_CHECK int clean_assembly(const CleanOptions *options, ContigClass organism, const char *const paths[2],
                              CleanCounts *counts, Error *error);

#endif
