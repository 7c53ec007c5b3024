/* Where each read really came from, as a taxon of a model. */
#ifndef DIADEM_TAXA_READ_TRUTH_H
#define DIADEM_TAXA_READ_TRUTH_H

#include "lib/taxa/taxonomy.h"

typedef struct ReadTruth ReadTruth;

/* path is a table of read_id, taxon and optionally lineage. If it is NULL, a read's id must begin "taxon|".
 * Borrows the taxonomy. */
ReadTruth *read_truth_open(const char *path, const Taxonomy *taxonomy, Error *error);
void read_truth_close(ReadTruth *truth);

/* Returns the deepest of the model's taxa that holds the read's source, ROOT_TAXON for a foreign one, or -1. A read of
 * the table may be asked for only once. */
MUST_CHECK int read_truth_find(ReadTruth *truth, const char *id, Error *error);

/* The reads of the table that have not been asked for. */
size_t read_truth_unused(const ReadTruth *truth);

#endif
