/* The sizes and the schedule of a training: a preset, and what the user changes in it. */
#ifndef DIADEM_READNET_PLAN_H
#define DIADEM_READNET_PLAN_H

#include "lib/dna/simulator.h"
#include "lib/readnet/network.h"

typedef enum { PRESET_COMPACT, PRESET_PAPER } Preset;

/* Numbers are negative where the preset decides. */
typedef struct {
    Preset preset;
    bool pooling; /* Embed + Pool of the preset's sizes */
    bool codon_gaps;
    long k, hashed_rows, embedding, lstm, attention, heads, dense;
    long steps, decay_steps, pretraining_steps, batch, evaluation_reads, evaluation_interval, patience, seed;
    long min_length, max_length;
    double divergence, rate, embedding_rate;
} PlanOptions;

/* Options that leave all to the compact preset. */
PlanOptions plan_options_unset(void);

enum { TRAINING_MAX_BATCH = 1 << 16 };

typedef struct {
    long steps;
    long decay_steps;            /* the rates fall smoothly, to a twentieth in this many steps; 0 means `steps` */
    double rate, embedding_rate; /* Adam's, at the start */
} Schedule;

/* Everything that the trained weights depend on, besides the simulated reads. */
typedef struct {
    NetworkShape shape;
    Schedule training;
    Schedule pretraining; /* of the embedding, by Embed + Pool; no steps, no pre-training */
    size_t batch;
    size_t evaluation_reads;
    long evaluation_interval; /* in steps; 0 suits it to the schedule */
    long patience;            /* a phase ends after this many evaluations without a lower loss; 0 never */
    uint64_t seed;
} TrainingPlan;

/* The compact plan's k and steps grow with the reference's bases. */
TrainingPlan plan_training(const PlanOptions *options, size_t classes, size_t bases);
ReadModel plan_reads(const PlanOptions *options);

#endif
