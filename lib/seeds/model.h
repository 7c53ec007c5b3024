/* A read model of seeds, in its file. docs/seeds.md lists the tensors. */
#ifndef DIADEM_SEEDS_MODEL_H
#define DIADEM_SEEDS_MODEL_H

#include "lib/seeds/confidence.h"

/* How a model is indexed. Additions follow it. */
typedef struct {
    unsigned reach;
    size_t part_bases;
    size_t max_bytes; /* or 0 */
} SeedSettings;

typedef struct {
    size_t bytes, bases, genomes, entries;
    unsigned keep;
} PartSize;

/* Set in a file that holds one part of a model, for `seeds join`. */
typedef struct {
    size_t number, count; /* from 1; both are 0 in a whole model */
    uint32_t plan;        /* the same in all parts of a model */
} LonePart;

typedef struct {
    ModelFile *file;
    Taxonomy *taxonomy;
    SeedSettings settings;
    Calibration calibration;
    PartSize *parts;
    size_t part_count;
    uint64_t bases;
    LonePart lone;
    bool genomes_only; /* it has format 1: one part, whose table and calibration are of no use */
} SeedModel;

/* Takes a file, which may be NULL after an error, and reads all but its parts. Call seed_model_free in any case. */
MUST_CHECK int seed_model_load(SeedModel *model, ModelFile *file, Error *error);

/* The same, but a lone part is an error. */
MUST_CHECK int seed_model_open(SeedModel *model, const char *path, Error *error);

/* Reads only the list of model->file's parts. */
MUST_CHECK int seed_model_list_parts(SeedModel *model, Error *error);

void seed_model_free(SeedModel *model);

/* Each maps a part and checks it: its genomes, or its table too. Call seed_part_close in any case. */
MUST_CHECK int seed_part_open_genomes(const SeedModel *model, size_t index, SeedPart *part, Error *error);
MUST_CHECK int seed_part_open(const SeedModel *model, size_t index, SeedPart *part, Error *error);
void seed_part_close(SeedPart *part);

/* A model is written in this order. Each part is flushed. */
MUST_CHECK int seed_model_begin(ModelWriter *writer, Output *output, SeedSettings settings, size_t part_count,
                                Error *error);
MUST_CHECK int seed_part_save(ModelWriter *writer, size_t index, const SeedPart *part, Error *error);
void seed_model_end(ModelWriter *writer, const SeedModel *model);

#endif
