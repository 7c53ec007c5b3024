#include "lib/contigs/results.h"

#include "lib/contigs/table.h"

const char *const PRIOR_NAMES[] = {"sample", "equal", NULL};

enum { FLUSH_BYTES = 64 << 10 };

/* In the spool, before the id or, if there are files for the classes, the whole header and the bases. */
typedef struct {
    ContigCall call;
    size_t header_length, base_count;
} WaitingContig;

int results_open(Results *results, bool model_knows_virus, Error *error) {
    ResultOptions *options = &results->options;
    if (options->prior == PRIOR_OF_MODEL)
        options->prior = model_knows_virus ? PRIOR_SAMPLE : PRIOR_EQUAL;
    results->waiting.folder = options->split;
    if (options->bins && !results->bins && !(results->bins = bins_open(options->bins, &options->run.progress, error)))
        return -1;
    if (options->split && class_files_open(results->outputs + RESULT_PATHS, options->split, options->gzip, error) < 0)
        return -1;
    for (int i = 0; i < RESULT_PATHS; i++)
        if (options->paths[i] && !(results->outputs[i] = output_open(options->paths[i], error)))
            return -1;
    if (results->outputs[RESULT_CONTIGS])
        buffer_text(&results->text, CALLS_HEADER);
    return 0;
}

static int write_contig(Results *results, const ContigCall *call, const Sequence *contig, Error *error) {
    ContigClass first = sample_mix_call(&results->mix, call, results->options.cutoffs[0]);
    ContigClass class = first == call->first ? final_class(call) : first;
    results->summary.contigs[class]++;
    results->summary.bases[class] += call->length;
    if (results->options.split && write_fasta(results->outputs[RESULT_PATHS + class], contig, error) < 0)
        return -1;
    if (!results->outputs[RESULT_CONTIGS])
        return 0;
    contig_call_format(call, first, &results->text);
    return results->text.length < FLUSH_BYTES ? 0
                                              : output_drain(results->outputs[RESULT_CONTIGS], &results->text, error);
}

int results_add(Results *results, const ContigCall *call, const Sequence *contig, Error *error) {
    if (results->bins && bins_add(results->bins, call, error) < 0)
        return -1;
    if (results->options.prior == PRIOR_EQUAL)
        return write_contig(results, call, contig, error);
    sample_mix_add(&results->mix, call);
    bool whole = contig && results->options.split;
    WaitingContig head = {*call, whole ? contig->header_length : call->id_length, whole ? contig->length : 0};
    if (spool_write(&results->waiting, &head, sizeof head, error) < 0 ||
        spool_write(&results->waiting, whole ? contig->header : call->id, head.header_length, error) < 0)
        return -1;
    return whole ? spool_write(&results->waiting, contig->bases, contig->length, error) : 0;
}

static int write_waiting_contig(Results *results, Buffer *room, Error *error) {
    WaitingContig head;
    if (spool_read(&results->waiting, &head, sizeof head, error) < 0)
        return -1;
    char *header = buffer_reserve(room, head.header_length + head.base_count + 1);
    if (spool_read(&results->waiting, header, head.header_length + head.base_count, error) < 0)
        return -1;
    head.call.id = header;
    Sequence contig = {.header = header,
                       .header_length = head.header_length,
                       .bases = header + head.header_length,
                       .length = head.base_count};
    return write_contig(results, &head.call, &contig, error);
}

int results_finish(Results *results, Error *error) {
    sample_mix_fit(&results->mix);
    Buffer room = {0};
    int status = 0;
    while (status == 0 && results->waiting.read < results->waiting.written)
        status = write_waiting_contig(results, &room, error);
    buffer_free(&room);
    if (status == 0 && results->outputs[RESULT_CONTIGS])
        status = output_drain(results->outputs[RESULT_CONTIGS], &results->text, error);
    if (status == 0 && results->bins)
        status = bins_format(results->bins, results->options.cutoffs, &results->text, error);
    if (status == 0 && results->bins)
        status = output_drain(results->outputs[RESULT_BINS], &results->text, error);
    return status < 0 ? -1 : output_commit_all(results->outputs, RESULT_FILES, error);
}

/* Stage 2 has a row for each candidate of stage 1, in the same order, so ids need not be unique. */
static int take_second_stage(const ContigTable *first, ContigTable *second, ContigCall *call, Error *error) {
    ContigCall row;
    int got = contig_table_next(second, &row, error);
    if (got < 0)
        return -1;
    if (got == 0 || strcmp(row.id, call->id) != 0 || row.length != call->length)
        return table_error(second->table, error,
                           "expected the row of \"%s\"; stage 2 must be run on `diadem split --candidates %s`",
                           call->id, table_name(first->table));
    if (row.first == CLASS_SHORT)
        return table_error(second->table, error, "\"%s\" was too short for stage 2; run that stage without -m", row.id);
    memcpy(call->second_outputs, row.second_outputs, sizeof call->second_outputs);
    return 0;
}

static int merge_rows(Results *results, ContigTable *first, ContigTable *second, Error *error) {
    ContigCall call;
    int got = 0;
    while ((got = contig_table_next(first, &call, error)) > 0) {
        if (is_candidate(&call) && take_second_stage(first, second, &call, error) < 0)
            return -1;
        if (call.first != CLASS_SHORT)
            call.first = stage_call(1, call.first_outputs, results->options.cutoffs[0]);
        call.second = stage_call(2, call.second_outputs, results->options.cutoffs[1]);
        if (results_add(results, &call, NULL, error) < 0)
            return -1;
    }
    if (got == 0 && (got = contig_table_next(second, &call, error)) > 0)
        return table_error(second->table, error, "\"%s\" is no candidate in %s", call.id, table_name(first->table));
    return got < 0 ? -1 : results_finish(results, error);
}

int results_merge(Results *results, const char *stage1, const char *stage2, Error *error) {
    ContigTable first = {0}, second = {0};
    int status = contig_table_open(&first, stage1, TABLE_OF_STAGE_1, error);
    if (status == 0)
        status = contig_table_open(&second, stage2, TABLE_OF_STAGE_2, error);
    if (status == 0)
        status = results_open(results, first.outputs[P_VIRUS] >= 0, error);
    if (status == 0)
        status = merge_rows(results, &first, &second, error);
    table_close(first.table);
    table_close(second.table);
    return status;
}

void results_free(Results *results) {
    for (int i = 0; i < RESULT_FILES; i++)
        output_free(results->outputs[i]);
    bins_free(results->bins);
    buffer_free(&results->text);
    sample_mix_free(&results->mix);
    spool_free(&results->waiting);
}
