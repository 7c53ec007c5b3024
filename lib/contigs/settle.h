/* What each contig is called in its sample, and its rows. Only results.c uses it. */
#ifndef DIADEM_CONTIGS_SETTLE_H
#define DIADEM_CONTIGS_SETTLE_H

#include "lib/contigs/results.h"

#define COLOURS_HEADER "Name,Colour,Class,From neighbours\n"

/* Sets the batch's classes and appends its rows, for the outputs that are open. It may drop regions, and so change the
 * calls. Safe from several threads. */
void settle_contigs(const Results *results, CalledContigs batch);

MUST_CHECK int check_colour_name(const Results *results, const ContigCall *call, Error *error);

#endif
