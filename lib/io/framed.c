#include "lib/io/framed.h"

#include <inttypes.h>
#include <isa-l/crc.h>
#include <unistd.h>

enum { READ_STEP_BYTES = 4 << 20 };

/* Precedes a frame's bytes. The checksum runs over all of the stream up to their end, except the checksums. */
typedef struct {
    uint64_t bytes;
    uint32_t records, checksum;
} FrameHead;

static uint32_t extend_checksum(uint32_t checksum, const FrameHead *head, const void *bytes) {
    checksum = crc32_gzip_refl(checksum, (const unsigned char *)head, offsetof(FrameHead, checksum));
    return head->bytes ? crc32_gzip_refl(checksum, bytes, head->bytes) : checksum;
}

int framed_begin(FramedWriter *writer, const char *path, const StreamKind *kind, const void *preamble, Error *error) {
    *writer = (FramedWriter){.checksum = crc32_gzip_refl(0, preamble, kind->preamble_bytes)};
    if (strcmp(path, "-") == 0 && isatty(STDOUT_FILENO))
        return error_set(error, "a stream is binary: pipe it on, or give -o");
    if (!(writer->output = output_open(path, error)))
        return -1;
    return output_write(writer->output, preamble, kind->preamble_bytes, error);
}

static int write_frame(FramedWriter *writer, const void *bytes, size_t size, size_t records, Error *error) {
    FrameHead head = {size, (uint32_t)records, 0};
    head.checksum = writer->checksum = extend_checksum(writer->checksum, &head, bytes);
    writer->records += records;
    if (output_write(writer->output, &head, sizeof head, error) < 0)
        return -1;
    return output_write(writer->output, bytes, size, error);
}

int framed_write_header(FramedWriter *writer, const void *bytes, size_t size, Error *error) {
    return write_frame(writer, bytes, size, 0, error);
}

int framed_write(FramedWriter *writer, const void *bytes, size_t size, size_t records, Error *error) {
    return records ? write_frame(writer, bytes, size, records, error) : 0;
}

int framed_end(FramedWriter *writer, int status, Error *error) {
    uint64_t records = writer->records;
    if (status == 0)
        status = write_frame(writer, &records, sizeof records, 0, error);
    if (status == 0)
        status = output_commit(writer->output, error);
    output_free(writer->output);
    return status;
}

void framed_describe(const FramedReader *reader, const char *fault, Error *error) {
    error_format(error, "%s: the stream is %s after %" PRIu64 " records", input_name(reader->input), fault,
                 reader->records);
}

static int read_exactly(FramedReader *reader, void *bytes, size_t count, Error *error) {
    ssize_t got = input_read(reader->input, bytes, count, error);
    if (got < 0)
        return -1;
    return (size_t)got == count ? 0 : framed_fault(reader, "cut short", error);
}

int framed_open(FramedReader *reader, const char *path, const StreamKind *kind, void *preamble, Error *error) {
    *reader = (FramedReader){.input = input_open(path, error)};
    memset(preamble, 0, kind->preamble_bytes);
    ssize_t got = reader->input ? input_read(reader->input, preamble, kind->preamble_bytes, error) : -1;
    if (got < 0)
        return -1;
    const StreamStart *start = preamble;
    if (memcmp(start->magic, kind->newest.magic, sizeof start->magic) != 0) {
        error_format(error, "%s: is %s %s", input_name(reader->input), got ? "not" : "empty, not", kind->what);
        return input_explain_kind(reader->input, NULL, error);
    }
    if (start->version > kind->newest.version)
        return error_set(error, "%s: has stream version %u, newer than this Diadem reads (%u); upgrade Diadem",
                         input_name(reader->input), start->version, kind->newest.version);
    reader->checksum = crc32_gzip_refl(0, preamble, kind->preamble_bytes);
    return 0;
}

/* The buffer grows as the bytes arrive, so a damaged size cannot exhaust the memory. */
int64_t framed_read(FramedReader *reader, Buffer *bytes, Error *error) {
    FrameHead head;
    bytes->length = 0;
    if (read_exactly(reader, &head, sizeof head, error) < 0)
        return -1;
    while (bytes->length < head.bytes) {
        size_t step = min_size(head.bytes - bytes->length, READ_STEP_BYTES);
        if (read_exactly(reader, buffer_reserve(bytes, step), step, error) < 0)
            return -1;
        bytes->length += step;
    }
    reader->checksum = extend_checksum(reader->checksum, &head, bytes->data);
    if (reader->checksum != head.checksum)
        return framed_fault(reader, "damaged", error);
    reader->records += head.records;
    return head.records;
}

int framed_check_end(FramedReader *reader, const Buffer *last, Error *error) {
    if (last->length != sizeof reader->records || memcmp(last->data, &reader->records, sizeof reader->records) != 0)
        return framed_fault(reader, "damaged", error);
    char more = 0;
    ssize_t got = input_read(reader->input, &more, 1, error);
    return got > 0 ? framed_fault(reader, "followed by other data", error) : (int)got;
}
