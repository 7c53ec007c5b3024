#include "lib/contigs/results.h"

#include "lib/contigs/settle.h"
#include "lib/io/pipeline.h"

const char *const PRIOR_NAMES[] = {"sample", "equal", NULL};

int results_open(Results *results, const char *input, bool model_knows_virus, Error *error) {
    ResultOptions *options = &results->options;
    if (options->prior == PRIOR_OF_MODEL)
        options->prior = model_knows_virus ? PRIOR_SAMPLE : PRIOR_EQUAL;
    results->input = input;
    results->always_waits = options->prior == PRIOR_SAMPLE || options->read_model || results->graph;
    results->waiting.folder = options->split;
    if (options->bins && !results->bins && !(results->bins = bins_open(options->bins, &options->run.progress, error)))
        return -1;
    if (options->depth && depth_table_read(&results->depths, options->depth, error) < 0)
        return -1;
    if (options->read_model && !(results->namer = namer_open(options->read_model, options->read_engine, error)))
        return -1;
    if (options->paths[RESULT_REPORT])
        results->report = report_create(input);
    if (options->split && class_files_open(results->outputs + RESULT_PATHS, options->split, options->gzip, error) < 0)
        return -1;
    for (int i = 0; i < RESULT_PATHS; i++)
        if (options->paths[i] && !(results->outputs[i] = output_open(options->paths[i], error)))
            return -1;
    return 0;
}

static int write_text(Results *results, int result, const char *text, size_t length, Error *error) {
    return results->outputs[result] ? output_write(results->outputs[result], text, length, error) : 0;
}

/* They wait for the first row, so that a run which fails at once writes nothing. */
static int write_headers(Results *results, Error *error) {
    if (results->has_header)
        return 0;
    results->has_header = true;
    Buffer header = {0};
    buffer_format(&header, CALLS_HEADER "%s%s\n", results->graph ? "\tfrom_neighbours" : "",
                  results->namer ? TAXON_COLUMNS : "");
    const int status = write_text(results, RESULT_CONTIGS, header.data, header.length, error);
    buffer_free(&header);
    return status < 0 ? -1 : write_text(results, RESULT_COLOURS, COLOURS_HEADER, strlen(COLOURS_HEADER), error);
}

static int drain_rows(Results *results, int result, Buffer *rows, Error *error) {
    return rows->length ? output_drain(results->outputs[result], rows, error) : 0;
}

static int write_contigs(Results *results, CalledContigs batch, Error *error) {
    for (size_t i = 0, region = 0; i < batch.count; region += batch.calls[i++].region_count) {
        const ContigClass class = (ContigClass)batch.settled->classes.data[i];
        contig_summary_add(&results->summary, &batch.calls[i], class);
        if (results->report)
            report_add(results->report, &batch.calls[i], class, regions_from(batch, region));
        if (results->options.split && write_fasta(results->outputs[RESULT_PATHS + class], &batch.contigs[i], error) < 0)
            return -1;
    }
    if (write_headers(results, error) < 0 || drain_rows(results, RESULT_CONTIGS, &batch.settled->rows, error) < 0 ||
        drain_rows(results, RESULT_REGIONS, &batch.settled->region_rows, error) < 0)
        return -1;
    return drain_rows(results, RESULT_COLOURS, &batch.settled->colour_rows, error);
}

static bool must_wait(const Results *results, CalledContigs batch) {
    return results->always_waits || batch.links;
}

void results_prepare(const Results *results, CalledContigs batch) {
    for (size_t i = 0; i < batch.count && results->options.paths[RESULT_REPORT]; i++)
        contig_measure(&batch.calls[i], &batch.contigs[i]);
    if (!must_wait(results, batch))
        settle_contigs(results, batch);
}

static int keep_waiting(Results *results, const ContigCall *call, const Region *regions, const Sequence *contig,
                        Error *error) {
    if (results->options.prior == PRIOR_SAMPLE)
        sample_mix_add(&results->mix, call);
    if (results->graph && graph_add_segment(results->graph, call, error) < 0)
        return -1;
    if (results->outputs[RESULT_COLOURS] && check_colour_name(results, call, error) < 0)
        return -1;
    if (results->namer && namer_ask(results->namer, call, regions, contig->bases, results->graph != NULL, error) < 0)
        return -1;
    return waiting_write(&results->waiting, call, regions, results->options.split ? contig : NULL, error);
}

int results_add(Results *results, CalledContigs batch, Error *error) {
    if (batch.links && !results->graph)
        results->graph = graph_create(results->input);
    if (batch.links)
        graph_add_links(results->graph, batch.links);
    if (results->outputs[RESULT_COLOURS] && !results->graph)
        return error_set(error, "%s: is not a GFA graph, which --bandage needs", results->input);
    for (size_t i = 0, region = 0; i < batch.count; region += batch.calls[i++].region_count) {
        ContigCall *call = &batch.calls[i];
        if (depth_table_apply(&results->depths, call, error) < 0 ||
            (results->bins && bins_add(results->bins, call, error) < 0))
            return -1;
        if (must_wait(results, batch) &&
            keep_waiting(results, call, regions_from(batch, region), &batch.contigs[i], error) < 0)
            return -1;
    }
    return must_wait(results, batch) ? 0 : write_contigs(results, batch, error);
}

static int read_waiting(void *context, void *batch, Error *error) {
    Results *results = context;
    const int got = waiting_read(&results->waiting, batch, error);
    return got > 0 && results->namer &&
                   namer_answer(results->namer, waiting_contigs(batch), results->graph != NULL, error) < 0
               ? -1
               : got;
}

static int settle_waiting(void *results, void *batch, int worker, Error *error) {
    (void)worker;
    (void)error;
    settle_contigs(results, waiting_contigs(batch));
    return 0;
}

static int write_waiting(void *results, void *batch, Error *error) {
    return write_contigs(results, waiting_contigs(batch), error);
}

static int drain_waiting(Results *results, Error *error) {
    sample_mix_fit(&results->mix);
    if (results->graph && graph_settle(results->graph, &results->mix, results->options.cutoffs[0], error) < 0)
        return -1;
    if (results->namer && namer_run(results->namer, results->options.read_threshold, results->options.run, error) < 0)
        return -1;
    const Pipeline pipeline = {results,       sizeof(WaitingBatch), read_waiting, settle_waiting,
                               write_waiting, waiting_release,      waiting_weigh};
    return pipeline_run(results->options.run.pool, &pipeline, error);
}

static int write_bins_and_report(Results *results, Error *error) {
    BinCalls bins = {0};
    Buffer text = {0};
    int status = results->bins ? bins_call(results->bins, results->options.cutoffs, &bins, error) : 0;
    if (status == 0 && results->bins) {
        bin_calls_format(&bins, &text);
        status = output_drain(results->outputs[RESULT_BINS], &text, error);
    }
    if (status == 0 && results->report) {
        report_format(results->report, &bins, true, &text);
        status = output_drain(results->outputs[RESULT_REPORT], &text, error);
    }
    buffer_free(&text);
    bin_calls_free(&bins);
    return status;
}

int results_finish(Results *results, Error *error) {
    if (depth_table_finish(&results->depths, error) < 0 || drain_waiting(results, error) < 0 ||
        write_headers(results, error) < 0 || write_bins_and_report(results, error) < 0)
        return -1;
    return output_commit_all(results->outputs, RESULT_FILES, error);
}

void results_free(Results *results) {
    for (int i = 0; i < RESULT_FILES; i++)
        output_free(results->outputs[i]);
    bins_free(results->bins);
    graph_free(results->graph);
    sample_mix_free(&results->mix);
    spool_free(&results->waiting);
    namer_close(results->namer);
    depth_table_free(&results->depths);
    report_free(results->report);
}
