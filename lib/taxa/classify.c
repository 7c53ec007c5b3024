#include "lib/taxa/classify.h"

int call_sink_open(CallSink *sink, const char *path, const Taxonomy *taxonomy, CallColumns last_columns,
                   RankCounts *counts, Error *error) {
    *counts = (RankCounts){0};
    *sink = (CallSink){taxonomy, call_writer_create(taxonomy, last_columns), output_open(path, error), counts};
    Buffer header = {0};
    call_writer_header(sink->writer, &header);
    int status = sink->output ? output_drain(sink->output, &header, error) : -1;
    buffer_free(&header);
    return status;
}

void call_sink_close(CallSink *sink) {
    output_free(sink->output);
    call_writer_free(sink->writer);
}

void call_rows_add(CallRows *rows, const CallSink *sink, const char *id, size_t id_length, const ReadCall *call,
                   const float *probabilities) {
    call_writer_row(sink->writer, id, id_length, call, probabilities, &rows->text);
    rows->counts.at_rank[sink->taxonomy->taxa[call->taxon].rank]++;
    rows->counts.total++;
}

int call_sink_write(CallSink *sink, CallRows *rows, Error *error) {
    sink->counts->total += rows->counts.total;
    for (int rank = 0; rank < RANK_COUNT; rank++)
        sink->counts->at_rank[rank] += rows->counts.at_rank[rank];
    rows->counts = (RankCounts){0};
    return output_drain(sink->output, &rows->text, error);
}
