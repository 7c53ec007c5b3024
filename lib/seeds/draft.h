/* A model while its file is written, part by part. */
#ifndef DIADEM_SEEDS_DRAFT_H
#define DIADEM_SEEDS_DRAFT_H

#include "lib/seeds/seeds.h"

/* Set `run`, and the model's taxonomy, which is borrowed, and settings. Call draft_free in any case. */
typedef struct {
    const RunOptions *run;
    SeedModel model;
    ModelWriter *writer;
    Output *output;
    size_t parts_written;
} ModelDraft;

/* A temporary draft has no output: take it with draft_open. */
MUST_CHECK int draft_begin(ModelDraft *draft, size_t part_count, bool temporary, Error *error);

MUST_CHECK int draft_add_part(ModelDraft *draft, const SeedPart *part, Error *error);
MUST_CHECK int draft_copy_part(ModelDraft *draft, const SeedModel *from, size_t index, Error *error);

/* Each calibrates the model, and completes its file. `name` is for messages. */
MUST_CHECK int draft_commit(ModelDraft *draft, SeedModelSize *size, Error *error);
MUST_CHECK int draft_open(ModelDraft *draft, const char *name, SeedModel *model, Error *error);

void draft_free(ModelDraft *draft);

#endif
