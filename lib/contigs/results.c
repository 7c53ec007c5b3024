#include "lib/contigs/results.h"

#include <inttypes.h>

enum { FLUSH_BYTES = 64 << 10 };

Report report_create(const Call *call, const ReportOptions *options) {
    Report report = {.cutoffs = {DEFAULT_CUTOFF, DEFAULT_CUTOFF}};
    if (options->cutoffs &&
        cli_numbers(call, "cutoff", options->cutoffs, MIN_CUTOFF, MAX_CUTOFF, report.cutoffs, 2) == 1)
        report.cutoffs[1] = report.cutoffs[0];
    if (options->bin_calls && !options->bins)
        cli_refuse(call, "--bin-calls needs --bins");
    report.paths[REPORT_BINS] = options->bin_calls;
    report.paths[options->bins && !options->bin_calls ? REPORT_BINS : REPORT_CONTIGS] = call->output;
    return report;
}

int report_open(Report *report, const ReportOptions *options, Error *error) {
    if (options->bins && !report->bins && !(report->bins = bins_open(options->bins, error)))
        return -1;
    for (int i = 0; i < REPORT_OUTPUTS; i++)
        if (report->paths[i] && !(report->outputs[i] = output_open(report->paths[i], error)))
            return -1;
    if (report->outputs[REPORT_CONTIGS])
        buffer_text(&report->text, CALLS_HEADER);
    return 0;
}

int report_add(Report *report, const ContigCall *call, Error *error) {
    report->contigs[final_class(call)]++;
    report->bases += call->length;
    if (report->bins && bins_add(report->bins, call, error) < 0)
        return -1;
    if (!report->outputs[REPORT_CONTIGS])
        return 0;
    contig_call_format(call, &report->text);
    return report->text.length < FLUSH_BYTES ? 0 : output_drain(report->outputs[REPORT_CONTIGS], &report->text, error);
}

int report_finish(Report *report, Error *error) {
    if (report->outputs[REPORT_CONTIGS] && output_drain(report->outputs[REPORT_CONTIGS], &report->text, error) < 0)
        return -1;
    if (!report->bins)
        return 0;
    return bins_format(report->bins, report->cutoffs, &report->text, error) < 0
               ? -1
               : output_drain(report->outputs[REPORT_BINS], &report->text, error);
}

void report_summarise(const Report *report, const Call *call) {
    Buffer classes = {0};
    uint64_t contigs = 0;
    for (int c = 0; c < CLASS_COUNT; c++) {
        if (report->contigs[c])
            buffer_format(&classes, "%s %" PRIu64 " %s", contigs ? "," : ":", report->contigs[c],
                          class_name((ContigClass)c));
        contigs += report->contigs[c];
    }
    cli_done(call, "%" PRIu64 " contigs, %.1f Mbp%s", contigs, (double)report->bases / 1e6, buffer_string(&classes));
    buffer_free(&classes);
}

void report_free(Report *report) {
    for (int i = 0; i < REPORT_OUTPUTS; i++)
        output_free(report->outputs[i]);
    bins_free(report->bins);
    buffer_free(&report->text);
}
