#include "lib/contigs/split.h"

#include <stdlib.h>

#include "lib/base/names.h"
#include "lib/contigs/table.h"

int write_fasta(Output *output, const Sequence *record, Error *error) {
    const char *const parts[] = {">", record->header, "\n", record->bases, "\n"};
    const size_t lengths[] = {1, record->header_length, 1, record->length, 1};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (output_write(output, parts[i], lengths[i], error) < 0)
            return -1;
    return 0;
}

int class_files_open(Output *files[CLASS_COUNT], const char *folder, bool compress, Error *error) {
    if (make_folder(folder, error) < 0)
        return -1;
    for (int c = 0; c < CLASS_COUNT; c++) {
        char *path = text_printf("%s/%s.fa%s", folder, class_name((ContigClass)c), compress ? ".gz" : "");
        files[c] = output_open(path, error);
        free(path);
        if (!files[c])
            return -1;
    }
    return 0;
}

static bool has_id(const Sequence *contig, const char *id) {
    return strlen(id) == contig->name_length && memcmp(id, contig->header, contig->name_length) == 0;
}

enum { USED = -1 };

/* While the rows follow the contigs' order they are taken one by one, in constant memory and whether or not ids repeat.
 * From the first that does not, the rest are held and found by id. */
typedef struct {
    ContigTable calls;
    Output *const *files;
    bool by_id;
    Names ids; /* a value is the class, or USED */
} CallFinder;

static int hold_rest(CallFinder *finder, ContigCall *call, int got, Error *error) {
    finder->by_id = true;
    for (; got > 0; got = contig_table_next(&finder->calls, call, error)) {
        bool is_new = false;
        int row = names_add(&finder->ids, call->id, &is_new);
        if (!is_new)
            return table_error(finder->calls.table, error,
                               "duplicate id \"%s\"; ids must be unique unless the rows are in the contigs' order",
                               call->id);
        finder->ids.values[row] = (int)final_class(call);
    }
    return got;
}

/* Returns the contig's class, or -1. */
static int find_class(CallFinder *finder, const Sequence *contig, Error *error) {
    const Table *table = finder->calls.table;
    if (!finder->by_id) {
        ContigCall call;
        int got = contig_table_next(&finder->calls, &call, error);
        if (got > 0 && has_id(contig, call.id))
            return finder->calls.length < 0 || call.length == contig->length
                       ? (int)final_class(&call)
                       : table_error(table, error, "\"%s\" has %zu bases here, but %zu among the contigs", call.id,
                                     call.length, contig->length);
        if (hold_rest(finder, &call, got, error) < 0)
            return -1;
    }
    int row = names_find_part(&finder->ids, contig->header, contig->name_length);
    if (row < 0 || finder->ids.values[row] == USED)
        return error_set(error, "%s: has no row for contig \"%.*s\"%s", table_name(table), (int)contig->name_length,
                         contig->header, row < 0 ? "; is it the table of these contigs?" : ", whose id is a duplicate");
    int class = finder->ids.values[row];
    finder->ids.values[row] = USED;
    return class;
}

static int refuse_spare_row(const Table *table, const char *id, const SequenceReader *contigs, Error *error) {
    return error_set(error, "%s: has a row for \"%s\", which is not in %s", table_name(table), id,
                     sequences_name(contigs));
}

static int check_all_rows_used(CallFinder *finder, const SequenceReader *contigs, Error *error) {
    for (size_t row = 0; row < finder->ids.count; row++)
        if (finder->ids.values[row] != USED)
            return refuse_spare_row(finder->calls.table, finder->ids.texts[row], contigs, error);
    ContigCall call;
    int got = contig_table_next(&finder->calls, &call, error);
    return got > 0 ? refuse_spare_row(finder->calls.table, call.id, contigs, error) : got;
}

static int write_by_class(void *context, const Sequence *contig, Error *error) {
    CallFinder *finder = context;
    const int class = find_class(finder, contig, error);
    return class < 0 ? -1 : write_fasta(finder->files[class], contig, error);
}

int split_by_class(SequenceReader *contigs, const char *calls_path, Output *const files[CLASS_COUNT], Error *error) {
    CallFinder finder = {.files = files};
    int status = contig_table_open(&finder.calls, calls_path, TABLE_OF_CALLS, error);
    finder.calls.has_probabilities = false;
    if (status == 0)
        status = sequences_each(contigs, write_by_class, &finder, error);
    if (status == 0)
        status = check_all_rows_used(&finder, contigs, error);
    table_close(finder.calls.table);
    names_free(&finder.ids);
    return status;
}

typedef struct {
    ContigTable rows;
    Output *output;
} CandidateCopy;

static int write_if_candidate(void *context, const Sequence *contig, Error *error) {
    CandidateCopy *copy = context;
    ContigCall row;
    int got = contig_table_next(&copy->rows, &row, error);
    if (got < 0)
        return -1;
    if (got == 0 || !has_id(contig, row.id) || row.length != contig->length)
        return table_error(copy->rows.table, error,
                           "expected the row of \"%.*s\" (%zu bases); is it the table of these contigs?",
                           (int)contig->name_length, contig->header, contig->length);
    return is_candidate(&row) ? write_fasta(copy->output, contig, error) : 0;
}

int split_candidates(SequenceReader *contigs, const char *stage1_path, Output *output, Error *error) {
    CandidateCopy copy = {.output = output};
    ContigCall row;
    int status = contig_table_open(&copy.rows, stage1_path, TABLE_OF_STAGE_1, error);
    if (status == 0)
        status = sequences_each(contigs, write_if_candidate, &copy, error);
    if (status == 0 && (status = contig_table_next(&copy.rows, &row, error)) > 0)
        status = refuse_spare_row(copy.rows.table, row.id, contigs, error);
    table_close(copy.rows.table);
    return status;
}
