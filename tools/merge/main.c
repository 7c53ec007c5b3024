#include "lib/contigs/outputs_table.h"
#include "lib/contigs/results.h"

/* Stage 2 has a row for each candidate of stage 1, in the same order, so ids need not be unique. */
static int take_second_stage(const OutputsTable *first, OutputsTable *second, ContigCall *call, Error *error) {
    int got = outputs_table_next(second, error);
    if (got < 0)
        return -1;
    if (got == 0 || strcmp(second->id, first->id) != 0 || second->length != first->length)
        return table_error(second->table, error,
                           "expected the row of \"%s\"; stage 2 must be run on `diadem split --candidates %s`",
                           first->id, table_name(first->table));
    if (second->is_short)
        return table_error(second->table, error, "\"%s\" was too short for stage 2; run that stage without -m",
                           second->id);
    memcpy(call->second_outputs, second->outputs, sizeof call->second_outputs);
    return 0;
}

static int merge(OutputsTable *first, OutputsTable *second, Report *report, Error *error) {
    int got = 0;
    while ((got = outputs_table_next(first, error)) > 0) {
        ContigCall call = {first->id, strlen(first->id), first->length, .first = CLASS_SHORT};
        memcpy(call.first_outputs, first->outputs, sizeof call.first_outputs);
        if (outputs_table_is_candidate(first) && take_second_stage(first, second, &call, error) < 0)
            return -1;
        if (!first->is_short)
            call.first = stage_call(1, call.first_outputs, report->cutoffs[0]);
        call.second = stage_call(2, call.second_outputs, report->cutoffs[1]);
        if (report_add(report, &call, error) < 0)
            return -1;
    }
    if (got == 0 && (got = outputs_table_next(second, error)) > 0)
        return table_error(second->table, error, "\"%s\" is no candidate in %s", second->id, table_name(first->table));
    return got < 0 ? -1 : report_finish(report, error);
}

int main(int argc, char **argv) {
    ReportOptions given = {0};
    const Option options[] = {REPORT_OPTIONS(given), {0}};
    const Command command = {
        .name = "diadem merge",
        .arguments = "STAGE1.tsv STAGE2.tsv",
        .about = "Joins the two tables of `diadem mlp predict` and applies the cutoffs (0.2 to 0.99).",
        .example = "diadem merge -p 0.65 stage1.tsv stage2.tsv > calls.tsv",
        .min_arguments = 2,
        .max_arguments = 2,
        .options = options,
    };
    Call call = cli_parse(&command, argc, argv);
    Report report = report_create(&call, &given);
    Error error;
    OutputsTable first = {0};
    OutputsTable second = {0};
    int status = outputs_table_open(&first, call.arguments[0], 1, &error) < 0 ||
                         outputs_table_open(&second, call.arguments[1], 2, &error) < 0 ||
                         report_open(&report, &given, &error) < 0 || merge(&first, &second, &report, &error) < 0
                     ? -1
                     : output_commit_all(report.outputs, REPORT_OUTPUTS, &error);
    if (status == 0)
        report_summarise(&report, &call);
    report_free(&report);
    table_close(first.table);
    table_close(second.table);
    return cli_exit_status(&call, status, &error);
}
