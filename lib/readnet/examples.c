#include "lib/readnet/examples.h"

#include "lib/base/memory.h"

static size_t draw_simulated(const void *context, size_t class_index, Random *random, char *bases) {
    const Simulation *simulation = context;
    return simulate_read(simulation->simulator, class_index, &simulation->model, random, bases);
}

Examples simulated_examples(const Simulation *simulation) {
    const ReadModel *model = &simulation->model;
    const double settings[] = {(double)model->min_length, (double)model->max_length, model->max_divergence,
                               model->wobble_share};
    uint64_t fingerprint = simulator_fingerprint(simulation->simulator);
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        fingerprint = mix64(fingerprint + (uint64_t)ldexp(settings[i], 32));
    return (Examples){simulation, draw_simulated, fingerprint};
}
