#include "lib/seeds/search.h"

#include <stdlib.h>

#include "lib/base/limits.h"
#include "lib/io/pipeline.h"
#include "lib/io/spool.h"

enum {
    /* About 1,500 pairs: few enough hand-overs between threads, and still in the cache when they are worked on. */
    BATCH_BYTES = 1 << 20,
    /* What a run takes beside the parts. A thread's heap takes far more addresses than memory, which ulimit counts. */
    OTHER_BYTES = 32 << 20,
    BYTES_PER_THREAD = 16 << 20,
    ADDRESSES_PER_THREAD = 80 << 20,
    MOVING_THREADS = 3, /* beside the workers: one for each file, and the writer */
    BYTES_PER_LABEL = 1 << 10,
    MEGABYTE = 1 << 20,
};

typedef struct {
    const ReadSearch *search;
    const Progress *progress;
    Matcher **matchers;
    SeedPart *parts;
    size_t part_count;
    PairReader *reader; /* in the first turn; then the reads come from `waiting` */
    Spool waiting, next;
    bool is_last;
    uint64_t reads, total_reads;
    char unit[64];
} Turn;

typedef struct {
    SearchedReads reads;
    PairBatch input;
    Buffer records; /* the findings of the turns so far */
    Buffer scratch;
    size_t findings_capacity;
    const Taxonomy *taxonomy;
} TurnBatch;

enum { SPOOLED_BUFFERS = 4 };

static void list_spooled(TurnBatch *batch, Buffer *buffers[SPOOLED_BUFFERS]) {
    buffers[0] = &batch->reads.molecules.molecules;
    buffers[1] = &batch->reads.molecules.windows;
    buffers[2] = &batch->reads.names;
    buffers[3] = &batch->records;
}

static int read_batch(void *context, void *data, Error *error) {
    Turn *turn = context;
    TurnBatch *batch = data;
    if (turn->reader)
        return pairs_take(turn->reader, &batch->input, BATCH_BYTES, error);
    if (turn->waiting.read == turn->waiting.written)
        return 0;
    Buffer *buffers[SPOOLED_BUFFERS];
    list_spooled(batch, buffers);
    for (size_t i = 0, length = 0; i < SPOOLED_BUFFERS; buffers[i++]->length = length) {
        buffers[i]->length = 0;
        if (spool_read(&turn->waiting, &length, sizeof length, error) < 0 ||
            spool_read(&turn->waiting, buffer_reserve(buffers[i], length), length, error) < 0)
            return -1;
    }
    return 1;
}

static void add_matches(void *context, size_t molecule, Match *matches, size_t count) {
    TurnBatch *batch = context;
    findings_add(&batch->reads.findings[molecule], batch->taxonomy, matches, count, &batch->scratch);
}

static void take_input(TurnBatch *batch) {
    molecules_clear(&batch->reads.molecules);
    batch->reads.names.length = 0;
    for (const ReadPair *pair = batch->input.pairs; pair < batch->input.pairs + batch->input.count; pair++) {
        molecules_add(&batch->reads.molecules, pair);
        buffer_append(&batch->reads.names, pair->mates->header, pair->id_length);
        buffer_char(&batch->reads.names, '\n');
    }
}

static int search_batch(void *context, void *data, int worker, Error *error) {
    const Turn *turn = context;
    const ReadSearch *search = turn->search;
    TurnBatch *batch = data;
    SearchedReads *reads = &batch->reads;
    batch->taxonomy = search->model->taxonomy;
    if (turn->reader && pairs_parse(&batch->input, error) < 0)
        return -1;
    if (turn->reader)
        take_input(batch);
    const size_t count = molecules_count(&reads->molecules);
    reads->findings = grow(reads->findings, &batch->findings_capacity, count, sizeof *reads->findings);
    for (size_t i = 0, at = 0; i < count; i++) {
        findings_clear(&reads->findings[i]);
        if (turn->reader)
            continue;
        if (!findings_add_encoded(&reads->findings[i], batch->taxonomy, batch->records.data + at, &batch->scratch))
            fatal("a temporary file was damaged");
        at += findings_record_bytes(batch->records.data + at);
    }
    molecules_find_seeds(&reads->molecules, search->model->settings.reach);
    for (size_t p = 0; p < turn->part_count; p++)
        match_molecules(turn->matchers[worker],
                        &(MatchJob){&turn->parts[p], batch->taxonomy, &reads->molecules, false, add_matches, batch});
    batch->records.length = 0;
    for (size_t i = 0; i < count && !turn->is_last; i++)
        findings_encode(&reads->findings[i], &batch->records);
    if (turn->is_last)
        search->finish(search->context, reads);
    return 0;
}

static int write_batch(void *context, void *data, Error *error) {
    Turn *turn = context;
    TurnBatch *batch = data;
    if (model_check_unchanged(turn->search->model->file, error) < 0)
        return -1;
    turn->reads += molecules_count(&batch->reads.molecules);
    progress_update(turn->progress, turn->unit, turn->reads,
                    turn->reader ? pair_batch_fraction(&batch->input)
                                 : (double)turn->reads / (double)turn->total_reads);
    if (turn->is_last)
        return turn->search->write(turn->search->context, &batch->reads, error);
    Buffer *buffers[SPOOLED_BUFFERS];
    list_spooled(batch, buffers);
    for (size_t i = 0; i < SPOOLED_BUFFERS; i++)
        if (spool_write(&turn->next, &buffers[i]->length, sizeof buffers[i]->length, error) < 0 ||
            spool_write(&turn->next, buffer_reserve(buffers[i], 0) - buffers[i]->length, buffers[i]->length, error) < 0)
            return -1;
    return 0;
}

static void release_batch(void *data) {
    TurnBatch *batch = data;
    molecules_free(&batch->reads.molecules);
    buffer_free(&batch->reads.names);
    free(batch->reads.findings);
    buffer_free(&batch->reads.rows.text);
    pair_batch_free(&batch->input);
    buffer_free(&batch->records);
    buffer_free(&batch->scratch);
}

static int take_turn(Turn *turn, size_t first_part, Pool *pool, Error *error) {
    int status = 0;
    turn->parts = allocate(turn->part_count, sizeof *turn->parts);
    for (size_t p = 0; p < turn->part_count && status == 0; p++)
        status = seed_part_open(turn->search->model, first_part + p, &turn->parts[p], error);
    Pipeline pipeline = {turn, sizeof(TurnBatch), read_batch, search_batch, write_batch, release_batch, NULL};
    if (status == 0)
        status = pipeline_run(pool, &pipeline, error);
    for (size_t p = 0; p < turn->part_count; p++)
        seed_part_close(&turn->parts[p]);
    free(turn->parts);
    spool_free(&turn->waiting);
    turn->waiting = turn->next;
    turn->next = (Spool){0};
    turn->reader = NULL;
    turn->total_reads = turn->reads;
    turn->reads = 0;
    return status;
}

static size_t room_for_parts(const SeedModel *model, const ReadOptions *options) {
    const size_t threads = (size_t)pool_size(options->run.pool), available = memory_available();
    size_t room = available - min_size(available, OTHER_BYTES + ADDRESSES_PER_THREAD *
                                                                    (threads > 1 ? threads + MOVING_THREADS : 1));
    const size_t other = OTHER_BYTES + BYTES_PER_THREAD * threads + BYTES_PER_LABEL * model->taxonomy->label_count;
    return options->max_bytes ? min_size(room, options->max_bytes - min_size(options->max_bytes, other)) : room;
}

/* At least one. */
static size_t parts_that_fit(const ReadSearch *search, size_t first, size_t room) {
    const PartSize *parts = search->model->parts;
    size_t end = first + 1;
    for (size_t bytes = parts[first].bytes; end < search->end_part && bytes + parts[end].bytes <= room; end++)
        bytes += parts[end].bytes;
    return end - first;
}

int search_reads(const ReadSearch *search, PairReader *reader, const ReadOptions *options, Error *error) {
    const SeedModel *model = search->model;
    for (size_t p = search->first_part; p < search->end_part && options->max_bytes; p++)
        if (model->parts[p].bytes > options->max_bytes)
            return error_set(error,
                             "%s: its part %zu takes %zuM, more than --max-memory; `diadem seeds convert --part-size` "
                             "makes smaller parts",
                             model_path(model->file), p + 1, pieces_of(model->parts[p].bytes, MEGABYTE));
    const size_t room = room_for_parts(model, options);
    size_t turns = 0;
    for (size_t p = search->first_part; p < search->end_part; p += parts_that_fit(search, p, room))
        turns++;
    if (turns > 1)
        progress_note(&options->run.progress, "the model's %zu parts are taken in %zu turns, to fit in memory",
                      search->end_part - search->first_part, turns);
    Turn turn = {search, &options->run.progress, matchers_create(options->run.pool), .reader = reader, .unit = "reads"};
    int status = 0;
    for (size_t p = search->first_part, number = 1; number <= turns && status == 0; p += turn.part_count, number++) {
        turn.part_count = parts_that_fit(search, p, room);
        turn.is_last = number == turns;
        if (turns > 1)
            snprintf(turn.unit, sizeof turn.unit, "reads, turn %zu", number);
        status = take_turn(&turn, p, options->run.pool, error);
    }
    spool_free(&turn.waiting);
    matchers_free(turn.matchers);
    return status;
}
