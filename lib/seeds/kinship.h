/* What training learns from how its genomes resemble each other: the labels' overlaps, groups for labels that have no
 * lineage, and warnings of twins and of lineages that the sequences contradict. */
#ifndef DIADEM_SEEDS_KINSHIP_H
#define DIADEM_SEEDS_KINSHIP_H

#include "lib/base/progress.h"
#include "lib/seeds/model.h"

/* Changes the model's taxonomy, which must have no groups yet, and links it again. */
MUST_CHECK int find_kinship(SeedModel *model, const RunOptions *run, Error *error);

/* Takes the groups away, so that labels can be added or given lineages. */
void forget_groups(Taxonomy *taxonomy);

#endif
