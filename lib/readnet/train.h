/* Trains a network from start to end: pre-training, a falling rate, early stopping and checkpoints. */
#ifndef DIADEM_LSTMATTN_TRAIN_H
#define DIADEM_LSTMATTN_TRAIN_H

#include "lib/readnet/trainer.h"

enum { TRAINING_MAX_BATCH = 1 << 16 };

typedef struct {
    long steps;
    long decay_steps;            /* the rates fall smoothly, to a twentieth in this many steps; 0 means `steps` */
    double rate, embedding_rate; /* Adam's, at the start */
} Schedule;

/* Everything that the trained weights depend on, besides the examples. */
typedef struct {
    NetworkShape shape;
    Schedule training;
    Schedule pretraining; /* of the embedding, by Embed + Pool; no steps, no pre-training */
    size_t pretraining_dense;
    size_t batch;
    size_t evaluation_reads;
    long evaluation_interval; /* in steps; 0 suits it to the schedule */
    long patience;            /* a phase ends after this many evaluations without a lower loss; 0 never */
    uint64_t seed;
} TrainingPlan;

typedef struct {
    bool pretraining;
    long step, steps;
    const Score *score; /* if this step was evaluated */
    bool resumed;       /* the step was read from a checkpoint */
    bool stopped_early;
} TrainingNews;

/* All optional. */
typedef struct {
    /* Written now and then, and resumed from if it exists. The caller removes it once the model is safe. */
    const char *checkpoint;
    double checkpoint_seconds;
    void (*report)(void *context, const TrainingNews *news); /* after every step, on the calling thread */
    void *context;
} TrainingWatch;

/* The memory that training and then saving take, besides the examples'. Compare it with memory_available(). */
size_t training_bytes(const TrainingPlan *plan, int threads);

/* Returns the trained network, or NULL if a checkpoint fails or the loss stops being a number. watch may be NULL. */
Network *network_train(const TrainingPlan *plan, const Examples *examples, const TrainingWatch *watch, Pool *pool,
                       Error *error);

#endif
