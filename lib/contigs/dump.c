#include <stdlib.h>

#include "lib/contigs/kmerize.h"

static void format_header(const FeatureSpec *spec, Buffer *text) {
    Counter *counter = counter_create(spec);
    buffer_text(text, "sequence_id\tstart\tend");
    for (size_t column = 0; column < feature_columns(spec); column++) {
        char name[COLUMN_NAME_BYTES];
        counter_column_name(counter, column, name);
        buffer_format(text, "\t%s", name);
    }
    buffer_char(text, '\n');
    counter_free(counter);
}

static void format_values(const StreamHeader *header, const Fragment *fragment, Buffer *text) {
    size_t columns = feature_columns(&header->spec);
    for (size_t column = 0; column < columns; column++) {
        uint16_t count = fragment->counts[column];
        buffer_char(text, '\t');
        if (header->idf && count && column < weighted_columns(&header->spec))
            buffer_format(text, "%.7g", (double)count * header->idf[column] / fragment->norm);
        else
            buffer_unsigned(text, count);
    }
    buffer_char(text, '\n');
}

static int dump_block(const StreamHeader *header, const StreamBlock *block, Output *output, Error *error) {
    size_t columns = feature_columns(&header->spec);
    Fragment fragment = {.counts = allocate(columns, sizeof *fragment.counts)};
    Buffer text = {0};
    int status = 0;
    for (const StreamRecord *record = block->records; record < block->records + block->record_count; record++)
        for (size_t index = 0; index < record->fragment_count && status == 0; index++) {
            Span span = fragment_span(&header->spec, record->length, index);
            buffer_append(&text, block->bytes.data + record->id_offset, record->id_length);
            buffer_format(&text, "\t%zu\t%zu", span.start, span.end);
            stream_block_fragment(block, record->first_fragment + index, columns, &fragment);
            format_values(header, &fragment, &text);
            status = output_drain(output, &text, error);
        }
    buffer_free(&text);
    free(fragment.counts);
    return status;
}

int stream_dump(StreamReader *reader, const char *path, Error *error) {
    Output *output = output_open(path, error);
    if (!output)
        return -1;
    Buffer text = {0};
    format_header(&stream_header(reader)->spec, &text);
    int status = output_drain(output, &text, error);
    buffer_free(&text);
    StreamBlock block = {0};
    while (status == 0 && (status = stream_read(reader, &block, error)) > 0)
        status = dump_block(stream_header(reader), &block, output, error);
    if (status == 0)
        status = output_commit(output, error);
    output_free(output);
    stream_block_free(&block);
    return status;
}
