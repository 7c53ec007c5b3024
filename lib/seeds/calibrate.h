/* Fits a model's confidences to reads of its own genomes. */
#ifndef DIADEM_SEEDS_CALIBRATE_H
#define DIADEM_SEEDS_CALIBRATE_H

#include "lib/seeds/model.h"

/* Sets model->calibration. */
void calibrate(SeedModel *model, Pool *pool);

#endif
