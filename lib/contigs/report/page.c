/* The report's text and tables. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "lib/contigs/report/contents.h"
#include "lib/taxa/matrix.h"

enum { BAR_UNITS = 1000, THINNEST_REGION = 4, LISTED_REGIONS = 3 };

static const ContigClass ORDER[CLASS_COUNT] = {CLASS_BACTERIA,      CLASS_ARCHAEA, CLASS_PROKARYA,  CLASS_EUKARYA,
                                               CLASS_MITOCHONDRION, CLASS_PLASTID, CLASS_ORGANELLE, CLASS_VIRUS,
                                               CLASS_UNKNOWN,       CLASS_SHORT};

static const char STYLE[] =
    "body{font:15px/1.45 system-ui,sans-serif;color:#222;background:#fff;max-width:1080px;margin:1.5em auto;padding:0 1em}\n"
    "h1{font-size:1.5em;margin:0;overflow-wrap:anywhere}h2{font-size:1.15em;margin:1.4em 0 .4em}p{margin:.3em 0;color:#555}\n"
    "table{border-collapse:collapse;width:100%}th{text-align:left;font-weight:600}\n"
    "td,th{padding:3px 14px 3px 0;border-bottom:1px solid #e6e6e6;vertical-align:top;white-space:nowrap}\n"
    ".number{text-align:right;font-variant-numeric:tabular-nums}.name{white-space:normal;overflow-wrap:anywhere;min-width:11em}\n"
    ".wide{width:55%;white-space:normal}small{color:#555;display:block}\n"
    "i{display:inline-block;width:.8em;height:.8em;margin-right:.4em;border-radius:2px;background:currentColor}\n"
    ".bar{display:block;width:100%;height:14px;margin:4px 0}rect{fill:currentColor}.rest{opacity:.45}\n"
    ".plots{display:flex;flex-wrap:wrap;gap:16px}.plot{flex:1 1 420px;max-width:720px}\n"
    "text{font-size:12px;fill:#444}.middle{text-anchor:middle}.end{text-anchor:end}.rule{stroke:#e6e6e6}\n"
    ".cells{stroke:currentColor;stroke-width:4;stroke-linecap:round}circle{fill:currentColor;fill-opacity:.6}\n"
    "circle:hover{stroke:#000;fill-opacity:1}\n";

void page_name(Buffer *page, const char *name, size_t length) {
    size_t shown = min_size(length, SHOWN_NAME_BYTES);
    while (shown && shown < length && (name[shown] & 0xc0) == 0x80) /* not within a character of UTF-8 */
        shown--;
    buffer_html(page, name, shown);
    buffer_text(page, shown < length ? "&hellip;" : "");
}

void page_number(Buffer *page, uint64_t number) {
    uint64_t unit = 1;
    while (number / unit >= 1000)
        unit *= 1000;
    buffer_unsigned(page, number / unit);
    while ((unit /= 1000))
        buffer_format(page, ",%03" PRIu64, number / unit % 1000);
}

void page_bases(Buffer *page, double bases) {
    static const char *const units[] = {"bp", "kb", "Mb", "Gb", "Tb"};
    size_t unit = 0;
    for (; bases >= 999.5 && unit + 1 < COUNT_OF(units); unit++)
        bases /= 1000;
    buffer_format(page, "%.3g&nbsp;%s", bases, units[unit]);
}

static void number_cell(Buffer *page, uint64_t number) {
    buffer_text(page, "<td class=\"number\">");
    page_number(page, number);
}

static void bases_cell(Buffer *page, uint64_t bases) {
    buffer_text(page, "<td class=\"number\">");
    page_bases(page, (double)bases);
}

static void class_label(Buffer *page, ContigClass class) {
    buffer_format(page, "<i class=\"%s\"></i>%s", class_name(class), class_name(class));
}

static void begin_row(Buffer *page, const char *name, size_t name_length, ContigClass class, size_t bases) {
    buffer_text(page, "<tr><td class=\"name\">");
    page_name(page, name, name_length);
    buffer_text(page, "<td>");
    class_label(page, class);
    bases_cell(page, bases);
}

static void begin_bar(Buffer *page) {
    buffer_format(page, "<td class=\"wide\"><svg class=\"bar\" viewBox=\"0 0 %d 1\" preserveAspectRatio=\"none\">",
                  BAR_UNITS);
}

/* The caller adds the text that a pointer shows, and then ends it. */
static void begin_piece(Buffer *page, ContigClass class, double start, double share) {
    buffer_format(page, "<rect class=\"%s\" x=\"%.1f\" width=\"%.1f\" height=\"1\"><title>", class_name(class),
                  BAR_UNITS * start, BAR_UNITS * share);
}

#define END_PIECE "</title></rect>"

static void share_piece(Buffer *page, ContigClass class, double start, double share) {
    begin_piece(page, class, start, share);
    buffer_format(page, "%s %.2f%%" END_PIECE, class_name(class), 100 * share);
}

static uint64_t sum_of(const uint64_t by_class[CLASS_COUNT]) {
    uint64_t sum = 0;
    for (int c = 0; c < CLASS_COUNT; c++)
        sum += by_class[c];
    return sum;
}

/* A box that is not ticked hides its class in the plots. */
static void format_head(Buffer *page, const Report *report) {
    buffer_text(
        page,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        "<meta name=\"viewport\" content=\"width=device-width\">\n<title>");
    page_name(page, report->title, strlen(report->title));
    buffer_format(page, " - Diadem</title>\n<style>\n%s", STYLE);
    for (ContigClass c = 0; c < CLASS_COUNT; c++)
        buffer_format(page, ".%s{color:%s}body:has(#%s:not(:checked)) g.%s{display:none}\n", class_name(c),
                      class_colour(c), class_name(c), class_name(c));
    buffer_text(page, "</style>\n<h1>");
    page_name(page, report->title, strlen(report->title));
    buffer_text(page, "</h1>\n<p>");
    page_number(page, report->contigs);
    buffer_text(page, report->contigs == 1 ? " contig of " : " contigs of ");
    page_bases(page, (double)sum_of(report->summary.bases));
    buffer_text(page, " in all, classified by Diadem " DIADEM_VERSION ".</p>\n");
}

static void format_classes(Buffer *page, const ContigSummary *summary) {
    buffer_text(
        page,
        "<h2>Classes</h2>\n<table id=\"classes\">\n<tr><th>class<th class=\"number\">contigs<th class=\"number\">mixed"
        "<th class=\"number\">bases<th class=\"number\">share<th>\n");
    for (size_t i = 0; i < CLASS_COUNT; i++) {
        const ContigClass c = ORDER[i];
        if (!summary->contigs[c])
            continue;
        const double share = percent((double)summary->bases[c], (double)sum_of(summary->bases));
        buffer_format(page, "<tr><td><label><input type=\"checkbox\" id=\"%s\" checked> ", class_name(c));
        class_label(page, c);
        buffer_text(page, "</label>");
        number_cell(page, summary->contigs[c]);
        number_cell(page, summary->mixed[c]);
        bases_cell(page, summary->bases[c]);
        buffer_format(page, "<td class=\"number\">%.2f%%", share);
        begin_bar(page);
        share_piece(page, c, 0, share / 100);
        buffer_text(page, "</svg>\n");
    }
    buffer_text(page, "</table>\n");
}

static void format_plots(Buffer *page, const Report *report) {
    const uint64_t covered = report->plots[PLOT_COVERAGE].contigs, all = report->plots[PLOT_LENGTH].contigs;
    if (!all)
        return;
    buffer_format(page, "<h2>GC content against %s</h2>\n<div class=\"plots\">\n",
                  covered ? "coverage and length" : "length");
    if (covered)
        page_plot(page, report, PLOT_COVERAGE);
    page_plot(page, report, PLOT_LENGTH);
    buffer_format(
        page,
        "</div>\n<p>The %d longest contigs of each class are circles%s: point at one for its name. The others are "
        "dots, darker where there are many. Untick a class above to hide it. ",
        SHOWN_PER_CLASS, covered ? ", whose area shows their length in the first plot" : "");
    if (!covered)
        buffer_text(page, "The headers give no coverage; <code>--depth</code> takes a table of it.");
    if (covered && covered < all) {
        page_number(page, all - covered);
        buffer_text(page, " have no coverage.");
    }
    buffer_text(page, "</p>\n");
}

static void describe_region(Buffer *page, const Region *region) {
    buffer_format(page, "%s ", class_name(region->class));
    page_number(page, region->span.start + 1);
    buffer_text(page, "&ndash;");
    page_number(page, region->span.end);
    if (region->taxon.name) {
        buffer_text(page, " (");
        page_name(page, region->taxon.name, strlen(region->taxon.name));
        buffer_char(page, ')');
    }
}

static void format_regions(Buffer *page, const ShownContig *contig) {
    const double length = (double)contig->call.length, thinnest = (double)THINNEST_REGION / BAR_UNITS;
    const size_t count = contig->call.region_count;
    begin_bar(page);
    buffer_format(page, "<rect class=\"%s rest\" width=\"%d\" height=\"1\"/>", class_name(contig->class), BAR_UNITS);
    for (size_t i = 0; i < min_size(count, SHOWN_REGIONS); i++) {
        const Region *region = &contig->regions[i];
        begin_piece(page, region->class, fmin((double)region->span.start / length, 1 - thinnest),
                    fmax((double)span_length(region->span) / length, thinnest));
        describe_region(page, region);
        buffer_text(page, END_PIECE);
    }
    buffer_text(page, "</svg><small>");
    for (size_t i = 0; i < min_size(count, LISTED_REGIONS); i++) {
        buffer_text(page, i ? "; " : "");
        describe_region(page, &contig->regions[i]);
    }
    if (count > LISTED_REGIONS)
        buffer_format(page, "; and %zu more", count - LISTED_REGIONS);
    if (count > SHOWN_REGIONS)
        buffer_format(page, ". The %d longest are drawn", SHOWN_REGIONS);
    buffer_text(page, "</small>");
}

static void note_cut(Buffer *page, size_t shown, uint64_t all, const char *which) {
    if (shown == all)
        return;
    buffer_format(page, "<p>These are the %zu %s, of ", shown, which);
    page_number(page, all);
    buffer_text(page, ".</p>\n");
}

static void format_mixed(Buffer *page, const Report *report, bool has_regions) {
    const size_t count = shortlist_count(&report->mixed);
    buffer_text(page, "<h2>Mixed contigs</h2>\n");
    if (!count)
        buffer_text(page, report->tested ? "<p>None was found.</p>\n" : "<p>None was looked for.</p>\n");
    if (!has_regions)
        buffer_text(
            page,
            "<p><code>diadem contigs --regions</code> finds shorter stretches of another class, and shows where they are.</p>\n");
    if (!count)
        return;
    note_cut(page, count, sum_of(report->summary.mixed), has_regions ? "with the most bases in regions" : "longest");
    buffer_format(page, "<table id=\"mixed\">\n<tr><th>contig<th>class<th class=\"number\">length%s\n",
                  has_regions ? "<th>regions" : "");
    for (size_t i = 0; i < count; i++) {
        const ShownContig *contig = shortlist_at(&report->mixed, i);
        begin_row(page, contig->id, contig->call.id_length, contig->class, contig->call.length);
        if (has_regions)
            format_regions(page, contig);
        buffer_char(page, '\n');
    }
    buffer_text(page, "</table>\n");
}

static int compare_bins(const void *a, const void *b) {
    const BinCall *first = *(const BinCall *const *)a, *second = *(const BinCall *const *)b;
    if (first->length != second->length)
        return first->length < second->length ? 1 : -1;
    return (first > second) - (first < second);
}

static void format_bin(Buffer *page, const BinCall *bin, const char *name) {
    begin_row(page, name, strlen(name), bin->class, bin->length);
    number_cell(page, bin->contigs);
    int foreign = 0, start = 0;
    for (ContigClass c = 0; c < CLASS_COUNT; c++)
        foreign += is_foreign_to(c, bin->class) ? bin->shares[c] : 0;
    buffer_format(page, is_definite(bin->class) ? "<td class=\"number\">%.2f%%" : "<td>",
                  100.0 * foreign / SHARE_STEPS);
    begin_bar(page);
    for (const ContigClass *c = ORDER; c < ORDER + CLASS_COUNT; start += bin->shares[*c++])
        if (bin->shares[*c])
            share_piece(page, *c, (double)start / SHARE_STEPS, (double)bin->shares[*c] / SHARE_STEPS);
    buffer_text(page, "</svg>\n");
}

static void format_bins(Buffer *page, const BinCalls *bins) {
    const size_t count = bins->names.count, shown = min_size(count, SHOWN_BINS);
    if (!count)
        return;
    const BinCall **order = allocate(count, sizeof(BinCall *));
    for (size_t i = 0; i < count; i++)
        order[i] = &bins->calls[i];
    qsort(order, count, sizeof(BinCall *), compare_bins);
    buffer_text(
        page, "<h2>Bins</h2>\n<p>Foreign bases are those of contigs whose own call is another class than the bin's. A "
              "eukaryote's organelles are not foreign.</p>\n");
    note_cut(page, shown, count, "largest");
    buffer_text(page, "<table id=\"bins\">\n<tr><th>bin<th>class<th class=\"number\">bases<th class=\"number\">contigs"
                      "<th class=\"number\">foreign<th>bases by class\n");
    for (size_t i = 0; i < shown; i++)
        format_bin(page, order[i], bins->names.texts[order[i] - bins->calls]);
    buffer_text(page, "</table>\n");
    free(order);
}

void report_format(Report *report, const BinCalls *bins, bool regions_were_sought, Buffer *page) {
    report_settle(report);
    format_head(page, report);
    format_classes(page, &report->summary);
    format_plots(page, report);
    format_mixed(page, report, regions_were_sought);
    format_bins(page, bins);
    buffer_text(page, "</html>\n");
}
