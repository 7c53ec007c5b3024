/* Trains a network from start to end: pre-training, a falling rate, early stopping and checkpoints. */
#ifndef DIADEM_READNET_TRAIN_H
#define DIADEM_READNET_TRAIN_H

#include "lib/base/progress.h"
#include "lib/readnet/plan.h"
#include "lib/readnet/trainer.h"

typedef struct {
    TrainingPlan plan;
    Simulator simulator;
    Device device;
    /* Or NULL. Written now and then, and resumed from if it exists. The caller removes it once the model is safe. */
    const char *checkpoint;
    double checkpoint_seconds;
    RunOptions run;
} Training;

/* The memory that training and then saving take, besides the simulator's. */
MemoryNeed training_bytes(const Training *training);

/* Returns the trained network, or NULL if a checkpoint fails or the loss stops being a number. */
Network *network_train(const Training *training, Error *error);

#endif
