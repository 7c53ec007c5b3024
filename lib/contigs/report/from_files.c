/* report_of_files */
#include "lib/contigs/call_finder.h"
#include "lib/contigs/depth.h"
#include "lib/contigs/report/report.h"
#include "lib/io/output.h"

typedef struct {
    Report *report;
    CallFinder *calls;
    DepthTable depths;
} ReportRun;

static int add_contig(void *context, const Sequence *contig, Error *error) {
    ReportRun *run = context;
    ContigCall call;
    const Region *regions = NULL;
    if (call_finder_find(run->calls, contig, &call, &regions, error) < 0)
        return -1;
    contig_measure(&call, contig);
    if (depth_table_apply(&run->depths, &call, error) < 0)
        return -1;
    report_add(run->report, &call, final_class(&call), regions);
    return 0;
}

static int gather(ReportRun *run, SequenceReader *contigs, Error *error) {
    run->report = report_create(sequences_name(contigs));
    if (sequences_each(contigs, add_contig, run, error) < 0 || call_finder_finish(run->calls, contigs, error) < 0)
        return -1;
    return depth_table_finish(&run->depths, error);
}

int report_of_files(const ReportFiles *files, const char *path, Error *error) {
    BinCalls bins = {0};
    SequenceReader *contigs = sequences_open(files->contigs, error);
    ReportRun run = {.calls = contigs ? call_finder_open(files->calls, files->regions, false, error) : NULL};
    int status = run.calls ? 0 : -1;
    if (status == 0 && files->bin_calls)
        status = bin_calls_read(&bins, files->bin_calls, error);
    if (status == 0 && files->depth)
        status = depth_table_read(&run.depths, files->depth, error);
    if (status == 0)
        status = gather(&run, contigs, error);
    if (status == 0) {
        Buffer page = {0};
        report_format(run.report, &bins, files->regions != NULL, &page);
        status = output_save(&path, &page, 1, error);
    }
    report_free(run.report);
    depth_table_free(&run.depths);
    call_finder_close(run.calls);
    bin_calls_free(&bins);
    sequences_close(contigs);
    return status;
}
