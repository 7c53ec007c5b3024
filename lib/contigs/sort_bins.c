#include "lib/contigs/sort_bins.h"

#include <stdlib.h>

#include "lib/contigs/bins.h"
#include "lib/io/new_folder.h"

typedef struct {
    const BinSortOptions *options;
    Cleaner cleaner;
    BinCalls calls;
    Bins *bins;
    NewFolder *folder;
} BinSorting;

static int add_text(BinSorting *run, const char *subfolder, const char *name, Buffer *text, Error *error) {
    if (text->length == 0)
        return 0;
    char *path = text_printf("%s%s%s.fa%s", subfolder, *subfolder ? "/" : "", name, run->options->gzip ? ".gz" : "");
    const int status = new_folder_append(run->folder, path, text, error);
    free(path);
    return status;
}

static int add_unbinned(BinSorting *run, const Sequence *contig, Error *error) {
    ContigCall call;
    const Region *regions = NULL;
    if (call_finder_find(run->cleaner.calls, contig, &call, &regions, error) < 0)
        return -1;
    sequence_format_fasta(contig, &run->cleaner.kept);
    return add_text(run, "", "unbinned", &run->cleaner.kept, error);
}

static int sort_contig(void *context, const Sequence *contig, Error *error) {
    BinSorting *run = context;
    int bin = -1;
    if (bins_find(run->bins, contig->header, contig->name_length, &bin, error) < 0)
        return -1;
    if (bin < 0)
        return add_unbinned(run, contig, error);
    const char *name = bins_names(run->bins)->texts[bin];
    const int row = names_find(&run->calls.names, name);
    if (row < 0)
        return error_set(error, "%s: has no row for bin \"%s\"; is it the table of these bins?",
                         run->options->bin_calls, name);
    if (strchr(name, '/') || *name == '.')
        return error_set(error, "%s: the bin \"%s\" cannot name a file; rename it without a / or a dot at its start",
                         run->options->bins, name);
    const ContigClass class = run->calls.calls[row].class;
    if (cleaner_add(&run->cleaner, contig, class, error) < 0 ||
        add_text(run, class_name(class), name, &run->cleaner.kept, error) < 0)
        return -1;
    return add_text(run, "removed", name, &run->cleaner.removed, error);
}

static int sort_assembly(BinSorting *run, Error *error) {
    const BinSortOptions *options = run->options;
    SequenceReader *contigs = sequences_open(options->cleaning.contigs, error);
    int status = contigs && (run->bins = bins_open(options->bins, &options->run.progress, error)) ? 0 : -1;
    if (status == 0)
        status = sequences_each(contigs, sort_contig, run, error);
    if (status == 0)
        status = call_finder_finish(run->cleaner.calls, contigs, error);
    sequences_close(contigs);
    return status < 0 ? -1 : bins_check_seen(run->bins, error);
}

/* The calls may be those of the whole assembly, so spare rows are no fault. */
static int sort_files(BinSorting *run, Error *error) {
    FileList files = {0};
    int status = folder_list_sequences(run->options->bins, &run->options->run.progress, &files, error);
    run->bins = bins_of_files(&files);
    for (size_t i = 0; i < files.count && status == 0; i++)
        if ((status = bins_select(run->bins, &files, i, error)) == 0)
            status = sequences_visit(files.paths[i], sort_contig, run, error);
    file_list_free(&files);
    return status;
}

int sort_bins(const BinSortOptions *options, CleanCounts *counts, Error *error) {
    BinSorting run = {.options = options};
    int status = cleaner_open(&run.cleaner, &options->cleaning, error);
    if (status == 0)
        status = bin_calls_read(&run.calls, options->bin_calls, error);
    if (status == 0 && !(run.folder = new_folder_open(options->run.output, error)))
        status = -1;
    if (status == 0)
        status = options->cleaning.contigs ? sort_assembly(&run, error) : sort_files(&run, error);
    if (status == 0)
        status = new_folder_commit(run.folder, error);
    *counts = run.cleaner.counts;
    new_folder_free(run.folder);
    bins_free(run.bins);
    bin_calls_free(&run.calls);
    cleaner_close(&run.cleaner);
    return status;
}
