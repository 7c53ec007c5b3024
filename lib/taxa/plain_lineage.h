/* The ranks of a lineage that has no prefixes. Only lineage.c uses it. */
#ifndef DIADEM_TAXA_PLAIN_LINEAGE_H
#define DIADEM_TAXA_PLAIN_LINEAGE_H

#include "lib/taxa/lineage.h"

/* Points by_rank, zeroed at first, at those of the names that have a rank; the last may lose a full stop. Seven names
 * run from domain to species, unless their endings say otherwise. Other lineages are read as NCBI's, by the endings. */
MUST_CHECK int rank_plain_names(char **names, size_t count, const char *by_rank[RANK_COUNT], Error *error);

#endif
