/* NCBI's taxonomy as it is distributed: a folder of nodes.dmp, names.dmp and perhaps merged.dmp, each maybe gzipped. */
#ifndef DIADEM_TAXA_TAXDUMP_H
#define DIADEM_TAXA_TAXDUMP_H

#include "lib/taxa/taxonomy.h"

typedef struct Taxdump Taxdump;

Taxdump *taxdump_read(const char *folder, Error *error);
void taxdump_free(Taxdump *taxdump);

/* Fills an empty lineage, from domain to species, with names and taxids. Returns the taxid that stands for this one
 * today, or 0 if there is none. A virus's taxon below its species is the strain: one species holds both SARS viruses.
 */
uint32_t taxdump_lineage(const Taxdump *taxdump, uint32_t taxid, Lineage *lineage);

/* The taxid of that name at that rank, or at any from domain to species if it is the root. Of namesakes it is the one
 * that agrees best with the lineage. 0 if there is none in the lineage's domain, or no best. */
uint32_t taxdump_find(Taxdump *taxdump, const char *name, Rank rank, const Lineage *lineage);

/* Writes the taxdump of every taxid that a model's reports can hold. The folder is made if need be. `with`
 * is committed together with it. */
MUST_CHECK int taxdump_write(const Taxonomy *taxonomy, const char *folder, Output *with, Error *error);

#endif
