#include "lib/contigs/bins.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/names.h"
#include "lib/contigs/bin_columns.h"
#include "lib/io/sequences.h"
#include "lib/taxa/lineage.h"

enum { SEEN = -1 };

typedef struct {
    size_t contigs;
    uint64_t bases[CLASS_COUNT];
    double first_sums[FIRST_OUTPUTS], second_sums[SECOND_OUTPUTS]; /* of probability times length */
} Bin;

struct Bins {
    char *path;
    Names names, contigs; /* a contig's value is its bin, or SEEN */
    Bin *bins;
    int selected; /* or -1 */
};

static int add_member(Bins *bins, const char *id, size_t id_length, const char *bin_name, Error *error) {
    int bin = names_add(&bins->names, bin_name, NULL);
    bool is_new = false;
    int contig = names_add_part(&bins->contigs, id, id_length, &is_new);
    if (is_new)
        bins->contigs.values[contig] = bin;
    if (bins->contigs.values[contig] == bin)
        return 0;
    return error_set(error, "contig \"%s\" is in both bin \"%s\" and bin \"%s\"", bins->contigs.texts[contig],
                     bins->names.texts[bins->contigs.values[contig]], bin_name);
}

static bool is_unbinned(const char *bin) {
    return word_index(bin, (const char *const[]){"", "-", "-1", "NA", "N/A", NULL}) >= 0;
}

static int add_row(Bins *bins, const Table *table, BinColumns at, Error *error) {
    const char *name = table_cell(table, at.bin);
    const char *header = table_cell(table, at.contig);
    if (is_unbinned(name) || (at.zero_is_none && strcmp(name, "0") == 0))
        return 0;
    if (!*header)
        return table_error(table, error, "the contig's name is empty");
    if (check_cell_name(name, error) < 0 || add_member(bins, header, strcspn(header, " "), name, error) < 0)
        return table_error(table, error, "%s", error->message);
    return 0;
}

static int read_table(Bins *bins, Error *error) {
    Table *table = table_open(bins->path, NULL, error);
    BinColumns at;
    int status = table ? bin_columns_find(table, &at, error) : -1;
    while (status == 0 && (status = table_next(table, error)) > 0)
        status = add_row(bins, table, at, error);
    table_close(table);
    return status;
}

static int add_to_selected(void *context, const Sequence *contig, Error *error) {
    Bins *bins = context;
    if (add_member(bins, contig->header, contig->name_length, bins->names.texts[bins->selected], error) < 0)
        return error_set(error, "%s: %s", bins->path, error->message);
    return 0;
}

static int read_folder(Bins *bins, const Progress *progress, Error *error) {
    FileList files = {0};
    int status = folder_list_sequences(bins->path, progress, &files, error);
    for (size_t i = 0; i < files.count && status == 0; i++) {
        if ((status = bins_select(bins, &files, i, error)) == 0)
            status = sequences_visit(files.paths[i], add_to_selected, bins, error);
    }
    bins->selected = -1;
    file_list_free(&files);
    return status;
}

Bins *bins_open(const char *path, const Progress *progress, Error *error) {
    Bins *bins = allocate(1, sizeof *bins);
    bins->path = text_copy(path);
    bins->selected = -1;
    if ((is_folder(path) ? read_folder(bins, progress, error) : read_table(bins, error)) < 0) {
        bins_free(bins);
        return NULL;
    }
    bins->bins = allocate(bins->names.count, sizeof *bins->bins);
    return bins;
}

Bins *bins_of_files(const FileList *files) {
    Bins *bins = allocate(1, sizeof *bins);
    bins->bins = allocate(files->count, sizeof *bins->bins);
    return bins;
}

int bins_select(Bins *bins, const FileList *files, size_t file, Error *error) {
    if (check_cell_name(files->names[file], error) < 0)
        return error_set(error, "%s: %s", files->paths[file], error->message);
    bins->selected = names_add(&bins->names, files->names[file], NULL);
    return 0;
}

void bins_free(Bins *bins) {
    if (!bins)
        return;
    free(bins->path);
    names_free(&bins->names);
    names_free(&bins->contigs);
    free(bins->bins);
    free(bins);
}

int bins_find(Bins *bins, const char *id, size_t id_length, int *bin, Error *error) {
    const int contig = (*bin = bins->selected) < 0 ? names_find_part(&bins->contigs, id, id_length) : -1;
    if (contig < 0)
        return 0;
    if (bins->contigs.values[contig] == SEEN)
        return error_set(error, "%s: two contigs are named \"%s\", so it is unclear which is in the bin", bins->path,
                         bins->contigs.texts[contig]);
    *bin = bins->contigs.values[contig];
    bins->contigs.values[contig] = SEEN;
    return 0;
}

const Names *bins_names(const Bins *bins) {
    return &bins->names;
}

int bins_add(Bins *bins, const ContigCall *call, Error *error) {
    int number = -1;
    if (bins_find(bins, call->id, call->id_length, &number, error) < 0)
        return -1;
    if (number < 0)
        return 0;
    Bin *bin = &bins->bins[number];
    bin->contigs++;
    bin->bases[final_class(call)] += call->length;
    for (int i = 0; i < FIRST_OUTPUTS && call->first != CLASS_SHORT; i++)
        bin->first_sums[i] += (double)call->length * call->first_outputs[i];
    for (int i = 0; i < SECOND_OUTPUTS && call->first == CLASS_ORGANELLE; i++)
        bin->second_sums[i] += (double)call->length * call->second_outputs[i];
    return 0;
}

/* The bin is called like one contig, from the length-weighted mean of its contigs' probabilities. */
static ContigCall call_bin(const Bin *bin, const double cutoffs[2]) {
    ContigCall call = {.first = CLASS_SHORT};
    for (int c = 0; c < CLASS_COUNT; c++)
        call.length += bin->bases[c];
    uint64_t classified = call.length - bin->bases[CLASS_SHORT];
    uint64_t organelle = bin->bases[CLASS_ORGANELLE] + bin->bases[CLASS_PLASTID] + bin->bases[CLASS_MITOCHONDRION];
    for (int i = 0; i < FIRST_OUTPUTS && classified; i++)
        call.first_outputs[i] = (float)(bin->first_sums[i] / (double)classified);
    for (int i = 0; i < SECOND_OUTPUTS && organelle; i++)
        call.second_outputs[i] = (float)(bin->second_sums[i] / (double)organelle);
    if (classified)
        call.first = stage_call(1, call.first_outputs, cutoffs[0]);
    call.second = stage_call(2, call.second_outputs, cutoffs[1]);
    return call;
}

int bins_check_seen(const Bins *bins, Error *error) {
    for (size_t i = 0; i < bins->contigs.count; i++)
        if (bins->contigs.values[i] != SEEN)
            return error_set(error,
                             "%s: contig \"%s\" of bin \"%s\" is not among the contigs; is it the right assembly?",
                             bins->path, bins->contigs.texts[i], bins->names.texts[bins->contigs.values[i]]);
    return 0;
}

int bins_call(const Bins *bins, const double cutoffs[2], BinCalls *calls, Error *error) {
    for (size_t i = 0; i < bins->names.count; i++) {
        const Bin *bin = &bins->bins[i];
        const ContigCall call = call_bin(bin, cutoffs);
        BinCall *row = bin_calls_add(calls, bins->names.texts[i]);
        *row = (BinCall){final_class(&call), call.length, .contigs = bin->contigs};
        for (int c = 0; c < CLASS_COUNT; c++)
            row->shares[c] = (int)lrint(SHARE_STEPS * (double)bin->bases[c] / (double)max_size(call.length, 1));
    }
    return bins_check_seen(bins, error);
}
