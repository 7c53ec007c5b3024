/* What a report plots of a contig: its GC content and its coverage. */
#ifndef DIADEM_CONTIGS_DEPTH_H
#define DIADEM_CONTIGS_DEPTH_H

#include "lib/base/names.h"
#include "lib/contigs/classes.h"
#include "lib/io/records.h"

/* Sets the call's gc, and its coverage as the header gives it: that of SPAdes, MEGAHIT or Unicycler, or GFA's tags. */
void contig_measure(ContigCall *call, const Sequence *contig);

/* MetaBAT's table of depths. A zeroed one stands for none, and changes nothing. */
typedef struct {
    char *name;
    Names contigs;
    Buffer rows;
    bool was_asked, has_matched;
} DepthTable;

MUST_CHECK int depth_table_read(DepthTable *depths, const char *path, Error *error);

/* Replaces the call's coverage by the table's, or by none. Fails if the table has the contig with another length. */
MUST_CHECK int depth_table_apply(DepthTable *depths, ContigCall *call, Error *error);

/* Fails if the table had none of the contigs. */
MUST_CHECK int depth_table_finish(const DepthTable *depths, Error *error);

void depth_table_free(DepthTable *depths);

#endif
