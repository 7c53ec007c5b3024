/* Finds each contig's row in a table of calls, and its regions. While the rows follow the contigs' order they are taken
 * one by one, in constant memory and whether or not ids repeat. From the first that does not, the rest are held. */
#ifndef DIADEM_CONTIGS_CALL_FINDER_H
#define DIADEM_CONTIGS_CALL_FINDER_H

#include "lib/contigs/regions.h"
#include "lib/contigs/table.h"
#include "lib/io/sequences.h"

typedef struct CallFinder CallFinder;

/* `regions` is a BED file, or NULL. */
CallFinder *call_finder_open(const char *calls, const char *regions, bool with_probabilities, Error *error);
void call_finder_close(CallFinder *finder);

/* The call has the contig's id and length. Where probabilities are wanted and the table has none, it is certain. */
MUST_CHECK int call_finder_find(CallFinder *finder, const Sequence *contig, ContigCall *call, const Region **regions,
                                Error *error);

/* Fails if a row or a region was of no contig. */
MUST_CHECK int call_finder_finish(CallFinder *finder, const SequenceReader *contigs, Error *error);

bool contig_has_id(const Sequence *contig, const char *id);

/* Sets the error for a row of no contig, and returns -1. */
int refuse_spare_row(const Table *table, const char *id, const SequenceReader *contigs, Error *error);

#endif
