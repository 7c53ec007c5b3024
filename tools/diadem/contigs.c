#include "tools/diadem/contigs.h"

#include <math.h>

#include "lib/contigs/classify.h"
#include "lib/contigs/results.h"
#include "lib/contigs/split.h"

enum { BED_MAX_SCORE = 1000 };
enum { WINDOWS_FILE = CLASS_COUNT, EXTRA_FILES };

typedef struct {
    ReportOptions report_options;
    const char *split, *windows;
    bool gzip;
    Report report;
    Output *files[EXTRA_FILES + REPORT_OUTPUTS]; /* by class, then the windows; the report's join them for the commit */
    Buffer bed;
} Run;

static int write_batch(void *context, const Classified *batch, Error *error) {
    Run *run = context;
    for (size_t i = 0; i < batch->contigs.count; i++)
        if (report_add(&run->report, &batch->calls[i], error) < 0 ||
            (run->split &&
             write_fasta(run->files[final_class(&batch->calls[i])], &batch->contigs.records[i], error) < 0))
            return -1;
    for (size_t i = 0; i < batch->window_count; i++) {
        const Window *window = &batch->windows[i];
        buffer_format(&run->bed, "%.*s\t%zu\t%zu\t%s\t%ld\n", (int)window->call.id_length, window->call.id,
                      window->span.start, window->span.end, class_name(final_class(&window->call)),
                      lrintf(BED_MAX_SCORE * final_probability(&window->call)));
    }
    return run->windows ? output_drain(run->files[WINDOWS_FILE], &run->bed, error) : 0;
}

static int open_outputs(Run *run, Error *error) {
    if (run->split && class_files_open(run->files, run->split, run->gzip, error) < 0)
        return -1;
    if (run->windows && !(run->files[WINDOWS_FILE] = output_open(run->windows, error)))
        return -1;
    return report_open(&run->report, &run->report_options, error);
}

/* Outputs are opened after the first input, so that one which names it is refused before any work. */
static int classify_file(Run *run, Classifier *classifier, const char *path, bool first, Progress *progress,
                         Error *error) {
    SequenceReader *reader = sequences_open(path, error);
    int status = !reader || (first && open_outputs(run, error) < 0)
                     ? -1
                     : classifier_run(classifier, reader, progress, write_batch, run, error);
    sequences_close(reader);
    return status;
}

static int classify_bin_files(Run *run, Classifier *classifier, Progress *progress, Error *error) {
    FileList files = {0};
    int status = folder_list_sequences(run->report_options.bins, &files, error);
    run->report.bins = bins_of_files(&files);
    for (size_t i = 0; i < files.count && status == 0; i++) {
        progress_update(progress, i, (double)i / (double)files.count);
        bins_select(run->report.bins, files.names[i]);
        status = classify_file(run, classifier, files.paths[i], i == 0, NULL, error);
    }
    file_list_free(&files);
    return status;
}

static int classify(Run *run, const Call *call, const ClassifierSettings *settings, Error *error) {
    bool bins_are_input = call->argument_count == 0 && run->report_options.bins && is_folder(run->report_options.bins);
    const char *input = bins_are_input ? NULL : cli_input(call, 0);
    Classifier *classifier = classifier_open(settings, error);
    if (!classifier)
        return -1;
    Progress progress = progress_start(call, input ? "contigs" : "bins");
    int status = input ? classify_file(run, classifier, input, true, &progress, error)
                       : classify_bin_files(run, classifier, &progress, error);
    progress_end(&progress);
    classifier_close(classifier);
    if (status < 0 || report_finish(&run->report, error) < 0)
        return -1;
    memcpy(run->files + EXTRA_FILES, run->report.outputs, sizeof run->report.outputs);
    return output_commit_all(run->files, EXTRA_FILES + REPORT_OUTPUTS, error);
}

int contigs_main(int argc, char **argv) {
    Run run = {0};
    ClassifierSettings settings = {.min_length = -1, .guarded_cutoffs = {DEFAULT_CUTOFF, DEFAULT_CUTOFF}};
    long k[2] = {0};
    const Option options[] = {
        {"min-length", 'm', "N", "call shorter contigs `short` [1000; 3000 with Tiara's weights]",
         .integer = &settings.min_length, .max = UINT32_MAX},
        REPORT_OPTIONS(run.report_options),
        {"split", 0, "DIR", "also write a FASTA file for each class", .text = &run.split},
        {"gzip", 0, NULL, "compress those files", .flag = &run.gzip},
        {"windows", 0, "BED", "also write each fragment's call as a BED track", .text = &run.windows},
        MODEL_OPTION(&settings.model),
        {"k1", 0, "K", "the k of stage 1, if the model has several [the largest]", .integer = &k[0], .min = 1,
         .max = MAX_K},
        {"k2", 0, "K", "the same for stage 2", .integer = &k[1], .min = 1, .max = MAX_K},
        EXACT_OPTION(&settings.exact),
        {0},
    };
    const Command command = {
        .name = "diadem contigs",
        .arguments = "[CONTIGS]",
        .about = "Calls each contig bacteria, archaea, eukarya, mitochondrion or plastid. One that is in doubt is\n"
                 "prokarya, organelle or unknown. CONTIGS may be gzipped, and left out if --bins names a folder.",
        .example = "diadem contigs --split classes -o calls.tsv assembly.fa.gz",
        .max_arguments = 1,
        .options = options,
    };
    Call call = cli_parse(&command, argc, argv);
    run.report = report_create(&call, &run.report_options);
    for (int i = 0; i < 2; i++) {
        settings.k[i] = (int)k[i];
        settings.cutoffs[i] = run.report.cutoffs[i];
    }
    settings.windows = run.windows != NULL;
    settings.threads = call.threads;

    Error error;
    int status = classify(&run, &call, &settings, &error);
    if (status == 0)
        report_summarise(&run.report, &call);
    for (int i = 0; i < EXTRA_FILES; i++)
        output_free(run.files[i]);
    report_free(&run.report);
    buffer_free(&run.bed);
    return cli_exit_status(&call, status, &error);
}
