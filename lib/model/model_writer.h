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

/* For a model that is too large to hold: leaves room in the header for so many tensors, with a value of metadata for
 * each, and two more for each flush. Without an output, or for a stream, the model is written to a temporary file. */
MUST_CHECK int model_writer_start(ModelWriter *writer, Output *output, size_t tensors, Error *error);

/* Writes the tensors that were added since the start or the last flush, and is done with their data. */
MUST_CHECK int model_writer_flush(ModelWriter *writer, Error *error);

/* Flushes, and opens the model as it stands. `path` is for messages. */
ModelFile *model_writer_read_back(ModelWriter *writer, const char *path, Error *error);

/* Writes the model to an output, opened uncompressed, and commits it. Open it before a long training, so
 * that a bad path fails at once. Tensors whose size is a multiple of 64 bytes start on a cache line. */
MUST_CHECK int model_writer_commit(ModelWriter *writer, Output *output, Error *error);

/* Opens, writes and commits. */
MUST_CHECK int model_writer_save(ModelWriter *writer, const char *path, Error *error);

#endif
