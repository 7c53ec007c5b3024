#include "lib/contigs/bin_columns.h"

#include <stdlib.h>

#include "lib/base/buffer.h"
#include "lib/base/names.h"
#include "lib/io/headings.h"

#define CONTIG_HEADINGS                                                                                                \
    "contig|contigs|contig id|contigid|contig name|contigname|sequence id|sequence name|sequence|sequenceid|"          \
    "@@sequenceid|seq id|seqid|scaffold|scaffolds|scaffold id|scaffold name"
#define BIN_HEADINGS "bin|bins|bin id|binid|bin name|binname"
#define MEASURE_HEADINGS "length|len|size|contig length|contiglen|coverage|cov|depth|gc"

/* "metabat2_bin", "cluster_id", "ClusterId", "final bin". */
static bool names_a_binning(const char *heading) {
    static const char *const words[] = {"bin", "bins", "binid", "cluster", "clusterid", "clustername", "mag", NULL};
    static const char *const fillers[] = {"", "id", "name", "number", "no", NULL};
    char *copy = text_copy(heading), *rest = copy;
    bool named = false;
    for (const char *word = NULL; (word = strsep(&rest, " _-."));)
        named = word_index(word, words) >= 0 || (named && word_index(word, fillers) >= 0);
    free(copy);
    return named;
}

/* Leaves *bin as it is if there is none. */
static int find_binning(const Table *table, int *bin, Error *error) {
    for (int column = 0; column < (int)table_width(table); column++) {
        if (!names_a_binning(table_heading(table, column)))
            continue;
        if (*bin >= 0)
            return error_set(error, "%s: both \"%s\" and \"%s\" could hold the bins; name the right one \"bin\"",
                             table_name(table), table_heading(table, *bin), table_heading(table, column));
        *bin = column;
    }
    return 0;
}

/* Beside a column of bins, "genome" is a contig's true source; alone, it is the bin. */
static int find_bin(const Table *table, int contig, int *bin, Error *error) {
    if ((*bin = table_column(table, BIN_HEADINGS)) < 0 && find_binning(table, bin, error) < 0)
        return -1;
    if (*bin < 0 && table_width(table) == 2 && !heading_is(table_heading(table, !contig), MEASURE_HEADINGS))
        *bin = !contig;
    if (*bin >= 0)
        return 0;
    if (table_check_headings(table, (const char *const[]){BIN_HEADINGS "|cluster", NULL}, error) < 0)
        return -1;
    if ((*bin = table_column(table, "genome")) >= 0)
        return 0;
    error_format(error, "%s: has no column \"bin\"; give that name to the one that holds the bins", table_name(table));
    return table_explain_kind(table, error);
}

/* The first row is data, in which a bin may well be named "metabat_bin". */
static int find_without_header(Table *table, BinColumns *at, Error *error) {
    const char *second = table_heading(table, 1);
    if (table_width(table) > 2 && *second && !second[strspn(second, "0123456789.")])
        return error_set(
            error,
            "%s: has no header, and \"%s\" in column 2 could be a bin or a length; add a header that names "
            "the columns \"contig\" and \"bin\"",
            table_name(table), second);
    table_reread_header(table);
    *at = (BinColumns){.contig = 0, .bin = 1};
    return 0;
}

int bin_columns_find(Table *table, BinColumns *at, Error *error) {
    at->zero_is_none = table_column(table, "ContigName") == 0 && table_column(table, "ClusterId") == 1;
    if ((at->contig = table_column(table, CONTIG_HEADINGS)) >= 0 || (at->contig = table_column(table, "id")) >= 0)
        return find_bin(table, at->contig, &at->bin, error);
    if ((at->bin = table_column(table, BIN_HEADINGS)) < 0 &&
        (at->bin = table_column(table, "cluster|cluster id|clusterid|clustername|mag|genome")) < 0)
        return find_without_header(table, at, error);
    at->contig = at->bin == 0;
    return 0;
}
