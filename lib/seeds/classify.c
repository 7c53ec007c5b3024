/* From reads to calls: in one step, or by way of evidence streams. */
#include "lib/io/pipeline.h"
#include "lib/seeds/search.h"
#include "lib/seeds/seeds.h"
#include "lib/seeds/stream.h"

typedef struct {
    const ReadOptions *options;
    SeedModel model;
    int chance;
    CallSink sink;
    PairReader *reads;
    EvidenceReader *streams;
} SeedCaller;

static int open_model(SeedCaller *caller, Error *error) {
    int status = seeds_open_indexed(&caller->model, caller->options->model, &caller->options->run, error);
    caller->chance = chance_score(caller->model.bases);
    return status;
}

static int open_sink(SeedCaller *caller, RankCounts *counts, Error *error) {
    return call_sink_open(&caller->sink, caller->options->run.output, caller->model.taxonomy, WITH_PLACES, counts,
                          error);
}

static int close_caller(SeedCaller *caller, int status, Error *error) {
    if (status == 0)
        status = output_commit(caller->sink.output, error);
    call_sink_close(&caller->sink);
    pairs_close(caller->reads);
    evidence_close(caller->streams);
    seed_model_free(&caller->model);
    return status;
}

/* Returns what follows the name's line. */
static const char *add_call(const SeedCaller *caller, const char *name, const Findings *findings, CallRows *rows) {
    const Taxonomy *taxonomy = caller->model.taxonomy;
    Evidence evidence;
    evidence_gather(taxonomy, findings, caller->chance, &evidence);
    ReadCall call = confidence_call(taxonomy, &caller->model.calibration, &evidence);
    read_call_settle(taxonomy, &call, caller->options->threshold);
    const char *end = rawmemchr(name, '\n');
    call_rows_add(rows, &caller->sink, name, (size_t)(end - name), &call, NULL);
    return end + 1;
}

static void call_reads(void *caller, SearchedReads *reads) {
    const char *name = reads->names.data;
    for (size_t i = 0; i < molecules_count(&reads->molecules); i++)
        name = add_call(caller, name, &reads->findings[i], &reads->rows);
}

static int write_calls(void *caller, SearchedReads *reads, Error *error) {
    return call_sink_write(&((SeedCaller *)caller)->sink, &reads->rows, error);
}

int seeds_classify(const ReadOptions *options, RankCounts *counts, Error *error) {
    SeedCaller caller = {.options = options};
    int status = open_model(&caller, error);
    if (status == 0 && options->gpu_library)
        status = error_set(error, "%s: seeds run on CPUs alone; --device cuda is for a network", options->model);
    if (status == 0 && !(caller.reads = pairs_open(options->reads[0], options->reads[1], error)))
        status = -1;
    if (status == 0)
        status = open_sink(&caller, counts, error);
    const ReadSearch search = {&caller.model, 0, caller.model.part_count, &caller, call_reads, write_calls};
    if (status == 0)
        status = search_reads(&search, caller.reads, options, error);
    return close_caller(&caller, status, error);
}

typedef struct {
    FramedWriter writer;
    bool with_names;
} EvidenceOutput;

static void encode_reads(void *output, SearchedReads *reads) {
    const char *name = reads->names.data;
    reads->rows.text.length = 0;
    for (size_t i = 0; i < molecules_count(&reads->molecules); i++, name = (const char *)rawmemchr(name, '\n') + 1)
        evidence_add(&reads->rows.text, ((EvidenceOutput *)output)->with_names, name, &reads->molecules, i,
                     &reads->findings[i]);
}

static int write_evidence(void *output, SearchedReads *reads, Error *error) {
    return framed_write(&((EvidenceOutput *)output)->writer, reads->rows.text.data, reads->rows.text.length,
                        molecules_count(&reads->molecules), error);
}

int seeds_match(const ReadOptions *options, size_t part, uint64_t *reads, Error *error) {
    SeedModel model;
    PairReader *reader = NULL;
    EvidenceOutput output = {.with_names = part <= 1};
    int status = seeds_open_indexed(&model, options->model, &options->run, error);
    if (status == 0 && part > model.part_count)
        status = error_set(error, "%s: has no part %zu, only %zu", options->model, part, model.part_count);
    if (status == 0 && !(reader = pairs_open(options->reads[0], options->reads[1], error)))
        status = -1;
    const ReadSearch search = {&model,  part ? part - 1 : 0, part ? part : model.part_count,
                               &output, encode_reads,        write_evidence};
    if (status == 0)
        status = evidence_begin(&output.writer, options->run.output, &model, search.first_part, search.end_part, error);
    if (status == 0)
        status = search_reads(&search, reader, options, error);
    *reads = output.writer.records;
    status = framed_end(&output.writer, status, error);
    pairs_close(reader);
    seed_model_free(&model);
    return status;
}

typedef struct {
    EvidenceBatch evidence;
    CallRows rows;
    Buffer scratch;
} CalledEvidence;

static int read_evidence(void *caller, void *batch, Error *error) {
    return evidence_read(((SeedCaller *)caller)->streams, &((CalledEvidence *)batch)->evidence, error);
}

static int call_evidence(void *context, void *data, int worker, Error *error) {
    (void)worker;
    const SeedCaller *caller = context;
    CalledEvidence *batch = data;
    for (size_t i = 0; i < batch->evidence.read_count; i++) {
        const char *name = NULL;
        Findings findings;
        if (evidence_next(caller->streams, &batch->evidence, &name, &findings, &batch->scratch, error) < 0)
            return -1;
        add_call(caller, name, &findings, &batch->rows);
    }
    return 0;
}

static int write_called(void *context, void *data, Error *error) {
    SeedCaller *caller = context;
    CalledEvidence *batch = data;
    progress_update(&caller->options->run.progress, "reads", caller->sink.counts->total, -1);
    return call_sink_write(&caller->sink, &batch->rows, error);
}

static void release_called(void *data) {
    CalledEvidence *batch = data;
    evidence_batch_free(&batch->evidence);
    buffer_free(&batch->rows.text);
    buffer_free(&batch->scratch);
}

int seeds_call(const ReadOptions *options, TextList streams, RankCounts *counts, Error *error) {
    SeedCaller caller = {.options = options};
    int status = open_model(&caller, error);
    if (status == 0 && !(caller.streams = evidence_open(streams, &caller.model, error)))
        status = -1;
    if (status == 0)
        status = open_sink(&caller, counts, error);
    Pipeline pipeline = {&caller,      sizeof(CalledEvidence), read_evidence, call_evidence,
                         write_called, release_called,         NULL};
    if (status == 0)
        status = pipeline_run(options->run.pool, &pipeline, error);
    return close_caller(&caller, status, error);
}
