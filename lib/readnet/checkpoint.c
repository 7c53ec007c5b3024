#include "lib/readnet/checkpoint.h"

#include <float.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "lib/model/model_writer.h"

#define KIND "checkpoint"

enum { ARRAY_COUNT = 5 };

typedef struct {
    struct {
        const char *name;
        float *values;
        size_t count;
    } at[ARRAY_COUNT];
} Arrays;

static Arrays arrays_of(const Network *network, const Moments *moments) {
    const size_t rows = vocabulary_rows(&network->shape.vocabulary),
                 parameters = shape_parameters(&network->shape, LAYER_COUNT);
    return (Arrays){{{"embedding", network->table, shape_table_values(&network->shape)},
                     {"parameters", network->parameters, parameters},
                     {"means", moments->means, parameters},
                     {"variances", moments->variances, parameters},
                     {"row_variances", moments->row_variances, rows}}};
}

int checkpoint_save(const char *path, const char *identity, const TrainingState *state, const Network *network,
                    const Moments *moments, Error *error) {
    const Arrays arrays = arrays_of(network, moments);
    ModelWriter *writer = model_writer_create(KIND);
    model_writer_set(writer, "identity", "%s", identity);
    model_writer_set(writer, "pretraining", "%d", state->pretraining);
    model_writer_set(writer, "step", "%ld", state->step);
    model_writer_set(writer, "stale", "%ld", state->stale);
    model_writer_set(writer, "best_loss", "%.17g", state->best_loss);
    for (size_t i = 0; i < ARRAY_COUNT; i++)
        model_writer_add(writer, arrays.at[i].name, TENSOR_F32, SHAPE(arrays.at[i].count), arrays.at[i].values);
    int status = model_writer_save(writer, path, error);
    model_writer_free(writer);
    return status;
}

static int read_state(const ModelFile *file, const char *identity, TrainingState *state, Error *error) {
    const char *theirs = model_text(file, "identity");
    if (!theirs || strcmp(theirs, identity) != 0)
        return error_set(
            error,
            "%s: this checkpoint is of other genomes or settings; repeat that run's command, or remove it to start afresh",
            model_path(file));
    long pretraining = 0;
    if (model_integer(file, "pretraining", 0, 1, &pretraining, error) < 0 ||
        model_integer(file, "step", 0, INT_MAX, &state->step, error) < 0 ||
        model_integer(file, "stale", 0, INT_MAX, &state->stale, error) < 0)
        return -1;
    state->pretraining = pretraining;
    return model_real(file, "best_loss", -DBL_MAX, DBL_MAX, &state->best_loss, error);
}

ModelFile *checkpoint_open(const char *path, const char *identity, TrainingState *state, Error *error) {
    ModelFile *file = model_open(path, KIND, error);
    if (file && read_state(file, identity, state, error) < 0) {
        model_close(file);
        return NULL;
    }
    return file;
}

int checkpoint_restore(const ModelFile *file, const Network *network, const Moments *moments, Error *error) {
    const Arrays arrays = arrays_of(network, moments);
    for (size_t i = 0; i < ARRAY_COUNT; i++) {
        const float *saved = model_tensor(file, arrays.at[i].name, TENSOR_F32, SHAPE(arrays.at[i].count), error);
        if (!saved)
            return -1;
        memcpy(arrays.at[i].values, saved, arrays.at[i].count * sizeof *saved);
    }
    return 0;
}

void checkpoint_remove(const char *path) {
    Error ignored;
    ModelFile *file = model_open(path, KIND, &ignored);
    if (file)
        remove(path);
    model_close(file);
}
