/* From one sample's tables of calls, of reads or of contigs, to its profile in several formats. */
#ifndef DIADEM_TAXA_ABUNDANCE_H
#define DIADEM_TAXA_ABUNDANCE_H

#include "lib/base/progress.h"
#include "lib/taxa/profile.h"

typedef enum { FORMAT_TSV, FORMAT_KRAKEN, FORMAT_KRONA, FORMAT_CAMI, FORMAT_COUNT } ProfileFormat;

typedef struct {
    char *const *calls;
    int call_count;
    const char *model;  /* NULL for contigs, which have only the TSV and Krona formats */
    const char *sample; /* NULL to take the name from the first table's path */
    double threshold;
    bool no_presence_test;
    GenomeList genomes;              /* the model's */
    const char *paths[FORMAT_COUNT]; /* NULL for a format that is not wanted */
    const char *kraken_reads;        /* or NULL; the calls are read again for it, so they cannot be streams */
    RunOptions run;
} ProfileOptions;

typedef struct {
    uint64_t reads;
    size_t species, unknown_species; /* that have a share */
    Library library;
    Explained explained;
} ProfileSummary;

/* Sets the summary only for reads. */
MUST_CHECK int abundance_profile(const ProfileOptions *options, ProfileSummary *summary, Error *error);

#endif
