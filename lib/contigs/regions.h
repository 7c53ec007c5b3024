/* A stretch of a contig that is of another class, and the BED file of such. */
#ifndef DIADEM_CONTIGS_REGIONS_H
#define DIADEM_CONTIGS_REGIONS_H

#include <sys/types.h>

#include "lib/contigs/classes.h"
#include "lib/contigs/features.h"
#include "lib/io/records.h"

enum { BED_MAX_SCORE = 1000, SHORTEST_REGION = 1000 };

typedef struct {
    Span span;
    ContigClass class;
    int score; /* BED_MAX_SCORE times the class's probability */
    NamedTaxon taxon;
} Region;

/* That of a call which was made for the span alone. */
Region region_of_call(const ContigCall *call, Span span);

/* If the next is of the same class, and what lies between them is too short to be a region, joins it to that. */
bool region_absorbs(Region *region, const Region *next);

/* Appends the five columns, without a line break. */
void region_format(const Region *region, const ContigCall *contig, Buffer *text);

typedef struct RegionTable RegionTable;

RegionTable *region_table_read(const char *path, Error *error);
void region_table_free(RegionTable *table);

/* Sets the contig's regions, in order, and returns their number; or -1 if they do not fit it or its id is a duplicate.
 * A NULL table has none. */
MUST_CHECK ssize_t region_table_take(RegionTable *table, const Sequence *contig, const Region **regions, Error *error);

/* Fails if a contig of the table was never asked for. Accepts NULL. */
MUST_CHECK int region_table_finish(const RegionTable *table, Error *error);

#endif
