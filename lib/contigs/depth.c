#include "lib/contigs/depth.h"

#include <math.h>
#include <stdlib.h>

#include "lib/contigs/table.h"
#include "lib/dna/bases.h"
#include "lib/math/cpu.h"

/* In pieces whose counts fit a byte, so that a vector holds many. */
VECTORISED(count_strong, (const char *bases, size_t length, size_t *strong, size_t *known),
           (bases, length, strong, known)) {
    enum { PIECE = 192 };
    for (size_t start = 0; start < length; start += PIECE) {
        uint8_t strong_here = 0, known_here = 0;
        for (size_t i = start, end = min_size(length, start + PIECE); i < end; i++) {
            known_here += is_base(bases[i]);
            strong_here += is_base(bases[i]) & base_bits(bases[i]);
        }
        *strong += strong_here;
        *known += known_here;
    }
}

/* In order of preference. The counts of k-mers, reads and fragments are the whole segment's. */
static const struct {
    const char *key;
    bool is_count;
} COVERAGE_KEYS[] = {{" DP:f:", false},  {" dp:f:", false}, {" dp:i:", false}, {" DP:i:", false},
                     {" rd:i:", false},  {" km:f:", false}, {"_cov_", false},  {" multi=", false},
                     {" depth=", false}, {" KC:i:", true},  {" RC:i:", true},  {" FC:i:", true}};

static float header_coverage(const Sequence *contig) {
    for (size_t i = 0; i < COUNT_OF(COVERAGE_KEYS); i++) {
        const char *key = strstr(contig->header, COVERAGE_KEYS[i].key);
        const char *number = key ? key + strlen(COVERAGE_KEYS[i].key) : "";
        if (*number >= '0' && *number <= '9')
            return strtof(number, NULL) / (COVERAGE_KEYS[i].is_count ? (float)max_size(contig->length, 1) : 1);
    }
    return NAN;
}

void contig_measure(ContigCall *call, const Sequence *contig) {
    size_t strong = 0, known = 0;
    count_strong(contig->bases, contig->length, &strong, &known);
    call->gc = known ? (float)((double)strong / (double)known) : NAN;
    call->coverage = header_coverage(contig);
}

typedef struct {
    float depth, length; /* the length is 0 if the table has none */
} DepthRow;

#define NAME_COLUMN "contigName|contig"
#define DEPTH_COLUMN "totalAvgDepth|depth|coverage"

/* MetaBAT writes a million as 1e+06 and rounds it, so lengths are compared loosely. */
#define LENGTH_TOLERANCE 1e-5

static int add_depth(DepthTable *depths, const Table *table, const int columns[3], Error *error) {
    const char *header = table_cell(table, columns[0]);
    double depth = 0;
    size_t length = 0;
    if (table_number(table, columns[1], &depth, error) < 0 ||
        (columns[2] >= 0 && contig_length_cell(table, columns[2], &length, error) < 0))
        return -1;
    if (depth < 0)
        return table_error(table, error, "the depth is negative");
    bool is_new = false;
    names_add_part(&depths->contigs, header, strcspn(header, " "), &is_new);
    buffer_append(&depths->rows, &(DepthRow){(float)depth, (float)length}, sizeof(DepthRow));
    return is_new ? 0 : table_error(table, error, "duplicate id \"%s\"", header);
}

int depth_table_read(DepthTable *depths, const char *path, Error *error) {
    Table *table = table_open_written(path, WORDS(NAME_COLUMN, DEPTH_COLUMN), error);
    if (!table)
        return -1;
    depths->name = text_copy(table_name(table));
    const int columns[] = {table_preferred_column(table, NAME_COLUMN), table_preferred_column(table, DEPTH_COLUMN),
                           table_column(table, "contigLen")};
    int status = 0;
    while (status == 0 && (status = table_next(table, error)) > 0)
        status = add_depth(depths, table, columns, error);
    table_close(table);
    return status;
}

int depth_table_apply(DepthTable *depths, ContigCall *call, Error *error) {
    if (!depths->name)
        return 0;
    const int number = names_find_part(&depths->contigs, call->id, call->id_length);
    depths->was_asked = true;
    call->coverage = NAN;
    if (number < 0)
        return 0;
    const DepthRow row = ((const DepthRow *)depths->rows.data)[number];
    depths->has_matched = true;
    call->coverage = row.depth;
    if (row.length > 0 && fabs((double)row.length - (double)call->length) > LENGTH_TOLERANCE * row.length)
        return error_set(error, "%s: \"%s\" has %.0f bases here, but %zu among the contigs; is it the right assembly?",
                         depths->name, depths->contigs.texts[number], row.length, call->length);
    return 0;
}

int depth_table_finish(const DepthTable *depths, Error *error) {
    return depths->was_asked && !depths->has_matched
               ? error_set(error, "%s: has none of the contigs; is it the right assembly?", depths->name)
               : 0;
}

void depth_table_free(DepthTable *depths) {
    free(depths->name);
    names_free(&depths->contigs);
    buffer_free(&depths->rows);
}
