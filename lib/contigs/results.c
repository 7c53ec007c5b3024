#include "lib/contigs/results.h"

#include "lib/contigs/table.h"

enum { FLUSH_BYTES = 64 << 10 };

int results_open(Results *results, Error *error) {
    if (results->options.bins && !results->bins && !(results->bins = bins_open(results->options.bins, error)))
        return -1;
    for (int i = 0; i < RESULT_FILES; i++)
        if (results->options.paths[i] && !(results->outputs[i] = output_open(results->options.paths[i], error)))
            return -1;
    if (results->outputs[RESULT_CONTIGS])
        buffer_text(&results->text, CALLS_HEADER);
    return 0;
}

int results_add(Results *results, const ContigCall *call, Error *error) {
    results->summary.contigs[final_class(call)]++;
    results->summary.bases[final_class(call)] += call->length;
    if (results->bins && bins_add(results->bins, call, error) < 0)
        return -1;
    if (!results->outputs[RESULT_CONTIGS])
        return 0;
    contig_call_format(call, &results->text);
    return results->text.length < FLUSH_BYTES ? 0
                                              : output_drain(results->outputs[RESULT_CONTIGS], &results->text, error);
}

int results_finish(Results *results, Error *error) {
    if (results->outputs[RESULT_CONTIGS] && output_drain(results->outputs[RESULT_CONTIGS], &results->text, error) < 0)
        return -1;
    if (!results->bins)
        return 0;
    if (bins_format(results->bins, results->options.cutoffs, &results->text, error) < 0)
        return -1;
    return output_drain(results->outputs[RESULT_BINS], &results->text, error);
}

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

static int merge_rows(Results *results, ContigTable *first, ContigTable *second, Error *error) {
    ContigCall call;
    int got = 0;
    while ((got = contig_table_next(first, &call, error)) > 0) {
        if (is_candidate(&call) && take_second_stage(first, second, &call, error) < 0)
            return -1;
        if (call.first != CLASS_SHORT)
            call.first = stage_call(1, call.first_outputs, results->options.cutoffs[0]);
        call.second = stage_call(2, call.second_outputs, results->options.cutoffs[1]);
        if (results_add(results, &call, error) < 0)
            return -1;
    }
    if (got == 0 && (got = contig_table_next(second, &call, error)) > 0)
        return table_error(second->table, error, "\"%s\" is no candidate in %s", call.id, table_name(first->table));
    return got < 0 ? -1 : results_finish(results, error);
}

int results_merge(Results *results, const char *stage1, const char *stage2, Error *error) {
    ContigTable first = {0}, second = {0};
    int status = contig_table_open(&first, stage1, TABLE_OF_STAGE_1, error);
    if (status == 0)
        status = contig_table_open(&second, stage2, TABLE_OF_STAGE_2, error);
    if (status == 0)
        status = results_open(results, error);
    if (status == 0)
        status = merge_rows(results, &first, &second, error);
    if (status == 0)
        status = output_commit_all(results->outputs, RESULT_FILES, error);
    table_close(first.table);
    table_close(second.table);
    return status;
}

void results_free(Results *results) {
    for (int i = 0; i < RESULT_FILES; i++)
        output_free(results->outputs[i]);
    bins_free(results->bins);
    buffer_free(&results->text);
}
