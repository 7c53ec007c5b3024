#include "lib/contigs/split.h"

#include <stdlib.h>

#include "lib/contigs/call_finder.h"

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

typedef struct {
    CallFinder *calls;
    Output *const *files;
} ClassCopy;

static int write_by_class(void *context, const Sequence *contig, Error *error) {
    const ClassCopy *copy = context;
    ContigCall call;
    const Region *regions = NULL;
    if (call_finder_find(copy->calls, contig, &call, &regions, error) < 0)
        return -1;
    return write_fasta(copy->files[final_class(&call)], contig, error);
}

int split_by_class(SequenceReader *contigs, const char *calls_path, Output *const files[CLASS_COUNT], Error *error) {
    ClassCopy copy = {call_finder_open(calls_path, NULL, false, error), files};
    int status = copy.calls ? sequences_each(contigs, write_by_class, &copy, error) : -1;
    if (status == 0)
        status = call_finder_finish(copy.calls, contigs, error);
    call_finder_close(copy.calls);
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
    if (got == 0 || !contig_has_id(contig, row.id) || row.length != contig->length)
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
