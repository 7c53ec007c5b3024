/* What a report keeps of the contigs, for the files that draw it. */
#ifndef DIADEM_CONTIGS_REPORT_CONTENTS_H
#define DIADEM_CONTIGS_REPORT_CONTENTS_H

#include "lib/contigs/report/report.h"
#include "lib/contigs/summary.h"

enum { SHOWN_PER_CLASS = 250, SHOWN_MIXED = 150, SHOWN_REGIONS = 40, SHOWN_BINS = 1000, SHOWN_NAME_BYTES = 80 };

typedef struct {
    size_t weight, number;         /* the heaviest are kept, and of equals the first */
    char id[SHOWN_NAME_BYTES + 1]; /* one more than is shown, so that a cut can be marked */
    ContigCall call;               /* its id_length is of that */
    ContigClass class;
    Region *regions; /* of a mixed one: the SHOWN_REGIONS longest, in that order */
} ShownContig;

typedef struct {
    Buffer contigs;
    size_t least_weight; /* that one must exceed to be kept */
} Shortlist;

typedef enum { PLOT_COVERAGE, PLOT_LENGTH, PLOT_COUNT } PlotKind;

/* The rows are on a logarithmic scale, from 10 to the power LOWEST_DECADE. What lies beyond counts at the edge. */
enum {
    GC_COLUMNS = 200,
    LOWEST_DECADE = -2,
    DECADES = 12,
    ROWS_PER_DECADE = 48,
    GRID_ROWS = DECADES * ROWS_PER_DECADE
};

typedef struct {
    uint8_t counts[CLASS_COUNT][GRID_ROWS][GC_COLUMNS]; /* of the contigs that are on no shortlist; they stop at 255 */
    uint64_t contigs;                                   /* all that have a place in it */
    float least_gc, most_gc, lowest, highest;           /* the last two are of plot_height */
} Plot;

struct Report {
    char *title;
    ContigSummary summary;
    uint64_t contigs, tested;
    Shortlist longest[CLASS_COUNT], mixed;
    Plot plots[PLOT_COUNT];
};

static inline size_t shortlist_count(const Shortlist *list) {
    return list->contigs.length / sizeof(ShownContig);
}

static inline ShownContig *shortlist_at(const Shortlist *list, size_t index) {
    return (ShownContig *)list->contigs.data + index;
}

/* In decades, or NAN if the contig has no place in that plot. */
float plot_height(const ContigCall *call, PlotKind kind);

/* Cuts the shortlists to size, and sorts them. */
void report_settle(Report *report);

/* The parts of a page. */
void page_name(Buffer *page, const char *name, size_t length);
void page_number(Buffer *page, uint64_t number);
void page_bases(Buffer *page, double bases);
void page_plot(Buffer *page, const Report *report, PlotKind kind);

#endif
