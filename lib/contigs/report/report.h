/* One page of HTML on an assembly's calls, with no script and nothing to load. Neither the memory nor the page grows
 * with the contigs: the longest are shown one by one, and the rest as a grid. */
#ifndef DIADEM_CONTIGS_REPORT_REPORT_H
#define DIADEM_CONTIGS_REPORT_REPORT_H

#include "lib/contigs/bin_calls.h"
#include "lib/contigs/regions.h"

typedef struct Report Report;

/* The page is titled by the last part of the path. */
Report *report_create(const char *input);
void report_free(Report *report);

/* For a call that was measured. The regions' taxa must live until the page is made. */
void report_add(Report *report, const ContigCall *call, ContigClass class, const Region *regions);

/* Unless regions were sought, the page says how to find them, and not that there are none. */
void report_format(Report *report, const BinCalls *bins, bool regions_were_sought, Buffer *page);

/* The same page from files, as `diadem report` makes it. The last three may be NULL. */
typedef struct {
    const char *contigs, *calls, *regions, *bin_calls, *depth;
} ReportFiles;

MUST_CHECK int report_of_files(const ReportFiles *files, const char *output, Error *error);

#endif
