#ifndef DIADEM_SEEDS_CALIBRATE_H
#define DIADEM_SEEDS_CALIBRATE_H

#include "lib/seeds/model.h"

/* Moves model->calibration from the defaults towards a fit to reads of the model's own genomes. */
MUST_CHECK int calibrate(SeedModel *model, Pool *pool, Error *error);

#endif
