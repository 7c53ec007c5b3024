#include "lib/contigs/merge.h"

#include "lib/contigs/table.h"

/* Stage 2 has a row for each candidate of stage 1, in the same order, so ids need not be unique. */
static int take_second_stage(const ContigTable *first, ContigTable *second, ContigCall *call, Error *error) {
    ContigCall row;
    int got = contig_table_next(second, &row, error);
    if (got < 0)
        return -1;
    if (got == 0 || strcmp(row.id, call->id) != 0 || row.length != call->length)
        return table_error(second->table, error,
                           "expected the row of \"%s\"; stage 2 must be run on `diadem split --candidates %s`",
                           call->id, table_name(first->table));
    if (row.first == CLASS_SHORT)
        return table_error(second->table, error, "\"%s\" was too short for stage 2; run that stage without -m", row.id);
    memcpy(call->second_outputs, row.second_outputs, sizeof call->second_outputs);
    return 0;
}

static int merge_rows(Results *results, ContigTable *first, ContigTable *second, SettledBatch *room, Error *error) {
    ContigCall call;
    const CalledContigs one = {&call, 1, &(Sequence){0}, .settled = room};
    int got = 0;
    while ((got = contig_table_next(first, &call, error)) > 0) {
        if (is_candidate(&call) && take_second_stage(first, second, &call, error) < 0)
            return -1;
        if (call.first != CLASS_SHORT)
            call.first = stage_call(1, call.first_outputs, results->options.cutoffs[0]);
        call.second = stage_call(2, call.second_outputs, results->options.cutoffs[1]);
        results_prepare(results, one);
        if (results_add(results, one, error) < 0)
            return -1;
    }
    if (got == 0 && (got = contig_table_next(second, &call, error)) > 0)
        return table_error(second->table, error, "\"%s\" is no candidate in %s", call.id, table_name(first->table));
    return got < 0 ? -1 : results_finish(results, error);
}

int results_merge(Results *results, const char *stage1, const char *stage2, const char *graph, Error *error) {
    ContigTable first = {0}, second = {0};
    SettledBatch room = {0};
    int status = contig_table_open(&first, stage1, TABLE_OF_STAGE_1, error);
    if (status == 0)
        status = contig_table_open(&second, stage2, TABLE_OF_STAGE_2, error);
    if (status == 0 && graph && !(results->graph = graph_of_links(graph, error)))
        status = -1;
    if (status == 0)
        status = results_open(results, table_name(first.table), first.outputs[P_VIRUS] >= 0, error);
    if (status == 0)
        status = merge_rows(results, &first, &second, &room, error);
    settled_batch_free(&room);
    table_close(first.table);
    table_close(second.table);
    return status;
}
