/* The network as the seeds' adviser. */
#ifndef DIADEM_ADVICE_H
#define DIADEM_ADVICE_H

#include "lib/readnet/network.h"
#include "lib/seeds/adviser.h"
#include "lib/seeds/model.h"

typedef struct Advice Advice;

/* Takes over the network, and serves that many workers. */
Advice *advice_create(Network *network, int workers);

/* Sets *advice from the model's network, or to NULL if it has none. The model must outlive it. */
MUST_CHECK int advice_load(Advice **advice, const SeedModel *model, int workers, Error *error);

/* These accept NULL, which has no adviser and saves nothing. */
const Adviser *advice_adviser(const Advice *advice);
void advice_save(const Advice *advice, ModelWriter *writer);
void advice_free(Advice *advice);

#endif
