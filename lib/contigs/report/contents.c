#include "lib/contigs/report/contents.h"

#include <math.h>
#include <stdlib.h>

Report *report_create(const char *input) {
    Report *report = allocate(1, sizeof *report);
    char *path = text_copy(input);
    for (size_t length = strlen(path); length > 1 && path[length - 1] == '/';)
        path[--length] = '\0';
    report->title = text_copy(basename(path));
    free(path);
    for (Plot *plot = report->plots; plot < report->plots + PLOT_COUNT; plot++)
        plot->least_gc = plot->most_gc = plot->lowest = plot->highest = NAN;
    return report;
}

void report_free(Report *report) {
    if (!report)
        return;
    for (size_t i = 0; i < shortlist_count(&report->mixed); i++)
        free(shortlist_at(&report->mixed, i)->regions);
    buffer_free(&report->mixed.contigs);
    for (int c = 0; c < CLASS_COUNT; c++)
        buffer_free(&report->longest[c].contigs);
    free(report->title);
    free(report);
}

float plot_height(const ContigCall *call, PlotKind kind) {
    const float value = kind == PLOT_LENGTH ? (float)call->length : call->coverage;
    if (isnan(value) || isnan(call->gc))
        return NAN;
    return fminf(fmaxf(log10f(value), LOWEST_DECADE), LOWEST_DECADE + DECADES);
}

static void count_in_grids(Report *report, const ContigCall *call, ContigClass class) {
    for (PlotKind kind = 0; kind < PLOT_COUNT; kind++) {
        const float height = plot_height(call, kind);
        if (isnan(height))
            continue;
        const size_t row = min_size((size_t)((height - LOWEST_DECADE) * ROWS_PER_DECADE), GRID_ROWS - 1);
        uint8_t *count =
            &report->plots[kind].counts[class][row][min_size((size_t)(call->gc * GC_COLUMNS), GC_COLUMNS - 1)];
        *count += *count < UINT8_MAX;
    }
}

static int compare_weights(const void *a, const void *b) {
    const ShownContig *first = a, *second = b;
    if (first->weight != second->weight)
        return first->weight < second->weight ? 1 : -1;
    return (first->number > second->number) - (first->number < second->number);
}

static size_t room_in(const Report *report, const Shortlist *list) {
    return list == &report->mixed ? SHOWN_MIXED : SHOWN_PER_CLASS;
}

static void shorten(Report *report, Shortlist *list) {
    const size_t count = shortlist_count(list), room = room_in(report, list);
    if (count)
        qsort(list->contigs.data, count, sizeof(ShownContig), compare_weights);
    for (size_t i = room; i < count; i++) {
        const ShownContig *dropped = shortlist_at(list, i);
        if (list != &report->mixed)
            count_in_grids(report, &dropped->call, dropped->class);
        free(dropped->regions);
    }
    list->contigs.length = min_size(count, room) * sizeof(ShownContig);
    list->least_weight = count >= room ? shortlist_at(list, room - 1)->weight : 0;
}

static void shortlist_add(Report *report, Shortlist *list, ShownContig contig) {
    contig.number = report->contigs;
    contig.call.id_length = min_size(contig.call.id_length, sizeof contig.id);
    memcpy(contig.id, contig.call.id, contig.call.id_length);
    buffer_append(&list->contigs, &contig, sizeof contig);
    if (shortlist_count(list) == 2 * room_in(report, list))
        shorten(report, list);
}

static int compare_lengths(const void *a, const void *b) {
    const Span first = ((const Region *)a)->span, second = ((const Region *)b)->span;
    if (span_length(first) != span_length(second))
        return span_length(first) < span_length(second) ? 1 : -1;
    return (first.start > second.start) - (first.start < second.start);
}

/* They are ranked by the bases in their regions, or without those by their length. */
static void add_mixed(Report *report, const ContigCall *call, ContigClass class, const Region *regions) {
    ShownContig contig = {call->region_count ? 0 : call->length, .call = *call, .class = class};
    for (uint32_t i = 0; i < call->region_count; i++)
        contig.weight += span_length(regions[i].span);
    if (contig.weight <= report->mixed.least_weight)
        return;
    if (call->region_count) {
        Region *copy = memcpy(allocate(call->region_count, sizeof *copy), regions, call->region_count * sizeof *copy);
        qsort(copy, call->region_count, sizeof *copy, compare_lengths);
        contig.regions = reallocate(copy, min_size(call->region_count, SHOWN_REGIONS), sizeof *copy);
    }
    shortlist_add(report, &report->mixed, contig);
}

void report_add(Report *report, const ContigCall *call, ContigClass class, const Region *regions) {
    contig_summary_add(&report->summary, call, class);
    report->contigs++;
    report->tested += call->mixing != MIXING_UNTESTED;
    for (PlotKind kind = 0; kind < PLOT_COUNT; kind++) {
        Plot *plot = &report->plots[kind];
        const float height = plot_height(call, kind);
        if (isnan(height))
            continue;
        plot->contigs++;
        plot->least_gc = fminf(plot->least_gc, call->gc);
        plot->most_gc = fmaxf(plot->most_gc, call->gc);
        plot->lowest = fminf(plot->lowest, height);
        plot->highest = fmaxf(plot->highest, height);
    }
    if (call->length > report->longest[class].least_weight)
        shortlist_add(report, &report->longest[class], (ShownContig){call->length, .call = *call, .class = class});
    else
        count_in_grids(report, call, class);
    if (call->mixing == MIXING_FOUND)
        add_mixed(report, call, class, regions);
}

void report_settle(Report *report) {
    for (int c = 0; c < CLASS_COUNT; c++)
        shorten(report, &report->longest[c]);
    shorten(report, &report->mixed);
}
