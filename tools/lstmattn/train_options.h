/* The command line of diadem lstmattn train. */
#ifndef DIADEM_LSTMATTN_TRAIN_OPTIONS_H
#define DIADEM_LSTMATTN_TRAIN_OPTIONS_H

#include "lib/cli/cli.h"
#include "lib/readnet/presets.h"
#include "lib/taxa/lineage.h"

/* Numbers are negative where the preset decides. */
typedef struct {
    Preset preset;
    Rank rank; /* RANK_ROOT for the labels as they are */
    bool pooling, codon_gaps, float_embedding, dry_run;
    long k, hashed_rows, embedding, lstm, attention, heads, dense;
    long steps, decay_steps, pretraining_steps, batch, evaluation_reads, evaluation_interval, patience, seed;
    long min_length, max_length;
    double divergence, rate, embedding_rate, checkpoint_seconds;
    const char *checkpoint;
    size_t max_memory; /* 0 for what is available */
} TrainOptions;

/* Parses the command line and passes it to run, whose result it returns. Exits on a wrong call. */
int train_options_parse(int argc, char **argv, int (*run)(const Call *call, const TrainOptions *options));

ReadModel train_options_reads(const TrainOptions *options);
TrainingPlan train_options_plan(const TrainOptions *options, size_t classes, size_t bases);

#endif
