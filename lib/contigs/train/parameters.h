/* A network in training, and its conversion from and to a stored stage. It trains on inputs that are centred and
 * scaled column by column, which Adam needs to be quick; the stored stage has that folded into its first layer. */
#ifndef DIADEM_CONTIGS_TRAIN_PARAMETERS_H
#define DIADEM_CONTIGS_TRAIN_PARAMETERS_H

#include "lib/contigs/stage.h"
#include "lib/contigs/train/backprop.h"

typedef struct {
    FeatureSpec spec;
    size_t columns;  /* the inputs are these, stage_length_input and the constant */
    size_t weighted; /* the first columns; the LOG_COLUMNS after them are neither centred nor scaled */
    float *idf, *centres, *scales;
    MlpWeights weights;
} MlpParameters;

/* The weights are zero, and the columns unweighted, until they are set. */
MlpParameters parameters_create(const FeatureSpec *spec, size_t first_units, size_t second_units, size_t classes);

/* New parameters with the same inputs and classes, and zero weights. */
MlpParameters parameters_like(const MlpParameters *other, size_t first_units, size_t second_units);

void parameters_free(MlpParameters *parameters);

/* Fills a row of the first layer's inputs from a counted fragment. */
void parameters_inputs(const MlpParameters *parameters, Fragment *fragment, float *inputs);

void parameters_randomise(MlpParameters *parameters, Random *random);

/* Rounds the first layer so that int8 inference will hold it without loss. */
void parameters_round(MlpParameters *parameters);

/* Sets the stage's features, idf and primary network. They borrow from the parameters and from the returned block,
 * which the caller frees. */
float *parameters_to_stage(const MlpParameters *parameters, Stage *stage);

#endif
