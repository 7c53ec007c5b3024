#include "lib/model/model_writer.h"

#include <isa-l/crc.h>
#include <jansson.h>
#include <stdarg.h>
#include <stdlib.h>

typedef struct {
    json_t *entry;
    const void *data;
    void *owned;
    size_t bytes, order;
} Tensor;

struct ModelWriter {
    json_t *header, *metadata;
    Tensor *tensors;
    size_t count, capacity;
};

static void put(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) < 0)
        fatal("cannot store \"%s\" in the model's header", key);
}

ModelWriter *model_writer_create(const char *kind) {
    ModelWriter *writer = allocate(1, sizeof *writer);
    writer->header = json_object();
    writer->metadata = json_object();
    put(writer->header, "__metadata__", writer->metadata);
    model_writer_set(writer, "diadem_format", "1");
    model_writer_set(writer, "kind", "%s", kind);
    return writer;
}

void model_writer_free(ModelWriter *writer) {
    if (!writer)
        return;
    for (size_t i = 0; i < writer->count; i++)
        free(writer->tensors[i].owned);
    free(writer->tensors);
    json_decref(writer->header);
    free(writer);
}

void model_writer_set(ModelWriter *writer, const char *key, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    put(writer->metadata, key, json_vsprintf(format, arguments));
    va_end(arguments);
}

void model_writer_add(ModelWriter *writer, const char *name, TensorType type, const Shape *shape, const void *data) {
    size_t bytes = tensor_type_bytes(type);
    json_t *sizes = json_array();
    for (int i = 0; i < shape->rank; i++) {
        bytes *= shape->size[i];
        if (json_array_append_new(sizes, json_integer((json_int_t)shape->size[i])) < 0)
            fatal("out of memory");
    }
    json_t *entry = json_pack("{s:s,s:o}", "dtype", tensor_type_name(type), "shape", sizes);
    put(writer->header, name, entry);
    char *key = text_printf("crc32.%s", name);
    model_writer_set(writer, key, "%08x", crc32_gzip_refl(0, data, bytes));
    free(key);
    writer->tensors = grow(writer->tensors, &writer->capacity, writer->count + 1, sizeof *writer->tensors);
    writer->tensors[writer->count] = (Tensor){entry, data, NULL, bytes, writer->count};
    writer->count++;
}

void model_writer_give(ModelWriter *writer, const char *name, TensorType type, const Shape *shape, void *data) {
    model_writer_add(writer, name, type, shape, data);
    writer->tensors[writer->count - 1].owned = data;
}

/* safetensors allows no gaps, so tensors are aligned by their order: those whose size has most factors of two first. */
static int compare_alignment(const void *left, const void *right) {
    const Tensor *a = left;
    const Tensor *b = right;
    int difference = __builtin_ctzl(b->bytes | CACHE_LINE_BYTES) - __builtin_ctzl(a->bytes | CACHE_LINE_BYTES);
    return difference ? difference : (a->order > b->order) - (a->order < b->order);
}

int model_writer_commit(ModelWriter *writer, Output *output, Error *error) {
    if (writer->count)
        qsort(writer->tensors, writer->count, sizeof *writer->tensors, compare_alignment);
    size_t offset = 0;
    for (size_t i = 0; i < writer->count; i++) {
        size_t end = offset + writer->tensors[i].bytes;
        put(writer->tensors[i].entry, "data_offsets", json_pack("[I,I]", (json_int_t)offset, (json_int_t)end));
        offset = end;
    }
    uint64_t length = 0;
    Buffer header = {0};
    buffer_append(&header, &length, sizeof length);
    char *json = allocated(json_dumps(writer->header, JSON_COMPACT));
    buffer_text(&header, json);
    free(json);
    while (header.length % CACHE_LINE_BYTES)
        buffer_char(&header, ' ');
    length = header.length - sizeof length;
    memcpy(header.data, &length, sizeof length);

    int status = output_drain(output, &header, error);
    buffer_free(&header);
    for (size_t i = 0; i < writer->count && status == 0; i++)
        status = output_write(output, writer->tensors[i].data, writer->tensors[i].bytes, error);
    return status < 0 ? -1 : output_commit(output, error);
}

int model_writer_save(ModelWriter *writer, const char *path, Error *error) {
    Output *output = output_open_as(path, false, error);
    int status = output ? model_writer_commit(writer, output, error) : -1;
    output_free(output);
    return status;
}
