#include "lib/taxa/sources/naming_columns.h"

#include <stdlib.h>

#define LINEAGE_HEADINGS "lineage|taxonomy|gtdb_taxonomy|classification|gtdb_classification|taxon"
#define TAXID_HEADINGS "taxid|tax_id|ncbi_taxid|organism_taxonomic_id"
#define NAMING_HEADINGS "label|" LINEAGE_HEADINGS "|" TAXID_HEADINGS "|species|genus"

/* NCBI's summary, known by its "#assembly_accession", has quotes that enclose nothing. */
Table *naming_table_open(const char *path, bool must_name, Error *error) {
    Table *table =
        table_open(path, WORDS(PATH_HEADINGS "|" GENOME_ID_HEADINGS, must_name ? NAMING_HEADINGS : NULL), error);
    if (table && table_heading(table, 0)[0] == '#' && table_heading_is(table, 0, "assembly_accession"))
        table_ignore_quotes(table);
    return table;
}

bool is_json_lines(const char *path) {
    return ending_index(path, WORDS(".jsonl", ".jsonl.gz")) >= 0;
}

static void clear_columns(NamingColumns *columns) {
    memset(columns, 0xff, sizeof *columns);
}

static bool is_prefixed_lineage(const char *cell) {
    const size_t letters = strspn(cell, "dkpcofgs");
    return letters >= 1 && letters <= 2 && strncmp(cell + letters, "__", 2) == 0;
}

/* The only column whose cell looks like one. */
static int unheaded_lineage(const Table *table) {
    int found = -1;
    for (int column = 0; column < (int)table_width(table); column++)
        if (is_prefixed_lineage(table_cell(table, column)) && strpbrk(table_cell(table, column), ";|")) {
            if (found >= 0)
                return -1;
            found = column;
        }
    return found;
}

/* Without a genus or a species, a column "class", "order" or "family" more likely means something else. */
static void find_rank_columns(NamingColumns *columns, const Table *table) {
    if (table_column(table, "genus|species") < 0)
        return;
    columns->ranks[RANK_DOMAIN] = table_preferred_column(table, "domain|superkingdom|kingdom");
    for (Rank rank = RANK_PHYLUM; rank <= RANK_SPECIES; rank++)
        columns->ranks[rank] = table_column(table, RANK_NAMES[rank]);
}

int naming_columns_find(NamingColumns *columns, const Table *table, Error *error) {
    clear_columns(columns);
    columns->label = table_column(table, "label");
    columns->lineage = table_preferred_column(table, LINEAGE_HEADINGS);
    if (columns->lineage >= 0 && columns->lineage == table_column(table, "taxon|classification") &&
        columns->label >= 0 && !strpbrk(table_cell(table, columns->lineage), ";|") &&
        strncasecmp(table_cell(table, columns->lineage), "unclassified", strlen("unclassified")) != 0)
        columns->lineage = -1; /* beside a label, these words may head any note */
    if (columns->lineage < 0)
        columns->lineage = unheaded_lineage(table);
    columns->lineage_taxids = table_column(table, "lineage_taxids");
    columns->organism = table_column(table, "organism_name");
    columns->representative = table_column(table, "species_rep");
    find_rank_columns(columns, table);
    /* GTDB's metadata give NCBI's taxids too, but those are of other species than GTDB's. */
    if (columns->label >= 0 || columns->lineage < 0 || columns->lineage != table_column(table, "gtdb_taxonomy")) {
        columns->taxid = table_preferred_column(table, TAXID_HEADINGS);
        columns->species_taxid = table_column(table, "species_taxid|ncbi_species_taxid");
    }
    return table_check_headings(table, WORDS("label", TAXID_HEADINGS, columns->lineage < 0 ? LINEAGE_HEADINGS : NULL),
                                error);
}

bool naming_columns_guess(NamingColumns *columns, const char *second_cell) {
    clear_columns(columns);
    if (strchr(second_cell, ';'))
        columns->lineage = 1;
    else if (*second_cell && !second_cell[strspn(second_cell, "0123456789")])
        columns->taxid = 1;
    return columns->lineage == 1 || columns->taxid == 1;
}

static char *optional_text(const Table *table, int column) {
    return *table_cell(table, column) ? text_copy(table_cell(table, column)) : NULL;
}

static int read_lineage(Naming *naming, const NamingColumns *columns, const Table *table, Error *error) {
    if (lineage_parse(table_cell(table, columns->lineage), &naming->lineage, error) < 0)
        return -1;
    if ((naming->is_one_text = lineage_depth(&naming->lineage) != RANK_ROOT))
        return lineage_parse_taxids(table_cell(table, columns->lineage_taxids), &naming->lineage, error);
    for (Rank rank = RANK_DOMAIN; rank <= RANK_SPECIES; rank++) {
        const char *name = table_cell(table, columns->ranks[rank]);
        lineage_set(&naming->lineage, rank, *name && strncmp(name + 1, "__", 2) == 0 ? name + 3 : name, 0);
    }
    return 0;
}

int naming_read(Naming *naming, const NamingColumns *columns, const Table *table, Error *error) {
    naming->label = optional_text(table, columns->label);
    naming->organism = optional_text(table, columns->organism);
    naming->representative = optional_text(table, columns->representative);
    if (read_lineage(naming, columns, table, error) < 0 ||
        taxid_parse(table_cell(table, columns->taxid), &naming->taxid, error) < 0 ||
        taxid_parse(table_cell(table, columns->species_taxid), &naming->species_taxid, error) < 0)
        return table_error(table, error, "%s", error->message);
    return 0;
}

char *row_origin(const Table *table) {
    return text_printf("%s: line %zu", table_name(table), table_line_number(table));
}
