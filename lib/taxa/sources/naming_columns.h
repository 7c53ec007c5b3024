/* The columns in which tables say what a genome is. */
#ifndef DIADEM_TAXA_SOURCES_NAMING_COLUMNS_H
#define DIADEM_TAXA_SOURCES_NAMING_COLUMNS_H

#include "lib/io/table.h"
#include "lib/taxa/sources/listing.h"

#define PATH_HEADINGS "genome|path|file|fasta|filename|genome_path|local_filename"
#define GENOME_ID_HEADINGS                                                                                             \
    "user_genome|assembly_accession|accession|genome|genome_id|mag|mag_id|bin|bin_id|feature_id|name|id"

/* Opens a table that has a column of paths or ids and, if it must, one that says what the genomes are. */
Table *naming_table_open(const char *path, bool must_name, Error *error);

/* NCBI datasets' report is no table. */
bool is_json_lines(const char *path);

/* Each is a column, or -1. */
typedef struct {
    int label, lineage, lineage_taxids, taxid, species_taxid, organism, representative;
    int ranks[RANK_COUNT];
} NamingColumns;

/* Call it at the first row, whose cells tell of a lineage under an unknown heading. A mistyped heading is an error. */
MUST_CHECK int naming_columns_find(NamingColumns *columns, const Table *table, Error *error);

/* For a table of ids and one column more, without a header. Returns whether that holds lineages or taxids. */
bool naming_columns_guess(NamingColumns *columns, const char *second_cell);

/* Fills an empty naming from the current row. Free it in any case. */
MUST_CHECK int naming_read(Naming *naming, const NamingColumns *columns, const Table *table, Error *error);

/* "table: line N" of the current row, to free. */
char *row_origin(const Table *table);

#endif
