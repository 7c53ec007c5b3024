#include "tools/diadem/advice.h"

#include <stdlib.h>

#include "lib/readnet/predictor.h"
#include "lib/readnet/storage.h"

typedef struct {
    Predictor *predictor;
    float *probabilities;
    Buffer joined;
} Desk;

struct Advice {
    Adviser adviser;
    Network *network;
    Desk *desks;
    int desk_count;
};

/* The mates are joined by an N and heard as one read: their composition together says more than the mean of two
 * opinions, and costs less. */
static const float *ask(void *context, const ReadPair *pairs, size_t count, int worker) {
    Desk *desk = &((Advice *)context)->desks[worker];
    Sequence reads[ADVISER_BATCH];
    ReadPair joined[ADVISER_BATCH];
    desk->joined.length = 0;
    for (size_t i = 0; i < count; i++) {
        size_t start = desk->joined.length;
        for (size_t mate = 0; mate < pairs[i].mate_count; mate++) {
            buffer_append(&desk->joined, "N", mate);
            buffer_append(&desk->joined, pairs[i].mates[mate].bases, pairs[i].mates[mate].length);
        }
        reads[i] = (Sequence){.length = desk->joined.length - start};
        joined[i] = (ReadPair){&reads[i], 1, 0};
    }
    const char *bases = buffer_string(&desk->joined);
    for (size_t i = 0; i < count; bases += reads[i++].length)
        reads[i].bases = bases;
    predictor_run(desk->predictor, joined, count, desk->probabilities, NULL);
    return desk->probabilities;
}

Advice *advice_create(Network *network, int workers) {
    Pool *pool = pool_create(1);
    network_quantize(network, pool);
    pool_free(pool);
    Advice *advice = allocate(1, sizeof *advice);
    *advice =
        (Advice){{advice, network->shape.classes, ask}, network, allocate((size_t)workers, sizeof(Desk)), workers};
    for (Desk *desk = advice->desks; desk < advice->desks + workers; desk++) {
        desk->predictor = predictor_create(network, false);
        desk->probabilities = allocate(ADVISER_BATCH * network->shape.classes, sizeof *desk->probabilities);
    }
    return advice;
}

int advice_load(Advice **advice, const SeedModel *model, int workers, Error *error) {
    *advice = NULL;
    if (!model_has_network(model->file))
        return 0;
    Network *network = network_load(model->file, error);
    if (!network)
        return -1;
    if (network->shape.classes > model->taxonomy->label_count) {
        network_free(network);
        return model_damaged(model->file, error, "its network has more classes than there are labels");
    }
    *advice = advice_create(network, workers);
    return 0;
}

const Adviser *advice_adviser(const Advice *advice) {
    return advice ? &advice->adviser : NULL;
}

void advice_save(const Advice *advice, ModelWriter *writer) {
    if (advice)
        network_save(advice->network, false, writer);
}

void advice_free(Advice *advice) {
    if (!advice)
        return;
    for (Desk *desk = advice->desks; desk < advice->desks + advice->desk_count; desk++) {
        predictor_free(desk->predictor);
        free(desk->probabilities);
        buffer_free(&desk->joined);
    }
    free(advice->desks);
    network_free(advice->network);
    free(advice);
}
