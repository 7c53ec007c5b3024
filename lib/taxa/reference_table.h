/* Any reference as a plain table. */
#ifndef DIADEM_TAXA_REFERENCE_TABLE_H
#define DIADEM_TAXA_REFERENCE_TABLE_H

#include "lib/taxa/reference.h"

/* Appends a table that reference_read reads, without other files of names, to the same genomes and labels. Paths are
 * written as they stand, and will be read as relative to the table. Several genomes may share one. */
void reference_format(const Reference *reference, const Taxonomy *taxonomy, Buffer *text);

/* Makes the paths absolute, so that the table may be saved anywhere. */
void reference_resolve_paths(Reference *reference);

#endif
