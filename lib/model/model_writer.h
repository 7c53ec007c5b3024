/* Writes model files. Several parts may add their tensors and metadata to one writer. */
#ifndef DIADEM_MODEL_MODEL_WRITER_H
#define DIADEM_MODEL_MODEL_WRITER_H

#include "lib/io/output.h"
#include "lib/model/model_file.h"

typedef struct ModelWriter ModelWriter;

/* Of format 1, until "diadem_format" is set. */
ModelWriter *model_writer_create(const char *kind);
void model_writer_free(ModelWriter *writer);

/* Sets a metadata value, which must be UTF-8; store users' text in a U8 tensor. */
void model_writer_set(ModelWriter *writer, const char *key, const char *format, ...) PRINTF_LIKE(3);

/* Borrows data, which must not change, until the model is saved. */
void model_writer_add(ModelWriter *writer, const char *name, TensorType type, const Shape *shape, const void *data);

/* The same, but frees data with the writer. */
void model_writer_give(ModelWriter *writer, const char *name, TensorType type, const Shape *shape, void *data);

/* Writes the model to an output, opened uncompressed, and commits it. Open it before a long training, so
 * that a bad path fails at once. Tensors whose size is a multiple of 64 bytes start on a cache line. */
MUST_CHECK int model_writer_commit(ModelWriter *writer, Output *output, Error *error);

/* Opens, writes and commits. */
MUST_CHECK int model_writer_save(ModelWriter *writer, const char *path, Error *error);

#endif
