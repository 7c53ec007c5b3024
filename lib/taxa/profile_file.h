/* Reads back what `diadem abundance profile` writes as TSV: a profile of reads, or a summary of contigs. */
#ifndef DIADEM_TAXA_PROFILE_FILE_H
#define DIADEM_TAXA_PROFILE_FILE_H

#include "lib/taxa/lineage.h"
#include "lib/taxa/matrix.h"

typedef struct {
    Rank rank;         /* RANK_ROOT for all: each taxon then has the sum of its species, as in MetaPhlAn's tables */
    const char *value; /* the column; NULL is percent_classified or, for contigs, percent_bases */
    bool by_lineage;   /* name taxa as MetaPhlAn does, "k__Bacteria|p__Bacillota"; all ranks always are */
} ColumnChoice;

/* One column of a profile. A zeroed one is empty, and may be filled again and again. */
typedef struct {
    char *sample; /* from the profile's `sample` column, or else from its path */
    bool of_contigs;
    Buffer names; /* count strings, end to end */
    double *values;
    size_t count, capacity;
    double classified_reads, ranked_reads; /* of microbes: at any rank, and at the chosen one */
    size_t ranked_rows;                    /* with or without a share */
} ProfileColumn;

bool is_profile(const Table *table);

/* If the value counts all reads, hosts are added as "host", and the reads that are neither theirs nor called down to
 * the rank as "unclassified". Taxa that failed the test of presence, and so have nothing, are left out. A name may
 * repeat. */
MUST_CHECK int profile_column_read(ProfileColumn *column, Table *table, const char *path, ColumnChoice choice,
                                   Error *error);
void profile_column_free(ProfileColumn *column);

MUST_CHECK int matrix_add_profile(Matrix *matrix, const ProfileColumn *column, Error *error);

/* From the current row's `sample` column, or else from the path. The caller frees it. */
char *profile_sample_name(const Table *table, const char *path);

/* "runs/s1.profile.tsv.gz" and "runs/s1/calls.tsv" both give "s1". The caller frees it. */
char *sample_name_of(const char *path);

#endif
