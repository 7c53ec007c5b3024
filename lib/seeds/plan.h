/* Deals genomes to a model's parts. It goes by the sizes of their files, so that separate jobs agree without reading
 * them, and keeps relatives together. */
#ifndef DIADEM_SEEDS_PLAN_H
#define DIADEM_SEEDS_PLAN_H

#include "lib/seeds/part.h"
#include "lib/taxa/reference.h"

/* A genome to index: a file, or one that an old model holds. */
typedef struct {
    const char *path;
    const BaseBlock *blocks;
    uint64_t bases; /* a guess, for a file */
    uint32_t label, number;
    int taxon;
    ByteRange range; /* of the file */
} GenomeSource;

/* A zeroed plan is empty. */
typedef struct {
    GenomeSource *sources;
    size_t count, capacity;
    uint64_t bases;
    size_t *part_starts; /* after plan_cut: part i has the sources from part_starts[i] to part_starts[i + 1] */
    size_t part_count;
} PartPlan;

/* Each borrows what it is given. */
void plan_add_files(PartPlan *plan, const Reference *reference, size_t first_number);
void plan_add_part(PartPlan *plan, const SeedPart *part);

/* Makes parts of about equal size, and as few as hold about `part_bases` each. No genome is cut. */
void plan_cut(PartPlan *plan, const Taxonomy *taxonomy, size_t part_bases);

uint64_t plan_part_bases(const PartPlan *plan, size_t index);

/* Tells plans, and their labels, apart. */
uint32_t plan_fingerprint(const PartPlan *plan, const Taxonomy *taxonomy);

void plan_free(PartPlan *plan);

#endif
