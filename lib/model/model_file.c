#include "lib/model/model_file.h"

#include <isa-l/crc.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/memory.h"
#include "lib/io/guard.h"
#include "lib/io/mapping.h"
#include "lib/math/vector.h"
#include "lib/model/checksum.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "models and streams are little-endian");

struct ModelFile {
    char *path;
    int descriptor;
    struct timespec modified;
    size_t size, data_start;
    uint32_t fingerprint;
    json_t *header, *metadata;
};

static const struct {
    const char *name;
    size_t bytes;
} TYPES[] = {[TENSOR_F32] = {"F32", 4}, [TENSOR_I8] = {"I8", 1},   [TENSOR_U8] = {"U8", 1},
             [TENSOR_U16] = {"U16", 2}, [TENSOR_U32] = {"U32", 4}, [TENSOR_U64] = {"U64", 8}};

const char *tensor_type_name(TensorType type) {
    return TYPES[type].name;
}

size_t tensor_type_bytes(TensorType type) {
    return TYPES[type].bytes;
}

void model_blame(const ModelFile *model, Error *error) {
    if (model_check_unchanged(model, error) == 0)
        error_format(error, "%s: the model is damaged: %s", model->path, error->message);
}

/* A negative or missing offset becomes one that no file can hold. */
static size_t data_offset(const json_t *tensor, size_t which) {
    const json_t *offset = json_array_get(json_object_get(tensor, "data_offsets"), which);
    return json_is_integer(offset) ? (size_t)json_integer_value(offset) : SIZE_MAX;
}

typedef struct {
    const char *name;
    size_t start, end;
} Extent;

static int by_place(const void *left, const void *right) {
    const Extent *a = left;
    const Extent *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (a->end > b->end) - (a->end < b->end);
}

/* safetensors demands that the tensors fill the rest of the file, with neither gaps nor overlaps. */
static int check_extent(const ModelFile *model, Error *error) {
    Extent *extents = allocate(json_object_size(model->header), sizeof *extents);
    const char *name = NULL;
    json_t *tensor = NULL;
    size_t count = 0;
    json_object_foreach(model->header, name, tensor) {
        if (tensor != model->metadata)
            extents[count++] = (Extent){name, data_offset(tensor, 0), data_offset(tensor, 1)};
    }
    qsort(extents, count, sizeof *extents, by_place);
    size_t end = 0, data_bytes = model->size - model->data_start;
    int status = 0;
    for (const Extent *extent = extents; extent < extents + count && status == 0; end = extent++->end)
        if (extent->start != end || extent->start > extent->end)
            status = model_damaged(model, error, "\"%s\" does not follow the tensor before it", extent->name);
        else if (extent->end > data_bytes)
            status = model_damaged(model, error, "it is cut short before the end of \"%s\"", extent->name);
    free(extents);
    return status < 0 || end == data_bytes ? status : model_damaged(model, error, "bytes follow its last tensor");
}

static void *allocate_json(size_t bytes) {
    return reallocate(NULL, bytes, 1);
}

/* Jansson reports a failed allocation as a syntax error, or drops the character that it could not store. */
__attribute__((constructor)) static void make_json_allocations_fatal(void) {
    json_set_alloc_funcs(allocate_json, free);
}

/* Sets model->data_start, and maps the JSON that comes before it. */
static const unsigned char *map_header(ModelFile *model, Error *error) {
    struct {
        uint64_t length;
        char first;
    } start = {0};
    if (pread(model->descriptor, &start, sizeof start, 0) < 0)
        error_from_errno(error, model->path);
    else if (start.first != '{')
        error_format(error, "%s: is not a model (an uncompressed safetensors file)", model->path);
    else if (start.length > MAX_MODEL_HEADER_BYTES)
        error_format(error, "%s: is not a model: its header is longer than 100 MB", model->path);
    else if ((model->data_start = sizeof start.length + start.length) > model->size)
        (void)model_damaged(model, error, "it is cut short in its header");
    else
        return mapping_open(model, model->path, model->descriptor, sizeof start.length, start.length, error);
    return NULL;
}

static int read_header(ModelFile *model, const char *kind, Error *error) {
    struct stat status;
    if (fstat(model->descriptor, &status) < 0 || !S_ISREG(status.st_mode) || (size_t)status.st_size < sizeof(uint64_t))
        return error_set(error, "%s: is not a model: it is empty, or not a regular file", model->path);
    model->size = (size_t)status.st_size;
    model->modified = status.st_mtim;
    const unsigned char *json = map_header(model, error);
    if (!json)
        return -1;
    json_error_t problem;
    size_t length = model->data_start - sizeof(uint64_t);
    model->header = json_loadb((const char *)json, length, JSON_REJECT_DUPLICATES, &problem);
    model->fingerprint = crc32_gzip_refl(0, json, length);
    mapping_close(json);
    if (!model->header)
        return model_damaged(model, error, "its header is not JSON (%s)", problem.text);
    model->metadata = json_object_get(model->header, "__metadata__");

    const char *found_kind = model_text(model, "kind");
    long version = 0;
    if (!found_kind || !model_text(model, "diadem_format"))
        return error_set(error, "%s: is a safetensors file, but not a Diadem model", model->path);
    if (model_integer(model, "diadem_format", 1, INT32_MAX, &version, error) < 0)
        return -1;
    if (version > MODEL_FORMAT_VERSION)
        return error_set(error, "%s: has format version %ld, newer than this Diadem reads (%d); upgrade Diadem",
                         model->path, version, MODEL_FORMAT_VERSION);
    if (strcmp(found_kind, kind) != 0)
        return error_set(error, "%s: is a model for %s, not for %s", model->path, found_kind, kind);
    return check_extent(model, error);
}

ModelFile *model_open_descriptor(int descriptor, const char *path, const char *kind, Error *error) {
    ModelFile *model = allocate(1, sizeof *model);
    model->path = text_copy(path);
    model->descriptor = descriptor;
    if (read_header(model, kind, error) < 0) {
        model_close(model);
        return NULL;
    }
    return model;
}

ModelFile *model_open(const char *path, const char *kind, Error *error) {
    struct stat status;
    int descriptor = guard_open(path, &status, error);
    return descriptor < 0 ? NULL : model_open_descriptor(descriptor, path, kind, error);
}

void model_close(ModelFile *model) {
    if (!model)
        return;
    mappings_close_all(model);
    json_decref(model->header);
    close(model->descriptor);
    free(model->path);
    free(model);
}

int model_check_unchanged(const ModelFile *model, Error *error) {
    struct stat status;
    if (fstat(model->descriptor, &status) == 0 && (size_t)status.st_size == model->size &&
        status.st_mtim.tv_sec == model->modified.tv_sec && status.st_mtim.tv_nsec == model->modified.tv_nsec)
        return 0;
    return error_set(error, "%s: " FILE_CHANGED, model->path);
}

uint32_t model_fingerprint(const ModelFile *model) {
    return model->fingerprint;
}

const char *model_path(const ModelFile *model) {
    return model->path;
}

const char *model_text(const ModelFile *model, const char *key) {
    return json_string_value(json_object_get(model->metadata, key));
}

int model_real(const ModelFile *model, const char *key, double min, double max, double *value, Error *error) {
    const char *text = model_text(model, key);
    char *end = NULL;
    *value = text ? strtod(text, &end) : NAN;
    if (!text || end == text || *end || !(*value >= min && *value <= max))
        return model_damaged(model, error, "\"%s\" is not a number from %g to %g", key, min, max);
    return 0;
}

int model_integer(const ModelFile *model, const char *key, long min, long max, long *value, Error *error) {
    const char *text = model_text(model, key);
    char *end = NULL;
    *value = text ? strtol(text, &end, 10) : 0;
    if (!text || end == text || *end || *value < min || *value > max)
        return model_damaged(model, error, "\"%s\" is not a whole number from %ld to %ld", key, min, max);
    return 0;
}

bool model_has_tensor(const ModelFile *model, const char *name) {
    return json_object_get(model->header, name) != NULL;
}

size_t model_tensor_bytes(const ModelFile *model, const char *name) {
    const json_t *tensor = json_object_get(model->header, name);
    return data_offset(tensor, 1) - data_offset(tensor, 0);
}

/* Completes `shape` from the file's, and returns the tensor's bytes, or SIZE_MAX if the two disagree. */
static size_t match_shape(const json_t *sizes, TensorType type, Shape *shape) {
    size_t bytes = tensor_type_bytes(type);
    if (json_array_size(sizes) != (size_t)shape->rank)
        return SIZE_MAX;
    for (int i = 0; i < shape->rank; i++) {
        const json_t *number = json_array_get(sizes, (size_t)i);
        json_int_t size = json_is_integer(number) ? json_integer_value(number) : -1;
        if (size < 0 || (shape->size[i] != ANY_SIZE && shape->size[i] != (size_t)size) ||
            __builtin_mul_overflow(bytes, size, &bytes))
            return SIZE_MAX;
        shape->size[i] = (size_t)size;
    }
    return bytes;
}

const void *model_tensor_unverified(const ModelFile *model, const char *name, TensorType type, Shape *shape,
                                    Error *error) {
    const json_t *tensor = json_object_get(model->header, name);
    const char *found_type = json_string_value(json_object_get(tensor, "dtype"));
    size_t start = model->data_start + data_offset(tensor, 0);
    const char *problem = NULL;
    if (!tensor)
        problem = "is missing";
    else if (!found_type || strcmp(found_type, tensor_type_name(type)) != 0)
        problem = "has the wrong type";
    else if (match_shape(json_object_get(tensor, "shape"), type, shape) != model_tensor_bytes(model, name))
        problem = "has the wrong shape";
    else if (start & (tensor_type_bytes(type) - 1))
        problem = "is not aligned";
    if (!problem)
        return mapping_open(model, model->path, model->descriptor, start, model_tensor_bytes(model, name), error);
    error_format(error, "\"%s\" %s", name, problem);
    model_blame(model, error);
    return NULL;
}

const void *model_tensor(const ModelFile *model, const char *name, TensorType type, Shape *shape, Error *error) {
    const void *data = model_tensor_unverified(model, name, type, shape, error);
    if (!data)
        return NULL;
    size_t bytes = model_tensor_bytes(model, name);
    prefer_huge_pages(data, bytes);
    char *key = text_printf("crc32.%s", name);
    const char *checksum = model_text(model, key);
    free(key);
    if (checksum && strtoul(checksum, NULL, 16) != tensor_checksum(data, bytes))
        error_format(error, "\"%s\" fails its checksum", name);
    else if (type == TENSOR_F32 && !isfinite(vector_largest_magnitude(data, bytes / sizeof(float))))
        error_format(error, "\"%s\" holds a value that is not finite", name);
    else
        return data;
    model_blame(model, error);
    return NULL;
}
