/* A network in training, and its conversion from and to a stored stage. It trains on inputs that are centred and
 * scaled column by column, which Adam needs to be quick; the stored stage has that folded into its first layer. */
#ifndef DIADEM_TRAINEE_H
#define DIADEM_TRAINEE_H

#include "lib/contigs/stage.h"
#include "lib/contigs/train/backprop.h"

typedef struct {
    FeatureSpec spec;
    size_t columns; /* the inputs are these, stage_length_input and the constant */
    float *idf, *centres, *scales;
    MlpShape shape;
    float *weights;
} Trainee;

/* The weights are zero, and the columns unweighted, until they are set. */
Trainee trainee_create(const FeatureSpec *spec, size_t first_units, size_t second_units, size_t classes);

/* A new trainee with the same inputs and classes, and zero weights. */
Trainee trainee_like(const Trainee *other, size_t first_units, size_t second_units);

void trainee_free(Trainee *trainee);

/* Fills a row of the first layer's inputs from a counted fragment. */
void trainee_inputs(const Trainee *trainee, Fragment *fragment, float *inputs);

void trainee_randomise(Trainee *trainee, Random *random);

/* Rounds the first layer so that int8 inference will hold it without loss. */
void trainee_round(Trainee *trainee);

/* Sets the stage's features, idf and own network. They borrow from the trainee and from the returned block, which the
 * caller frees. */
float *trainee_to_stage(const Trainee *trainee, Stage *stage);

#endif
