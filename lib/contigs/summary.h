/* The contigs and bases of each class in tables of contig calls. */
#ifndef DIADEM_CONTIGS_SUMMARY_H
#define DIADEM_CONTIGS_SUMMARY_H

#include "lib/contigs/classes.h"

/* A zeroed summary is empty. */
typedef struct {
    uint64_t contigs[CLASS_COUNT], bases[CLASS_COUNT], mixed[CLASS_COUNT];
} ContigSummary;

void contig_summary_add(ContigSummary *summary, const ContigCall *call, ContigClass class);

MUST_CHECK int contig_summary_read(ContigSummary *summary, const char *path, Error *error);

/* Has a `sample` column unless sample is NULL. */
void contig_summary_tsv(const ContigSummary *summary, const char *sample, Buffer *text);

/* Counts bases. */
void contig_summary_krona(const ContigSummary *summary, Buffer *text);

#endif
