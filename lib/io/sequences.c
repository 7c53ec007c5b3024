#include "lib/io/sequences.h"

#include <inttypes.h>
#include <stdlib.h>

#include "lib/io/block_reader.h"
#include "lib/io/framing.h"
#include "lib/io/input.h"
#include "lib/io/pipeline.h"

enum { VISITED_BYTES = 1 << 20 };

/* Text that must hold more bases than a sequence may have, at any usual width of lines. */
#define MAX_RECORD_BYTES (MAX_SEQUENCE_BASES / 10 * 11)

typedef struct {
    InputBlock *block;
    uint64_t offset; /* of the block in the input */
} HeldBlock;

typedef struct {
    InputBlock *block;
    size_t start, length;
} TextSpan;

/* A record runs from its start to the next. Once the input has ended well, its end counts as a start. */
struct SequenceReader {
    BlockReader *blocks;
    Framer framer;
    size_t first_start; /* of the framer's: the first coming record's */
    Buffer held;        /* the blocks that the coming records lie in */
    size_t first_held;
    uint64_t taken_bytes, taken_records;
    bool has_ended, has_failed;
    Error fault; /* for when the records before it are taken */
};

static SequenceReader *reader_of(BlockReader *blocks) {
    SequenceReader *reader = blocks ? allocate(1, sizeof *reader) : NULL;
    if (reader)
        reader->blocks = blocks;
    return reader;
}

SequenceReader *sequences_open(const char *path, Error *error) {
    return reader_of(blocks_open(path, (ByteRange){0}, mark_records, error));
}

int sequences_open_both(const char *const paths[2], SequenceReader *readers[2], Error *error) {
    BlockReader *blocks[2];
    const int status = blocks_open_both(paths, mark_records, blocks, error);
    readers[0] = reader_of(blocks[0]);
    readers[1] = reader_of(blocks[1]);
    return status;
}

static HeldBlock *held_block(const SequenceReader *reader, size_t index) {
    return (HeldBlock *)reader->held.data + reader->first_held + index;
}

static size_t held_count(const SequenceReader *reader) {
    return reader->held.length / sizeof(HeldBlock) - reader->first_held;
}

void sequences_close(SequenceReader *reader) {
    if (!reader)
        return;
    for (size_t i = 0; i < held_count(reader); i++)
        block_release(held_block(reader, i)->block);
    buffer_free(&reader->held);
    buffer_free(&reader->framer.starts);
    blocks_close(reader->blocks);
    free(reader);
}

const char *sequences_name(const SequenceReader *reader) {
    return blocks_name(reader->blocks);
}

bool sequences_are_bam(const SequenceReader *reader) {
    return blocks_kind(reader->blocks) == SOURCE_BAM;
}

static uint64_t start_of(const SequenceReader *reader, size_t index) {
    return ((const uint64_t *)reader->framer.starts.data)[reader->first_start + index];
}

static size_t start_count(const SequenceReader *reader) {
    return reader->framer.starts.length / sizeof(uint64_t) - reader->first_start;
}

/* Of the coming records, those whose end is known. */
static size_t whole_count(const SequenceReader *reader) {
    return max_size(start_count(reader), 1) - 1;
}

/* Drops the first *first items, once they are half of the list. */
static void drop_taken(Buffer *list, size_t *first, size_t size) {
    if (*first == 0 || 2 * *first * size < list->length)
        return;
    list->length -= *first * size;
    memmove(list->data, list->data + *first * size, list->length);
    *first = 0;
}

/* The fault's cause is in reader->fault already. A last record is given to the parser if that can say more. */
static void end_input(SequenceReader *reader, bool gives_last_record, bool has_failed) {
    const uint64_t number = reader->taken_records + max_size(start_count(reader), 1);
    if (has_failed)
        error_format(&reader->fault, "%s: record %" PRIu64 ": %s", sequences_name(reader), number,
                     reader->fault.message);
    if (gives_last_record)
        buffer_append(&reader->framer.starts, &reader->framer.offset, sizeof(uint64_t));
    reader->has_ended = true;
    reader->has_failed = has_failed;
}

static int check_limits(const SequenceReader *reader, Error *error) {
    const Framer *framer = &reader->framer;
    if (framer->line_bytes > MAX_LINE_BYTES)
        return error_set(error, "a line is longer than %d MB", MAX_LINE_BYTES >> 20);
    const uint64_t last = start_count(reader) ? start_of(reader, start_count(reader) - 1) : 0;
    return framer->offset - last > MAX_RECORD_BYTES ? error_set(error, TOO_MANY_BASES) : 0;
}

static void frame_next_block(SequenceReader *reader) {
    InputBlock *block = NULL;
    const int got = blocks_next(reader->blocks, &block, &reader->fault);
    if (got <= 0) {
        end_input(reader, got == 0,
                  got < 0 || blocks_check_end(reader->blocks, reader->framer.has_fastq, &reader->fault) < 0);
        return;
    }
    drop_taken(&reader->framer.starts, &reader->first_start, sizeof(uint64_t));
    drop_taken(&reader->held, &reader->first_held, sizeof(HeldBlock));
    buffer_append(&reader->held, &(HeldBlock){block, reader->framer.offset}, sizeof(HeldBlock));
    framer_add(&reader->framer, block);
    if (reader->framer.phase == IN_NO_FORMAT) {
        error_format(&reader->fault, "this is not FASTA, FASTQ or BAM");
        end_input(reader, true, true);
    } else if (check_limits(reader, &reader->fault) < 0) {
        end_input(reader, false, true);
    }
}

ssize_t sequences_ahead(SequenceReader *reader, size_t bytes, size_t most, Error *error) {
    size_t whole = whole_count(reader);
    for (;
         !reader->has_ended && (whole == 0 || (whole < most && start_of(reader, whole) - start_of(reader, 0) < bytes));
         whole = whole_count(reader))
        frame_next_block(reader);
    if (whole == 0)
        return reader->has_failed ? error_set(error, "%s", reader->fault.message) : 0;
    size_t least = 1, count = min_size(whole, most);
    while (least < count) {
        const size_t middle = (least + count) / 2;
        if (start_of(reader, middle) - start_of(reader, 0) < bytes)
            least = middle + 1;
        else
            count = middle;
    }
    return (ssize_t)count;
}

/* The part of [start, end) that lies in a held block, which may be none. */
static TextSpan span_in(const HeldBlock *held, uint64_t start, uint64_t end) {
    const size_t first = min_size(start - min_size(start, held->offset), held->block->length);
    return (TextSpan){held->block, first, min_size(end - min_size(end, held->offset), held->block->length) - first};
}

Sequence sequences_header(const SequenceReader *reader, size_t index, Buffer *text) {
    text->length = 0;
    bool has_ended = false;
    for (size_t i = 0; i < held_count(reader) && !has_ended; i++) {
        const TextSpan span = span_in(held_block(reader, i), start_of(reader, index), start_of(reader, index + 1));
        const char *line = span.block->bytes + span.start, *end = memchr(line, '\n', span.length);
        buffer_append(text, line, end ? (size_t)(end - line) : span.length);
        has_ended = end || text->length > MAX_HEADER_BYTES;
    }
    char *line = buffer_string(text);
    line[strcspn(line, "\r")] = '\0';
    line += strspn(line, BYTE_ORDER_MARK);
    line += *line != '\0';
    return sequence_of_header(line + strspn(line, " \t"));
}

static void release_spans(SequenceBatch *batch) {
    for (size_t i = 0; i < batch->spans.length / sizeof(TextSpan); i++)
        block_release(((TextSpan *)batch->spans.data)[i].block);
    batch->spans.length = 0;
}

void sequences_take(SequenceReader *reader, size_t count, SequenceBatch *batch) {
    const uint64_t start = reader->taken_bytes, end = count ? start_of(reader, count) : start;
    release_spans(batch);
    batch->count = count;
    batch->bytes = end - start;
    batch->before = reader->taken_records;
    batch->file = sequences_name(reader);
    batch->is_graph = reader->framer.phase == IN_GFA;
    batch->links.length = 0;
    while (held_count(reader) && held_block(reader, 0)->offset < end) {
        const TextSpan span = span_in(held_block(reader, 0), start, end);
        buffer_append(&batch->spans, &span, sizeof span);
        batch->fraction = span.block->fraction;
        if (span.start + span.length < span.block->length) {
            block_hold(span.block);
            break;
        }
        reader->first_held++;
    }
    reader->first_start += count;
    reader->taken_records += count;
    reader->taken_bytes = end;
}

/* Each block is let go once it is copied, so a chromosome is held only once. */
static void join_spans(SequenceBatch *batch) {
    Buffer *text = &batch->text;
    text->length = 0;
    prefer_huge_pages(buffer_reserve(text, batch->bytes + 1), batch->bytes);
    for (TextSpan *span = (TextSpan *)batch->spans.data; (char *)span < batch->spans.data + batch->spans.length;
         span++) {
        buffer_append(text, span->block->bytes + span->start, span->length);
        block_release(span->block);
    }
    batch->spans.length = 0;
    if (text->length && text->data[text->length - 1] != '\n')
        buffer_char(text, '\n');
}

int sequences_parse(SequenceBatch *batch, Error *error) {
    if (batch->spans.length == 0)
        return 0;
    join_spans(batch);
    RecordParser parser = {batch->text.data, batch->text.data + batch->text.length, batch->file, batch->before,
                           batch->is_graph ? &batch->links : NULL};
    int got = 1;
    for (batch->count = 0; got > 0; batch->count += got > 0) {
        if (batch->count == batch->capacity)
            batch->records = grow(batch->records, &batch->capacity, batch->count + 1, sizeof(Sequence));
        got = record_parse(&parser, &batch->records[batch->count], error);
    }
    return got;
}

static int take_ahead(SequenceReader *reader, SequenceBatch *batch, size_t bytes, Error *error) {
    const ssize_t count = sequences_ahead(reader, bytes, SIZE_MAX, error);
    sequences_take(reader, count > 0 ? (size_t)count : 0, batch);
    return count < 0 ? -1 : count > 0;
}

int sequences_read(SequenceReader *reader, SequenceBatch *batch, size_t bytes, Error *error) {
    const int got = take_ahead(reader, batch, bytes, error);
    return got > 0 && sequences_parse(batch, error) < 0 ? -1 : got;
}

void sequence_batch_free(SequenceBatch *batch) {
    release_spans(batch);
    buffer_free(&batch->spans);
    buffer_free(&batch->text);
    buffer_free(&batch->links);
    free(batch->records);
    *batch = (SequenceBatch){0};
}

typedef struct {
    SequenceReader *reader;
    SequenceVisitor *visit;
    void *context;
} SequenceVisit;

static int take_to_visit(void *context, void *batch, Error *error) {
    return take_ahead(((SequenceVisit *)context)->reader, batch, VISITED_BYTES, error);
}

static int parse_to_visit(void *context, void *batch, int worker, Error *error) {
    (void)context;
    (void)worker;
    return sequences_parse(batch, error);
}

static int visit_batch(void *context, void *data, Error *error) {
    const SequenceVisit *visit = context;
    const SequenceBatch *batch = data;
    for (size_t i = 0; i < batch->count; i++)
        if (visit->visit(visit->context, &batch->records[i], error) < 0)
            return -1;
    return 0;
}

static void release_visited(void *batch) {
    sequence_batch_free(batch);
}

size_t sequence_batch_weigh(const void *batch) {
    return ((const SequenceBatch *)batch)->bytes;
}

int sequences_each(SequenceReader *reader, SequenceVisitor *visit, void *context, Error *error) {
    SequenceVisit state = {reader, visit, context};
    const Pipeline pipeline = {&state,      sizeof(SequenceBatch), take_to_visit,       parse_to_visit,
                               visit_batch, release_visited,       sequence_batch_weigh};
    return pipeline_run(pool_shared(), &pipeline, error);
}

int sequences_visit_range(const char *path, ByteRange range, SequenceVisitor *visit, void *context, Error *error) {
    SequenceReader *reader = reader_of(blocks_open(path, range, mark_records, error));
    const int status = reader ? sequences_each(reader, visit, context, error) : -1;
    sequences_close(reader);
    return status;
}
