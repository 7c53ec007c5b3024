/* A reference while it is read. Its genomes are listed from a table, a folder or a Kraken2 library; then named by
 * tables that know them by file name or accession; then given lineages from a taxdump, and labels. */
#ifndef DIADEM_TAXA_SOURCES_LISTING_H
#define DIADEM_TAXA_SOURCES_LISTING_H

#include "lib/taxa/reference.h"

/* What a source says that a genome is. Any field may be unset, and the strings are owned. */
typedef struct {
    char *label;
    Lineage lineage;
    bool is_one_text; /* the lineage was written as such, so a label of a name in it is still below it */
    uint32_t taxid, species_taxid;
    char *organism;       /* NCBI's name for it, with the strain */
    char *representative; /* the genome that stands for its species in a catalogue */
} Naming;

bool naming_is_empty(const Naming *naming);
void naming_free(Naming *naming);

typedef struct {
    char *path;
    ByteRange range;
    char *name;      /* the file's without its extensions; in a library, the first sequence's */
    char *accession; /* of an assembly at NCBI, or NULL */
    char *origin;    /* the table and line that it has its name from, or NULL */
    Naming naming;
    bool is_in_library;
    bool needs_name; /* it lies where other FASTA files may, so it is a genome only if a table knows it */
    bool is_left_out;
    int label_number;
} ListedGenome;

typedef struct {
    Reference *reference; /* takes the omissions and the files of names */
    const char *path;     /* as it was given */
    ListedGenome *genomes;
    size_t count, capacity;
    Names tables; /* of names; the value is 1 for one that was given, which must name a genome */
    Names maps;   /* from sequences to taxids */
    char *taxdump;
} Listing;

/* The result is valid until the next call. */
ListedGenome *listing_add(Listing *listing, const char *path);
void listing_omit(Listing *listing, const char *reason, const char *item);
void listing_free(Listing *listing);

/* Puts in front of the message where the genome's name came from. */
void blame_genome(const ListedGenome *genome, Error *error);

/* "GCF_000005845.2" of a text that starts with it, to free; or NULL. GTDB's "RS_" or "GB_" may come first. */
char *accession_at(const char *text);

/* What all versions and copies of an assembly share. */
enum { ACCESSION_NUMBER_START = 4, ACCESSION_DIGITS = 9 };

/* Refuses an archive, by its name. */
MUST_CHECK int check_unpacked(const char *path, Error *error);

/* ---- downloads.c ---- */

/* Takes a value of --taxonomy. Call it before list_folder, which then looks only for the kinds that are lacking. */
MUST_CHECK int add_taxonomy_path(Listing *listing, const char *path, Error *error);
MUST_CHECK int list_folder(Listing *listing, const char *folder, Error *error);

/* ---- library.c ---- */

MUST_CHECK int list_libraries(Listing *listing, const Names *paths, Error *error);
MUST_CHECK int list_lone_library(Listing *listing, const char *path, Error *error);

/* ---- genome_table.c ---- */

/* A table without paths names the genomes in its own folder. */
MUST_CHECK int list_table(Listing *listing, const char *path, Error *error);

/* ---- name_tables.c ---- */

/* Whether a table has no header, and holds ids with lineages or taxids. */
bool is_unheaded_names(const char *path);

MUST_CHECK int name_genomes(Listing *listing, Error *error);

/* ---- labels.c ---- */

/* Sets label_number in each genome that is not left out; none is an error. */
MUST_CHECK int label_genomes(Listing *listing, Taxonomy *taxonomy, Error *error);

#endif
