#include "lib/contigs/results.h"

#include <stdlib.h>

#include "lib/contigs/table.h"
#include "lib/io/pipeline.h"

const char *const PRIOR_NAMES[] = {"sample", "equal", NULL};

enum { WAITING_BATCH_BYTES = 256 << 10 };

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
    return 0;
}

static void format_contigs(const Results *results, CalledContigs batch) {
    batch.rows->length = batch.classes->length = 0;
    for (const ContigCall *call = batch.calls; call < batch.calls + batch.count; call++) {
        const ContigClass first = sample_mix_call(&results->mix, call, results->options.cutoffs[0]);
        buffer_char(batch.classes, (char)(first == call->first ? final_class(call) : first));
        if (results->outputs[RESULT_CONTIGS])
            contig_call_format(call, first, batch.rows);
    }
}

/* The header waits for the first row, so that a run which fails at once writes nothing. */
static int write_rows(Results *results, Buffer *rows, Error *error) {
    Output *table = results->outputs[RESULT_CONTIGS];
    if (table && !results->has_header && output_write(table, CALLS_HEADER, strlen(CALLS_HEADER), error) < 0)
        return -1;
    results->has_header = true;
    return table ? output_drain(table, rows, error) : 0;
}

static int write_contigs(Results *results, CalledContigs batch, Error *error) {
    for (size_t i = 0; i < batch.count; i++) {
        const ContigClass class = (ContigClass)batch.classes->data[i];
        results->summary.contigs[class]++;
        results->summary.bases[class] += batch.calls[i].length;
        if (results->options.split && write_fasta(results->outputs[RESULT_PATHS + class], &batch.contigs[i], error) < 0)
            return -1;
    }
    return write_rows(results, batch.rows, error);
}

void results_prepare(const Results *results, CalledContigs batch) {
    if (results->options.prior == PRIOR_EQUAL)
        format_contigs(results, batch);
}

static int keep_waiting(Results *results, const ContigCall *call, const Sequence *whole, Error *error) {
    sample_mix_add(&results->mix, call);
    WaitingContig head = {*call, whole ? whole->header_length : call->id_length, whole ? whole->length : 0};
    if (spool_write(&results->waiting, &head, sizeof head, error) < 0 ||
        spool_write(&results->waiting, whole ? whole->header : call->id, head.header_length, error) < 0)
        return -1;
    return whole ? spool_write(&results->waiting, whole->bases, whole->length, error) : 0;
}

int results_add(Results *results, CalledContigs batch, Error *error) {
    const bool waits = results->options.prior != PRIOR_EQUAL;
    for (size_t i = 0; i < batch.count; i++) {
        if (results->bins && bins_add(results->bins, &batch.calls[i], error) < 0)
            return -1;
        if (waits &&
            keep_waiting(results, &batch.calls[i], results->options.split ? &batch.contigs[i] : NULL, error) < 0)
            return -1;
    }
    return waits ? 0 : write_contigs(results, batch, error);
}

/* Each of the first two is an array. The texts lie end to end. */
typedef struct {
    Buffer calls, contigs, texts, rows, classes;
} WaitingBatch;

static CalledContigs called_of(WaitingBatch *batch) {
    return (CalledContigs){(ContigCall *)batch->calls.data, (Sequence *)batch->contigs.data,
                           batch->calls.length / sizeof(ContigCall), &batch->rows, &batch->classes};
}

static int read_waiting(void *context, void *data, Error *error) {
    Spool *waiting = &((Results *)context)->waiting;
    WaitingBatch *batch = data;
    batch->calls.length = batch->contigs.length = batch->texts.length = 0;
    for (const size_t start = waiting->read; waiting->read < min_size(waiting->written, start + WAITING_BATCH_BYTES);) {
        WaitingContig head;
        if (spool_read(waiting, &head, sizeof head, error) < 0)
            return -1;
        const size_t bytes = head.header_length + head.base_count;
        if (spool_read(waiting, buffer_reserve(&batch->texts, bytes), bytes, error) < 0)
            return -1;
        batch->texts.length += bytes;
        buffer_append(&batch->calls, &head.call, sizeof head.call);
        buffer_append(&batch->contigs, &(Sequence){.header_length = head.header_length, .length = head.base_count},
                      sizeof(Sequence));
    }
    return batch->calls.length > 0;
}

static int format_waiting(void *results, void *data, int worker, Error *error) {
    (void)worker;
    (void)error;
    WaitingBatch *batch = data;
    const char *text = batch->texts.data;
    for (size_t i = 0; i < called_of(batch).count; i++) {
        Sequence *contig = (Sequence *)batch->contigs.data + i;
        ((ContigCall *)batch->calls.data)[i].id = contig->header = text;
        contig->bases = text + contig->header_length;
        text = contig->bases + contig->length;
    }
    format_contigs(results, called_of(batch));
    return 0;
}

static int write_waiting(void *results, void *batch, Error *error) {
    return write_contigs(results, called_of(batch), error);
}

static void release_waiting(void *data) {
    WaitingBatch *batch = data;
    buffer_free(&batch->calls);
    buffer_free(&batch->contigs);
    buffer_free(&batch->texts);
    buffer_free(&batch->rows);
    buffer_free(&batch->classes);
}

static size_t weigh_waiting(const void *batch) {
    return ((const WaitingBatch *)batch)->texts.length;
}

int results_finish(Results *results, Error *error) {
    sample_mix_fit(&results->mix);
    const Pipeline pipeline = {results,       sizeof(WaitingBatch), read_waiting, format_waiting,
                               write_waiting, release_waiting,      weigh_waiting};
    Buffer text = {0};
    int status = pipeline_run(results->options.run.pool, &pipeline, error);
    if (status == 0)
        status = write_rows(results, &text, error);
    if (status == 0 && results->bins)
        status = bins_format(results->bins, results->options.cutoffs, &text, error);
    if (status == 0 && results->bins)
        status = output_drain(results->outputs[RESULT_BINS], &text, error);
    buffer_free(&text);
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

static int merge_rows(Results *results, ContigTable *first, ContigTable *second, Buffer room[2], Error *error) {
    ContigCall call;
    const CalledContigs one = {&call, NULL, 1, &room[0], &room[1]};
    int got = 0;
    while ((got = contig_table_next(first, &call, error)) > 0) {
        if (is_candidate(&call) && take_second_stage(first, second, &call, error) < 0)
            return -1;
        if (call.first != CLASS_SHORT)
            call.first = stage_call(1, call.first_outputs, results->options.cutoffs[0]);
        call.second = stage_call(2, call.second_outputs, results->options.cutoffs[1]);
        results_prepare(results, one);
        if (results_add(results, one, error) < 0)
            return -1;
    }
    if (got == 0 && (got = contig_table_next(second, &call, error)) > 0)
        return table_error(second->table, error, "\"%s\" is no candidate in %s", call.id, table_name(first->table));
    return got < 0 ? -1 : results_finish(results, error);
}

int results_merge(Results *results, const char *stage1, const char *stage2, Error *error) {
    ContigTable first = {0}, second = {0};
    Buffer room[2] = {{0}};
    int status = contig_table_open(&first, stage1, TABLE_OF_STAGE_1, error);
    if (status == 0)
        status = contig_table_open(&second, stage2, TABLE_OF_STAGE_2, error);
    if (status == 0)
        status = results_open(results, first.outputs[P_VIRUS] >= 0, error);
    if (status == 0)
        status = merge_rows(results, &first, &second, room, error);
    buffer_free(&room[0]);
    buffer_free(&room[1]);
    table_close(first.table);
    table_close(second.table);
    return status;
}

void results_free(Results *results) {
    for (int i = 0; i < RESULT_FILES; i++)
        output_free(results->outputs[i]);
    bins_free(results->bins);
    sample_mix_free(&results->mix);
    spool_free(&results->waiting);
}
