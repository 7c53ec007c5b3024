/* Reads model files: safetensors. Each tensor is mapped into memory when it is asked for, so that parallel jobs share
 * it. docs/formats.md has the layout. */
#ifndef DIADEM_MODEL_MODEL_FILE_H
#define DIADEM_MODEL_MODEL_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/base/error.h"

/* The newest format. A file states the oldest that can hold it, so that older releases read what they can. */
enum { MODEL_FORMAT_VERSION = 3, MAX_TENSOR_RANK = 4, MAX_MODEL_HEADER_BYTES = 100000000 };

typedef enum { TENSOR_F32, TENSOR_I8, TENSOR_U8, TENSOR_U16, TENSOR_U32, TENSOR_U64 } TensorType;

/* Dimensions past the rank are 0. */
typedef struct {
    int rank;
    size_t size[MAX_TENSOR_RANK];
} Shape;

#define SHAPE(...) (&(Shape){(int)(sizeof((size_t[]){__VA_ARGS__}) / sizeof(size_t)), {__VA_ARGS__}})
#define ANY_SIZE ((size_t)-1)

const char *tensor_type_name(TensorType type);
size_t tensor_type_bytes(TensorType type);

typedef struct ModelFile ModelFile;

/* kind is "contigs" or "reads"; another kind, or a newer format version, is an error. */
ModelFile *model_open(const char *path, const char *kind, Error *error);
void model_close(ModelFile *model);
const char *model_path(const ModelFile *model);

/* The same for an open file, which it takes over. `path` is for messages. */
ModelFile *model_open_descriptor(int descriptor, const char *path, const char *kind, Error *error);

/* Fails if the file was written to since it was opened. Ask before giving out results that come from its tensors. */
MUST_CHECK int model_check_unchanged(const ModelFile *model, Error *error);

/* Tells models apart: a hash of the header, which holds the tensors' checksums. */
uint32_t model_fingerprint(const ModelFile *model);

/* A metadata value, or NULL. */
const char *model_text(const ModelFile *model, const char *key);

/* A metadata value that must be a number within [min, max]. */
MUST_CHECK int model_real(const ModelFile *model, const char *key, double min, double max, double *value, Error *error);
MUST_CHECK int model_integer(const ModelFile *model, const char *key, long min, long max, long *value, Error *error);

bool model_has_tensor(const ModelFile *model, const char *name);

/* 0 if it is missing. */
size_t model_tensor_bytes(const ModelFile *model, const char *name);

/* The tensor's data, valid until model_close or mapping_close, or NULL. Its type and shape must match; a dimension of
 * ANY_SIZE is filled in. Its checksum is verified, and F32 values must be finite. */
const void *model_tensor(const ModelFile *model, const char *name, TensorType type, Shape *shape, Error *error);

/* The same without reading the data, for a tensor so large that a run touches only a small part of it. */
const void *model_tensor_unverified(const ModelFile *model, const char *name, TensorType type, Shape *shape,
                                    Error *error);

/* Sets "path: the model is damaged: <message>"; its value is -1. */
#define model_damaged(model, error, ...) (error_format(error, __VA_ARGS__), model_blame(model, error), -1)
void model_blame(const ModelFile *model, Error *error);

#endif
