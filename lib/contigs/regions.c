#include "lib/contigs/regions.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/names.h"
#include "lib/io/input.h"

Region region_of_call(const ContigCall *call, Span span) {
    return (Region){span, final_class(call), .score = (int)lrintf(BED_MAX_SCORE * final_probability(call))};
}

bool region_absorbs(Region *region, const Region *next) {
    if (region->class != next->class || next->span.start - region->span.end >= SHORTEST_REGION)
        return false;
    const size_t own = span_length(region->span), more = span_length(next->span);
    region->score = (int)((own * (size_t)region->score + more * (size_t)next->score) / (own + more));
    region->span.end = next->span.end;
    return true;
}

void region_format(const Region *region, const ContigCall *contig, Buffer *text) {
    buffer_append(text, contig->id, contig->id_length);
    buffer_format(text, "\t%zu\t%zu\t%s\t%d", region->span.start, region->span.end, class_name(region->class),
                  region->score);
}

enum { CELL_CONTIG, CELL_START, CELL_END, CELL_CLASS, CELL_SCORE, CELL_STRAND, CELL_TAXON, CELL_COUNT };

/* A contig's own. */
typedef struct {
    Buffer regions;
    bool is_taken;
} RegionList;

struct RegionTable {
    char *name;
    Names contigs, taxa;
    Buffer lists; /* by the number of the contig */
};

static RegionList *list_of(const RegionTable *table, size_t contig) {
    return (RegionList *)table->lists.data + contig;
}

static bool parse_count(const char *text, size_t *count) {
    *count = strtoul(text, NULL, 10);
    return *text && !text[strspn(text, "0123456789")];
}

/* Cells that the line lacks are empty. As in any BED file, spaces separate them if there is no tab. */
static void split_cells(char *line, char *cells[CELL_COUNT]) {
    const char *separators = strchr(line, '\t') ? "\t" : " ";
    char *rest = NULL, *line_end = strchr(line, '\0');
    for (int i = 0; i < CELL_COUNT; i++) {
        char *cell = strtok_r(i ? NULL : line, separators, &rest);
        cells[i] = cell = cell ? cell + strspn(cell, " ") : line_end;
        for (char *end = strchr(cell, '\0'); end > cell && end[-1] == ' ';)
            *--end = '\0';
    }
}

/* Returns the cause of a fault, or NULL. A row without a score is certain. */
static const char *add_row(RegionTable *table, char *line) {
    char *cells[CELL_COUNT];
    split_cells(line, cells);
    Region region = {0};
    if (!parse_count(cells[CELL_START], &region.span.start) || !parse_count(cells[CELL_END], &region.span.end))
        return strchr("#", *cells[CELL_CONTIG]) || word_index(cells[CELL_CONTIG], WORDS("track", "browser")) >= 0
                   ? NULL
                   : "is not BED: a row has a contig, a start, an end and a class, between tabs, and there is no header";
    const int class = class_named(cells[CELL_CLASS]);
    size_t score = BED_MAX_SCORE;
    if (region.span.start >= region.span.end)
        return "the region does not end after its start";
    if (class < 0)
        return "the fourth column is not a class";
    if (*cells[CELL_SCORE] && (!parse_count(cells[CELL_SCORE], &score) || score > BED_MAX_SCORE))
        return "the score is not a whole number from 0 to 1000";
    region.class = (ContigClass) class;
    region.score = (int)score;
    if (*cells[CELL_TAXON] && strcmp(cells[CELL_TAXON], NOT_APPLICABLE) != 0) {
        const int taxon = names_add(&table->taxa, cells[CELL_TAXON], NULL);
        region.taxon.name = table->taxa.texts[taxon];
    }
    bool is_new = false;
    const int contig = names_add(&table->contigs, cells[CELL_CONTIG], &is_new);
    if (is_new)
        buffer_append(&table->lists, &(RegionList){0}, sizeof(RegionList));
    buffer_append(&list_of(table, (size_t)contig)->regions, &region, sizeof region);
    return NULL;
}

RegionTable *region_table_read(const char *path, Error *error) {
    Input *input = input_open(path, error);
    if (!input)
        return NULL;
    RegionTable *table = allocate(1, sizeof *table);
    table->name = text_copy(input_name(input));
    char *line = NULL;
    int got = 0;
    for (size_t length = 0, number = 1; got >= 0 && (got = input_line(input, &line, &length, error)) > 0; number++) {
        const char *cause =
            strcspn(line, "\r") < length
                ? "holds a NUL byte or a lone carriage return; BED is text with lines that end in LF or CRLF"
                : add_row(table, line);
        if (cause) {
            error_format(error, "%s: line %zu: %s", table->name, number, cause);
            got = input_explain_kind(input, NULL, error);
        }
    }
    input_close(input);
    if (got == 0)
        return table;
    region_table_free(table);
    return NULL;
}

void region_table_free(RegionTable *table) {
    if (!table)
        return;
    for (size_t contig = 0; contig < table->contigs.count; contig++)
        buffer_free(&list_of(table, contig)->regions);
    buffer_free(&table->lists);
    names_free(&table->contigs);
    names_free(&table->taxa);
    free(table->name);
    free(table);
}

static int compare_starts(const void *a, const void *b) {
    const size_t first = ((const Region *)a)->span.start, second = ((const Region *)b)->span.start;
    return (first > second) - (first < second);
}

ssize_t region_table_take(RegionTable *table, const Sequence *contig, const Region **taken, Error *error) {
    const int number = table ? names_find_part(&table->contigs, contig->header, contig->name_length) : -1;
    *taken = NULL;
    if (number < 0)
        return 0;
    const char *id = table->contigs.texts[number];
    RegionList *list = list_of(table, (size_t)number);
    if (list->is_taken)
        return error_set(error, "%s: two contigs are named \"%s\", so it is unclear which has the regions", table->name,
                         id);
    list->is_taken = true;
    Region *regions = (Region *)list->regions.data;
    const size_t count = list->regions.length / sizeof *regions;
    qsort(regions, count, sizeof *regions, compare_starts);
    for (size_t i = 1; i < count; i++)
        if (regions[i].span.start < regions[i - 1].span.end)
            return error_set(error, "%s: two regions of \"%s\" overlap at %zu", table->name, id, regions[i].span.start);
    if (regions[count - 1].span.end > contig->length)
        return error_set(error, "%s: a region of \"%s\" ends at %zu, but the contig has %zu bases", table->name, id,
                         regions[count - 1].span.end, contig->length);
    *taken = regions;
    return (ssize_t)count;
}

int region_table_finish(const RegionTable *table, Error *error) {
    for (size_t contig = 0; table && contig < table->contigs.count; contig++)
        if (!list_of(table, contig)->is_taken)
            return error_set(error, "%s: \"%s\" is not among the contigs; is it the right assembly?", table->name,
                             table->contigs.texts[contig]);
    return 0;
}
