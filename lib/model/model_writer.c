#include "lib/model/model_writer.h"

#include <jansson.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/io/page_cache.h"
#include "lib/io/spool.h"
#include "lib/model/checksum.h"

enum { HEADER_BYTES_PER_TENSOR = 256, COPY_BYTES = 1 << 20 };

typedef struct {
    json_t *entry;
    const void *data;
    void *owned;
    size_t bytes, order;
} Tensor;

struct ModelWriter {
    json_t *header, *metadata;
    Tensor *tensors;
    size_t count, capacity; /* of those that are not yet written */
    size_t data_bytes;      /* of those that are */
    /* After model_writer_start: */
    size_t header_bytes;
    int descriptor;
    const char *file_name; /* NULL for a temporary file, which the writer owns */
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

static void forget_tensors(ModelWriter *writer) {
    for (; writer->count; writer->count--)
        free(writer->tensors[writer->count - 1].owned);
}

void model_writer_free(ModelWriter *writer) {
    if (!writer)
        return;
    if (writer->header_bytes && !writer->file_name)
        close(writer->descriptor);
    forget_tensors(writer);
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
    model_writer_set(writer, key, "%08x", tensor_checksum(data, bytes));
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

/* Gives the waiting tensors their places. */
static void lay_out(ModelWriter *writer) {
    if (writer->count)
        qsort(writer->tensors, writer->count, sizeof *writer->tensors, compare_alignment);
    for (const Tensor *tensor = writer->tensors; tensor < writer->tensors + writer->count; tensor++) {
        size_t start = writer->data_bytes;
        writer->data_bytes += tensor->bytes;
        put(tensor->entry, "data_offsets", json_pack("[I,I]", (json_int_t)start, (json_int_t)writer->data_bytes));
    }
}

static Buffer format_header(const ModelWriter *writer) {
    uint64_t length = 0;
    Buffer header = {0};
    buffer_append(&header, &length, sizeof length);
    char *json = allocated(json_dumps(writer->header, JSON_COMPACT));
    buffer_text(&header, json);
    free(json);
    while (header.length % CACHE_LINE_BYTES || header.length < writer->header_bytes)
        buffer_char(&header, ' ');
    length = header.length - sizeof length;
    memcpy(header.data, &length, sizeof length);
    return header;
}

int model_writer_start(ModelWriter *writer, Output *output, size_t tensors, Error *error) {
    writer->descriptor = output ? output_own_file(output) : -1;
    if (writer->descriptor >= 0)
        writer->file_name = output_name(output);
    else if ((writer->descriptor = temporary_open(NULL, error)) < 0)
        return -1;
    writer->header_bytes = tensors * HEADER_BYTES_PER_TENSOR;
    return 0;
}

static int file_fault(const ModelWriter *writer, Error *error) {
    if (writer->file_name)
        return error_system(error, writer->file_name);
    temporary_describe(NULL, error);
    return -1;
}

static int write_at(const ModelWriter *writer, const char *bytes, size_t count, size_t offset, Error *error) {
    prepare_to_write(writer->descriptor, offset, count);
    for (size_t done = 0; done < count;) {
        ssize_t written = pwrite(writer->descriptor, bytes + done, count - done, (off_t)(offset + done));
        if (written < 0)
            return file_fault(writer, error);
        done += (size_t)written;
    }
    return 0;
}

/* So that the next tensors start on a cache line too. */
static void add_padding(ModelWriter *writer) {
    size_t end = writer->data_bytes;
    for (size_t i = 0; i < writer->count; i++)
        end += writer->tensors[i].bytes;
    size_t padding = -end % CACHE_LINE_BYTES;
    char *name = text_printf("padding.%zu", json_object_size(writer->header));
    if (padding)
        model_writer_give(writer, name, TENSOR_U8, SHAPE(padding), allocate(padding, 1));
    free(name);
}

int model_writer_flush(ModelWriter *writer, Error *error) {
    size_t offset = writer->header_bytes + writer->data_bytes;
    add_padding(writer);
    lay_out(writer);
    int status = 0;
    for (size_t i = 0; i < writer->count && status == 0; offset += writer->tensors[i++].bytes)
        status = write_at(writer, writer->tensors[i].data, writer->tensors[i].bytes, offset, error);
    forget_tensors(writer);
    return status;
}

/* Makes the file a sound model. */
static int flush_with_header(ModelWriter *writer, Error *error) {
    if (model_writer_flush(writer, error) < 0)
        return -1;
    Buffer header = format_header(writer);
    if (header.length > writer->header_bytes)
        fatal("the model's header outgrew its room");
    int status = write_at(writer, header.data, header.length, 0, error);
    buffer_free(&header);
    return status;
}

ModelFile *model_writer_read_back(ModelWriter *writer, const char *path, Error *error) {
    if (flush_with_header(writer, error) < 0)
        return NULL;
    int descriptor = dup(writer->descriptor);
    if (descriptor < 0) {
        file_fault(writer, error);
        return NULL;
    }
    return model_open_descriptor(descriptor, path, json_string_value(json_object_get(writer->metadata, "kind")), error);
}

static int copy_out(const ModelWriter *writer, Output *output, Error *error) {
    char *bytes = allocate(COPY_BYTES, 1);
    int status = 0;
    for (ssize_t got = 1, done = 0; got > 0 && status == 0; done += got) {
        got = pread(writer->descriptor, bytes, COPY_BYTES, done);
        status = got < 0 ? file_fault(writer, error) : output_write(output, bytes, (size_t)got, error);
    }
    free(bytes);
    return status;
}

static int write_whole(ModelWriter *writer, Output *output, Error *error) {
    lay_out(writer);
    Buffer header = format_header(writer);
    int status = output_drain(output, &header, error);
    buffer_free(&header);
    for (size_t i = 0; i < writer->count && status == 0; i++)
        status = output_write(output, writer->tensors[i].data, writer->tensors[i].bytes, error);
    return status;
}

int model_writer_commit(ModelWriter *writer, Output *output, Error *error) {
    int status = writer->header_bytes ? flush_with_header(writer, error) : write_whole(writer, output, error);
    if (status == 0 && writer->header_bytes && !writer->file_name)
        status = copy_out(writer, output, error);
    return status < 0 ? -1 : output_commit(output, error);
}

int model_writer_save(ModelWriter *writer, const char *path, Error *error) {
    Output *output = output_open_as(path, false, error);
    int status = output ? model_writer_commit(writer, output, error) : -1;
    output_free(output);
    return status;
}
