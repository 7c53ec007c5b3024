/* The seed engine: from genomes to the file of a model, and from reads to calls. */
#ifndef DIADEM_SEEDS_SEEDS_H
#define DIADEM_SEEDS_SEEDS_H

#include "lib/seeds/model.h"
#include "lib/taxa/classify.h"
#include "lib/taxa/reference.h"

/* A part of this size is built in 3 GB. Above the most, chance hits cost more than further parts would. */
#define DEFAULT_PART_BASES ((size_t)2 << 30)
#define MAX_PART_BASES ((long)16 << 30)
#define DEFAULT_SEED_SETTINGS ((SeedSettings){SEED_DEFAULT_REACH, DEFAULT_PART_BASES, 0})

typedef struct {
    ReferenceSource reference; /* its path may be NULL if there is an old model */
    TextList hosts;
    const char *old_model; /* to add to, or NULL */
    bool afresh;           /* index all of the old model again */
    SeedSettings settings; /* a 0 stands for the old model's, or the default */
    size_t only_part;      /* from 1: build just this one, for seeds_join */
    RunOptions run;
} SeedBuildOptions;

typedef struct {
    size_t labels, genomes, seeds, parts;
} SeedModelSize;

/* Plan the parts, index each, calibrate. */
MUST_CHECK int seeds_build(const SeedBuildOptions *options, SeedModelSize *size, Error *error);

/* Makes of all its lone parts, in any order, the model that seeds_build would have made at once. */
MUST_CHECK int seeds_join(TextList paths, const RunOptions *run, SeedModelSize *size, Error *error);

/* For those who make a job of each part. */
typedef struct {
    size_t count;
    size_t largest; /* in bytes, or about */
} PartJobs;

/* Those that seeds_build would make, without reading the genomes; and those of a stored model. */
MUST_CHECK int seeds_plan_parts(const SeedBuildOptions *options, PartJobs *jobs, Error *error);
MUST_CHECK int seeds_stored_parts(const char *path, PartJobs *jobs, Error *error);

/* seed_model_open, for searching: a model of format 1 is first indexed afresh, into a temporary file. */
MUST_CHECK int seeds_open_indexed(SeedModel *model, const char *path, const RunOptions *run, Error *error);

/* Match, evidence, confidence. Parts that do not fit in memory together are taken in turn. */
MUST_CHECK int seeds_classify(const ReadOptions *options, RankCounts *counts, Error *error);

/* The same in two steps, joined by evidence streams. `part` is from 1, or 0 for all. seeds_call takes a stream for
 * each part, in any order, in place of the reads. */
MUST_CHECK int seeds_match(const ReadOptions *options, size_t part, uint64_t *reads, Error *error);
MUST_CHECK int seeds_call(const ReadOptions *options, TextList streams, RankCounts *counts, Error *error);

/* Fits the default weights to a model's genomes, and writes them as C. */
MUST_CHECK int seeds_fit_defaults(const char *model, const RunOptions *run, Error *error);

/* Sets the list of a read model, which is empty for a network. Free its arrays in any case. */
MUST_CHECK int seeds_list_genomes(const char *path, GenomeList *list, Error *error);

/* Whether the file is a sound read model without seeds. */
bool model_lacks_seeds(const char *path);

#endif
