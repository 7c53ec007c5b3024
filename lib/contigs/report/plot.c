/* GC content against coverage or length, as SVG. */
#include <math.h>

#include "lib/contigs/report/contents.h"

enum { WIDTH = 520, HEIGHT = 400, LEFT = 64, RIGHT = 16, TOP = 14, BOTTOM = 44, MOST_ROWS = 110 };

/* A cell of the grid is darker from each of these counts on. */
static const struct {
    int least;
    const char *opacity;
} SHADES[] = {{1, "0.3"}, {4, "0.55"}, {32, "0.85"}};

/* The tenths of GC content and the decades that are shown. */
typedef struct {
    int left, right, bottom, top;
} Axes;

static Axes axes_of(const Plot *plot) {
    Axes axes = {(int)floorf(10 * plot->least_gc), (int)ceilf(10 * plot->most_gc), (int)floorf(plot->lowest),
                 (int)ceilf(plot->highest)};
    axes.left = (int)min_size((size_t)axes.left, 3);
    axes.right = (int)max_size((size_t)axes.right, 7);
    axes.bottom -= axes.top == LOWEST_DECADE + DECADES && axes.bottom == axes.top;
    axes.top += axes.top == axes.bottom;
    return axes;
}

static double x_of(Axes axes, double gc) {
    return LEFT + (WIDTH - LEFT - RIGHT) * (10 * gc - axes.left) / (axes.right - axes.left);
}

static double y_of(Axes axes, double height) {
    return TOP + (HEIGHT - TOP - BOTTOM) * (axes.top - height) / (axes.top - axes.bottom);
}

static void draw_axes(Buffer *page, Axes axes, PlotKind kind) {
    for (int tenth = axes.left; tenth <= axes.right; tenth++) {
        const double x = x_of(axes, tenth / 10.0);
        buffer_format(page,
                      "<path class=\"rule\" d=\"M%.0f %dV%d\"/><text x=\"%.0f\" y=\"%d\" class=\"middle\">%d</text>\n",
                      x, TOP, HEIGHT - BOTTOM, x, HEIGHT - BOTTOM + 16, 10 * tenth);
    }
    for (int decade = axes.bottom; decade <= axes.top; decade++) {
        const double y = y_of(axes, decade);
        buffer_format(page, "<path class=\"rule\" d=\"M%d %.0fH%d\"/><text x=\"%d\" y=\"%.0f\" class=\"end\">", LEFT, y,
                      WIDTH - RIGHT, LEFT - 6, y + 4);
        if (kind == PLOT_LENGTH)
            page_bases(page, pow(10, decade));
        else
            buffer_format(page, "%g", pow(10, decade));
        buffer_text(page, "</text>\n");
    }
    buffer_format(page, "<text x=\"%d\" y=\"%d\" class=\"middle\">GC content, %%</text>\n", (LEFT + WIDTH - RIGHT) / 2,
                  HEIGHT - 8);
    buffer_format(page, "<text transform=\"translate(11 %d) rotate(-90)\" class=\"middle\">%s</text>\n",
                  (TOP + HEIGHT - BOTTOM) / 2, kind == PLOT_LENGTH ? "length" : "coverage");
}

/* A cell is a line of no length with round ends, which takes a few bytes. Rows are joined until there are few enough to
 * bound the page. */
static void draw_cells(Buffer *page, Axes axes, const uint8_t counts[GRID_ROWS][GC_COLUMNS], size_t shade) {
    const int first = (axes.bottom - LOWEST_DECADE) * ROWS_PER_DECADE;
    const int end = (int)min_size((size_t)(axes.top - LOWEST_DECADE) * ROWS_PER_DECADE + 1, GRID_ROWS);
    const int joined = (int)pieces_of((size_t)(end - first), MOST_ROWS);
    const size_t start = page->length;
    long last_x = 0, last_y = 0;
    for (int row = first; row < end; row += joined)
        for (int column = 0; column < GC_COLUMNS; column++) {
            int count = 0;
            for (int part = row; part < row + joined && part < end; part++)
                count += counts[part][column];
            if (count < SHADES[shade].least || (shade + 1 < COUNT_OF(SHADES) && count >= SHADES[shade + 1].least))
                continue;
            const long x = lrint(x_of(axes, (column + 0.5) / GC_COLUMNS));
            const long y = lrint(y_of(axes, LOWEST_DECADE + (row + joined / 2.0) / ROWS_PER_DECADE));
            if (page->length == start)
                buffer_format(page, "<path class=\"cells\" opacity=\"%s\" d=\"", SHADES[shade].opacity);
            buffer_format(page, "m%ld %ldh0", x - last_x, y - last_y);
            last_x = x;
            last_y = y;
        }
    if (page->length > start)
        buffer_text(page, "\"/>\n");
}

/* Against coverage, a contig's area shows its length. */
static void draw_contig(Buffer *page, Axes axes, const ShownContig *contig, PlotKind kind, size_t longest) {
    const ContigCall *call = &contig->call;
    const float height = plot_height(call, kind);
    if (isnan(height))
        return;
    const double radius = kind == PLOT_COVERAGE ? fmax(2, 11 * sqrt((double)call->length / (double)longest)) : 2.5;
    buffer_format(page, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\"><title>", x_of(axes, call->gc), y_of(axes, height),
                  radius);
    page_name(page, contig->id, call->id_length);
    buffer_format(page, "\n%s, ", class_name(contig->class));
    page_bases(page, (double)call->length);
    buffer_format(page, ", %.1f%% GC", 100 * call->gc);
    if (!isnan(call->coverage))
        buffer_format(page, ", coverage %.4g", call->coverage);
    buffer_text(page, "</title></circle>\n");
}

/* `short` lies lowest, and then the commoner classes, so that the rare ones show. */
static ContigClass lowest_layer(const Report *report, ClassSet drawn) {
    int lowest = -1;
    for (ContigClass c = 0; c < CLASS_COUNT; c++)
        if (!(drawn & class_bit(c)) && (lowest < 0 || report->summary.contigs[c] > report->summary.contigs[lowest]))
            lowest = (int)c;
    return drawn ? (ContigClass)lowest : CLASS_SHORT;
}

void page_plot(Buffer *page, const Report *report, PlotKind kind) {
    const Axes axes = axes_of(&report->plots[kind]);
    size_t longest = 1;
    for (int c = 0; c < CLASS_COUNT; c++)
        longest =
            max_size(longest, shortlist_count(&report->longest[c]) ? shortlist_at(&report->longest[c], 0)->weight : 0);
    buffer_format(page,
                  "<svg class=\"plot\" viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"GC content against %s\">\n",
                  WIDTH, HEIGHT, kind == PLOT_LENGTH ? "length" : "coverage");
    draw_axes(page, axes, kind);
    for (ClassSet drawn = 0; drawn != class_bit(CLASS_COUNT) - 1;) {
        const ContigClass class = lowest_layer(report, drawn);
        drawn |= class_bit(class);
        buffer_format(page, "<g class=\"%s\">\n", class_name(class));
        for (size_t shade = 0; shade < COUNT_OF(SHADES); shade++)
            draw_cells(page, axes, report->plots[kind].counts[class], shade);
        for (size_t i = 0; i < shortlist_count(&report->longest[class]); i++)
            draw_contig(page, axes, shortlist_at(&report->longest[class], i), kind, longest);
        buffer_text(page, "</g>\n");
    }
    buffer_text(page, "</svg>\n");
}
