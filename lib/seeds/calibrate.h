/* Fits a model's confidences to trials on its own genomes. */
#ifndef DIADEM_SEEDS_CALIBRATE_H
#define DIADEM_SEEDS_CALIBRATE_H

#include "lib/seeds/adviser.h"
#include "lib/seeds/model.h"

/* Sets model->calibration. Without an adviser, both of its halves are the same. */
void calibrate(SeedModel *model, const Adviser *adviser, Pool *pool);

#endif
