/* Ranks, and lineages as GTDB, NCBI's tools, QIIME and MetaPhlAn write them. */
#ifndef DIADEM_TAXA_LINEAGE_H
#define DIADEM_TAXA_LINEAGE_H

#include <stdbool.h>

#include "lib/base/buffer.h"

/* From the top down. The root stands for "unclassified". A host hangs from the root and has nothing below it. */
typedef enum {
    RANK_ROOT,
    RANK_DOMAIN,
    RANK_PHYLUM,
    RANK_CLASS,
    RANK_ORDER,
    RANK_FAMILY,
    RANK_GENUS,
    RANK_SPECIES,
    RANK_STRAIN,
    RANK_HOST,
    RANK_COUNT
} Rank;

/* "unclassified", "domain", ..., "host", NULL. */
extern const char *const RANK_NAMES[RANK_COUNT + 1];

/* "domain" to "strain", and NULL, for `RANK_DOMAIN + cli_choice(...)`. */
extern const char *const LINEAGE_RANKS[];

/* The rank of that name, in any letter case, or -1. */
int rank_find(const char *name);

/* Refuses a name of a taxon or sample that would not stay text in a table. */
MUST_CHECK int check_cell_name(const char *name, Error *error);

/* "Escherichia_coli" and "escherichia coli" are one name: they fold to the same letters. */
char name_fold(char letter);
bool same_name(const char *a, const char *b);

typedef struct {
    char *names[RANK_COUNT];     /* NULL for a gap */
    uint32_t taxids[RANK_COUNT]; /* 0 for a gap, or if unknown */
} Lineage;

/* Reads "d__Bacteria;p__...;s__...", with ';' or '|' between names, or the same without prefixes. Empty names and
 * the like of "unclassified" are gaps. Call lineage_free even after a failure. */
MUST_CHECK int lineage_parse(const char *text, Lineage *lineage, Error *error);
void lineage_free(Lineage *lineage);

/* Fills a gap, unless the name is one too. What separates names in a lineage becomes '_'. */
void lineage_set(Lineage *lineage, Rank rank, const char *name, uint32_t taxid);

/* The rank of its last name; the root if it has none. */
Rank lineage_depth(const Lineage *lineage);

/* Takes away the names below that rank. */
void lineage_cut(Lineage *lineage, Rank last);

/* Of the names down to that rank. */
Lineage lineage_copy(const Lineage *lineage, Rank last);

/* Appends the one spelling that models store: prefixed names, joined by ';'. */
void lineage_format(const Lineage *lineage, Buffer *text);

/* The taxids of the names that are no gaps, joined by ';': 0 if unknown, and nothing at all if none is known. */
void lineage_format_taxids(const Lineage *lineage, Buffer *text);
MUST_CHECK int lineage_parse_taxids(const char *text, Lineage *lineage, Error *error);

/* As tables hold one. An empty cell, and the like of NA, give 0. */
MUST_CHECK int taxid_parse(const char *text, uint32_t *taxid, Error *error);

/* What follows "Candidatus ", or else the whole name. */
const char *without_candidatus(const char *name);

/* "d__" and so on, for a rank from domain to strain. */
const char *rank_prefix(Rank rank);

#endif
