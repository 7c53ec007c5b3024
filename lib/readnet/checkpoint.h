/* All that training needs to go on exactly where it was. */
#ifndef DIADEM_READNET_CHECKPOINT_H
#define DIADEM_READNET_CHECKPOINT_H

#include "lib/model/model_file.h"
#include "lib/readnet/trainer.h"

typedef struct {
    bool pretraining;
    long step;  /* the last one done in this phase */
    long stale; /* evaluations since the best */
    double best_loss;
} TrainingState;

/* identity is a text that differs between runs that would give different weights. The file is replaced whole. */
MUST_CHECK int checkpoint_save(const char *path, const char *identity, const TrainingState *state,
                               const Network *network, const Moments *moments, Error *error);

/* Sets state. A checkpoint of another identity is an error. Close the file with model_close. */
ModelFile *checkpoint_open(const char *path, const char *identity, TrainingState *state, Error *error);

/* Overwrites the weights and the moments. */
MUST_CHECK int checkpoint_restore(const ModelFile *file, const Network *network, const Moments *moments, Error *error);

/* Removes the file only if it is a checkpoint: there may be none, or the model may have taken its place. */
void checkpoint_remove(const char *path);

#endif
