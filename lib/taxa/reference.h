/* The genomes that a read model is trained on: REFERENCE.tsv, or a folder whose files' names are the labels. */
#ifndef DIADEM_TAXA_REFERENCE_H
#define DIADEM_TAXA_REFERENCE_H

#include "lib/taxa/taxonomy.h"

typedef struct {
    char *path;
    int label;
    size_t bytes; /* of the file */
} Genome;

/* A zeroed Reference is empty. Genomes are in the table's order, or sorted by file name. */
typedef struct {
    Genome *genomes;
    size_t count, capacity;
} Reference;

/* Appends at least one genome, each an existing file that is listed once, adds their labels to the taxonomy (a new one,
 * or a model's) and links it. The files are not read: call taxonomy_count_genome for each when they are. */
MUST_CHECK int reference_read(Reference *reference, const char *path, Taxonomy *taxonomy, Error *error);

/* Appends a genome of the label HOST_LABEL, and links the taxonomy. */
MUST_CHECK int reference_add_host(Reference *reference, const char *path, Taxonomy *taxonomy, Error *error);

/* Replaces *taxonomy by its taxonomy_collapse, and relabels the genomes. */
MUST_CHECK int reference_collapse(Reference *reference, Taxonomy **taxonomy, Rank rank, Error *error);

void reference_free(Reference *reference);

#endif
