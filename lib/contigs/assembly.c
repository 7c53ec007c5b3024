#include "lib/contigs/assembly.h"

#include <math.h>

enum { BED_MAX_SCORE = 1000 };

typedef struct {
    const AssemblyOptions *options;
    ContigClassifier *classifier;
    Results results;
} AssemblyRun;

static CalledContigs called_contigs(Classified *batch) {
    return (CalledContigs){batch->calls, batch->contigs.records, batch->contigs.count, &batch->rows, &batch->classes};
}

static void format_batch(void *context, Classified *batch) {
    const AssemblyRun *run = context;
    results_prepare(&run->results, called_contigs(batch));
    for (size_t i = 0; i < batch->window_count; i++) {
        const WindowCall *window = &batch->windows[i];
        buffer_format(&batch->window_rows, "%.*s\t%zu\t%zu\t%s\t%ld\n", (int)window->call.id_length, window->call.id,
                      window->span.start, window->span.end, class_name(final_class(&window->call)),
                      lrintf(BED_MAX_SCORE * final_probability(&window->call)));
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
    if (status == 0 && first)
        status = results_open(&run->results, run->classifier->stages[0]->classes.count > P_VIRUS, error);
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
