#include "lib/contigs/assembly.h"

#include "lib/io/guard.h"

typedef struct {
    const AssemblyOptions *options;
    ContigClassifier *classifier;
    Results results;
} AssemblyRun;

static CalledContigs called_contigs(Classified *batch) {
    const SequenceBatch *contigs = &batch->contigs;
    return (CalledContigs){batch->calls,
                           contigs->count,
                           contigs->records,
                           (Region *)batch->regions.data,
                           contigs->is_graph ? &contigs->links : NULL,
                           &batch->settled};
}

static void format_batch(void *context, Classified *batch) {
    const AssemblyRun *run = context;
    results_prepare(&run->results, called_contigs(batch));
    for (size_t i = 0; i < batch->window_count; i++) {
        const Region window = region_of_call(&batch->windows[i].call, batch->windows[i].span);
        region_format(&window, &batch->windows[i].call, &batch->window_rows);
        buffer_char(&batch->window_rows, '\n');
    }
}

static int write_batch(void *context, Classified *batch, Error *error) {
    AssemblyRun *run = context;
    if (results_add(&run->results, called_contigs(batch), error) < 0)
        return -1;
    return batch->window_count ? output_drain(run->results.outputs[RESULT_WINDOWS], &batch->window_rows, error) : 0;
}

/* Outputs are opened after the first input, so that one which names it is refused before any work. */
static int classify_file(AssemblyRun *run, const char *path, bool first, const Progress *progress, Error *error) {
    SequenceReader *reader = sequences_open(path, error);
    int status = reader ? 0 : -1;
    const char *input = run->options->input ? input_display_name(path) : run->options->results.bins;
    if (status == 0 && first)
        status = results_open(&run->results, input, run->classifier->stages[0]->classes.count > P_VIRUS, error);
    if (status == 0)
        status =
            classifier_run(run->classifier, reader, progress, &(ClassifiedSink){run, format_batch, write_batch}, error);
    sequences_close(reader);
    return status;
}

static int classify_bin_files(AssemblyRun *run, Error *error) {
    FileList files = {0};
    int status = folder_list_sequences(run->options->results.bins, &run->options->results.run.progress, &files, error);
    run->results.bins = bins_of_files(&files);
    for (size_t i = 0; i < files.count && status == 0; i++) {
        progress_update(&run->options->results.run.progress, "bins", i, (double)i / (double)files.count);
        if ((status = bins_select(run->results.bins, &files, i, error)) == 0)
            status = classify_file(run, files.paths[i], i == 0, &(Progress){0}, error);
    }
    file_list_free(&files);
    return status;
}

int classify_assembly(const AssemblyOptions *options, ContigSummary *summary, Error *error) {
    if (options->input && is_folder(options->input)) {
        *summary = (ContigSummary){0};
        return error_set(
            error,
            "%s: is a folder; name the assembly's FASTA file, or run `diadem contigs --bins FOLDER` for a folder of bins",
            options->input);
    }
    ContigOptions classifier = options->classifier;
    memcpy(classifier.cutoffs, options->results.cutoffs, sizeof classifier.cutoffs);
    classifier.windows = options->results.paths[RESULT_WINDOWS] != NULL;
    classifier.regions = options->results.paths[RESULT_REGIONS] || options->results.paths[RESULT_REPORT];
    AssemblyRun run = {options, classifier_open(&classifier, error), .results.options = options->results};
    int status = -1;
    if (run.classifier)
        status = options->input ? classify_file(&run, options->input, true, &options->results.run.progress, error)
                                : classify_bin_files(&run, error);
    classifier_close(run.classifier);
    if (status == 0)
        status = results_finish(&run.results, error);
    *summary = run.results.summary;
    results_free(&run.results);
    return status;
}
