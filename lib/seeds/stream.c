#include "lib/seeds/stream.h"

#include <isa-l/crc.h>
#include <stdlib.h>

typedef struct {
    StreamStart start;
    uint32_t model, first_part, end_part;
} EvidencePreamble;

typedef uint16_t ReadCheck;

static const StreamKind EVIDENCE = {
    {"\211DIASEE\n", 1}, "an evidence stream from `diadem seeds match`", sizeof(EvidencePreamble)};

int evidence_begin(FramedWriter *writer, const char *path, const SeedModel *model, size_t first, size_t end,
                   Error *error) {
    const EvidencePreamble preamble = {EVIDENCE.newest, model_fingerprint(model->file), (uint32_t)first, (uint32_t)end};
    return framed_begin(writer, path, &EVIDENCE, &preamble, error);
}

void evidence_add(Buffer *records, bool with_name, const char *name, const Molecules *molecules, size_t index,
                  const Findings *findings) {
    const Molecule *molecule = molecule_at(molecules, index);
    const size_t name_bytes = (size_t)((const char *)rawmemchr(name, '\n') - name) + 1;
    uint32_t hash = crc32_gzip_refl(0, (const unsigned char *)name, name_bytes);
    if (molecule->window_count)
        hash = crc32_gzip_refl(hash, (const unsigned char *)molecule_windows(molecules, molecule), sizeof(Window));
    buffer_append(records, &(ReadCheck){(ReadCheck)hash}, sizeof(ReadCheck));
    buffer_append(records, name, with_name ? name_bytes : 0);
    findings_encode(findings, records);
}

typedef struct {
    FramedReader frames;
    EvidencePreamble preamble;
    Buffer frame;
    size_t offset, records_left;
} EvidenceSource;

struct EvidenceReader {
    const Taxonomy *taxonomy;
    EvidenceSource *sources; /* in the order of their parts */
    size_t count;
};

static const char *name_of(const EvidenceSource *source) {
    return input_name(source->frames.input);
}

static int compare_parts(const void *left, const void *right) {
    const uint32_t a = ((const EvidenceSource *)left)->preamble.first_part;
    const uint32_t b = ((const EvidenceSource *)right)->preamble.first_part;
    return (a > b) - (a < b);
}

static int open_sources(EvidenceReader *reader, TextList paths, const SeedModel *model, Error *error) {
    for (size_t i = 0; i < paths.count; i++) {
        EvidenceSource *source = &reader->sources[i];
        if (framed_open(&source->frames, paths.items[i], &EVIDENCE, &source->preamble, error) < 0)
            return -1;
        if (source->preamble.model != model_fingerprint(model->file))
            return error_set(error, "%s: was matched with another model than %s", name_of(source),
                             model_path(model->file));
    }
    qsort(reader->sources, reader->count, sizeof *reader->sources, compare_parts);
    size_t next = 0;
    for (const EvidenceSource *source = reader->sources; source < reader->sources + reader->count; source++) {
        if (source->preamble.first_part < next)
            return error_set(error, "%s: holds part %u, as %s does", name_of(source), source->preamble.first_part + 1,
                             name_of(source - 1));
        if (source->preamble.first_part > next)
            break;
        next = source->preamble.end_part;
    }
    if (next != model->part_count)
        return error_set(error, "%s has %zu parts, but no evidence was given for part %zu", model_path(model->file),
                         model->part_count, next + 1);
    return 0;
}

EvidenceReader *evidence_open(TextList paths, const SeedModel *model, Error *error) {
    EvidenceReader *reader = allocate(1, sizeof *reader);
    *reader = (EvidenceReader){model->taxonomy, allocate(paths.count, sizeof(EvidenceSource)), paths.count};
    if (open_sources(reader, paths, model, error) == 0)
        return reader;
    evidence_close(reader);
    return NULL;
}

void evidence_close(EvidenceReader *reader) {
    if (!reader)
        return;
    for (size_t i = 0; i < reader->count; i++) {
        input_close(reader->sources[i].frames.input);
        buffer_free(&reader->sources[i].frame);
    }
    free(reader->sources);
    free(reader);
}

/* Returns 1 if records are waiting, 0 at the stream's end, or -1. */
static int refill(EvidenceSource *source, Error *error) {
    if (source->records_left)
        return 1;
    if (source->offset != source->frame.length)
        return framed_fault(&source->frames, "damaged", error);
    const int64_t records = framed_read(&source->frames, &source->frame, error);
    if (records <= 0)
        return records < 0 ? -1 : framed_check_end(&source->frames, &source->frame, error);
    source->offset = 0;
    source->records_left = (size_t)records;
    return 1;
}

/* Moves so many of the waiting records to a batch. Returns false if the frame ends first. */
static bool take_records(EvidenceSource *source, bool with_names, size_t count, Buffer *records) {
    const char *bytes = source->frame.data;
    const size_t start = source->offset, end = source->frame.length;
    size_t at = start;
    for (size_t i = 0; i < count; i++) {
        at += sizeof(ReadCheck);
        if (with_names && at < end) {
            const char *line_break = memchr(bytes + at, '\n', end - at);
            at = line_break ? (size_t)(line_break - bytes) + 1 : end;
        }
        if (at >= end || (at += findings_record_bytes(bytes + at)) > end)
            return false;
    }
    buffer_append(records, bytes + start, at - start);
    source->offset = at;
    source->records_left -= count;
    return true;
}

static int other_reads(const EvidenceReader *reader, size_t stream, Error *error) {
    return error_set(error, "%s: is not of the same reads as %s", name_of(&reader->sources[stream]),
                     name_of(reader->sources));
}

int evidence_read(EvidenceReader *reader, EvidenceBatch *batch, Error *error) {
    if (!batch->streams)
        *batch = (EvidenceBatch){allocate(reader->count, sizeof(Buffer)), allocate(reader->count, sizeof(size_t)),
                                 reader->count, 0};
    const int more = refill(reader->sources, error);
    batch->read_count = reader->sources->records_left;
    for (size_t s = 0; s < reader->count && more >= 0; s++) {
        EvidenceSource *source = &reader->sources[s];
        batch->streams[s].length = batch->offsets[s] = 0;
        for (size_t wanted = batch->read_count; wanted || (s && !more);) {
            const int got = refill(source, error);
            if (got != more)
                return got < 0 ? -1 : other_reads(reader, s, error);
            if (!got)
                break;
            const size_t count = min_size(wanted, source->records_left);
            if (!take_records(source, s == 0, count, &batch->streams[s]))
                return framed_fault(&source->frames, "damaged", error);
            wanted -= count;
        }
    }
    return more;
}

int evidence_next(const EvidenceReader *reader, EvidenceBatch *batch, const char **name, Findings *findings,
                  Buffer *scratch, Error *error) {
    const char *check = batch->streams->data + *batch->offsets;
    *name = check + sizeof(ReadCheck);
    findings_clear(findings);
    for (size_t s = 0; s < batch->stream_count; s++) {
        const char *start = batch->streams[s].data + batch->offsets[s];
        const char *record = s ? start + sizeof(ReadCheck) : (const char *)rawmemchr(*name, '\n') + 1;
        if (memcmp(start, check, sizeof(ReadCheck)) != 0)
            return other_reads(reader, s, error);
        if (!findings_add_encoded(findings, reader->taxonomy, record, scratch))
            return error_set(error, "%s: the stream is damaged", name_of(&reader->sources[s]));
        batch->offsets[s] += (size_t)(record - start) + findings_record_bytes(record);
    }
    return 0;
}

void evidence_batch_free(EvidenceBatch *batch) {
    for (size_t s = 0; s < batch->stream_count; s++)
        buffer_free(&batch->streams[s]);
    free(batch->streams);
    free(batch->offsets);
}
