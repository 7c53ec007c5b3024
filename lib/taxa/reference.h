/* The genomes that a read model is trained on, from a table, a folder or a download. docs/references.md describes them,
 * and sources/listing.h the steps. */
#ifndef DIADEM_TAXA_REFERENCE_H
#define DIADEM_TAXA_REFERENCE_H

#include "lib/io/source.h"
#include "lib/taxa/omissions.h"
#include "lib/taxa/taxonomy.h"

typedef struct {
    const char *path;
    TextList taxonomies; /* tables of names and taxdumps, or folders that hold them */
} ReferenceSource;

typedef struct {
    char *path;
    int label;
    size_t bytes;    /* of the file, or of the range */
    ByteRange range; /* set if the file holds other genomes too */
} Genome;

/* A zeroed Reference is empty. Genomes are in the table's order, or sorted by their paths. */
typedef struct {
    Genome *genomes;
    size_t count, capacity;
    Names name_files; /* those that named a genome, or gave it a lineage */
    Omissions omissions;
} Reference;

/* Appends at least one genome, each in an existing file and listed once, adds their labels to the taxonomy (a new one,
 * or a model's) and links it. The genomes are not read: call taxonomy_count_genome for each when they are. */
MUST_CHECK int reference_read(Reference *reference, const ReferenceSource *source, Taxonomy *taxonomy, Error *error);

/* Appends a genome of the label HOST_LABEL, and links the taxonomy. */
MUST_CHECK int reference_add_host(Reference *reference, const char *path, Taxonomy *taxonomy, Error *error);

/* Says what was used, and what was left out. */
void reference_note(const Reference *reference, const Progress *progress);

/* Replaces *taxonomy by its taxonomy_collapse, and relabels the genomes. */
MUST_CHECK int reference_collapse(Reference *reference, Taxonomy **taxonomy, Rank rank, Error *error);

void reference_free(Reference *reference);

#endif
