#include "lib/io/block_reader.h"

#include <stdlib.h>
#include <unistd.h>

#include "lib/base/threads.h"
#include "lib/io/guard.h"
#include "lib/io/relay.h"

enum { MOST_AHEAD = 32 };

typedef struct {
    Job job;
    const BlockReader *reader;
    BlockDraft draft;
} AheadSlot;

struct BlockReader {
    char *name;
    ByteSource *source;
    BlockScanner *scan;
    AheadSlot now; /* for a block that is made when it is asked for; and what is known of the last that was given */
    /* With a feeder: */
    AheadSlot *slots;
    size_t slot_count, begun, taken;
    pthread_t feeder;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool is_closed, is_beginning;
};

/* Takes the descriptor over. */
static BlockReader *reader_of(int descriptor, const char *path, ByteRange range, BlockScanner *scan, Error *error) {
    ByteSource *source = source_open(descriptor, range, error);
    if (!source) {
        error_format(error, "%s: %s", input_display_name(path), error->message);
        return NULL;
    }
    BlockReader *reader = allocate(1, sizeof *reader);
    *reader = (BlockReader){
        text_copy(input_display_name(path)), source, scan, .now.reader = reader, .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER};
    return reader;
}

BlockReader *blocks_open(const char *path, ByteRange range, BlockScanner *scan, Error *error) {
    struct stat status;
    const int descriptor = guard_open(path, &status, error);
    return descriptor < 0 ? NULL : reader_of(descriptor, path, range, scan, error);
}

int blocks_open_both(const char *const paths[2], BlockScanner *scan, BlockReader *readers[2], Error *error) {
    const ByteRange all = {0};
    readers[0] = readers[1] = NULL;
    int relayed[2];
    if (!relay_is_needed(paths)) {
        if ((readers[0] = blocks_open(paths[0], all, scan, error)))
            readers[1] = blocks_open(paths[1], all, scan, error);
    } else if (relay_open(paths, relayed, error) == 0) {
        if ((readers[0] = reader_of(relayed[0], paths[0], all, scan, error)))
            readers[1] = reader_of(relayed[1], paths[1], all, scan, error);
        else
            close(relayed[1]);
    }
    if (readers[1])
        return 0;
    blocks_close(readers[0]);
    readers[0] = NULL;
    return -1;
}

const char *blocks_name(const BlockReader *reader) {
    return reader->name;
}

SourceKind blocks_kind(const BlockReader *reader) {
    return source_kind(reader->source);
}

static void finish_block(void *context, int worker) {
    (void)worker;
    AheadSlot *slot = context;
    source_finish(slot->reader->source, &slot->draft);
    if (slot->reader->scan)
        slot->reader->scan(slot->draft.block);
}

static void reader_free(BlockReader *reader) {
    source_close(reader->source);
    free(reader->slots);
    free(reader->name);
    free(reader);
}

/* A pipe may stay silent for ever, so a reader that is closed meanwhile is left for this thread to free. */
static void *feed(void *context) {
    BlockReader *reader = context;
    bool is_abandoned = false;
    pthread_mutex_lock(&reader->lock);
    for (bool has_ended = false; !has_ended && !reader->is_closed;) {
        if (reader->begun - reader->taken == reader->slot_count) {
            pthread_cond_wait(&reader->changed, &reader->lock);
            continue;
        }
        AheadSlot *slot = &reader->slots[reader->begun % reader->slot_count];
        reader->is_beginning = true;
        pthread_mutex_unlock(&reader->lock);
        source_begin(reader->source, &slot->draft);
        pthread_mutex_lock(&reader->lock);
        reader->is_beginning = false;
        has_ended = slot->draft.is_last;
        if (reader->is_closed) {
            block_release(slot->draft.block);
            is_abandoned = source_is_pipe(reader->source);
        } else {
            job_start(pool_shared(), &slot->job, JOB_URGENT);
            reader->begun++;
            pthread_cond_signal(&reader->changed);
        }
    }
    pthread_mutex_unlock(&reader->lock);
    if (is_abandoned)
        reader_free(reader);
    return NULL;
}

static void start_feeder(BlockReader *reader) {
    reader->slot_count = min_size(2 * (size_t)pool_size(pool_shared()) + 2, MOST_AHEAD);
    reader->slots = allocate(reader->slot_count, sizeof *reader->slots);
    for (AheadSlot *slot = reader->slots; slot < reader->slots + reader->slot_count; slot++)
        *slot = (AheadSlot){{.run = finish_block, .context = slot}, .reader = reader};
    reader->feeder = thread_start(feed, reader, blocks_kind(reader) == SOURCE_GZIP ? "gunzip" : "reader");
}

/* The feeder is woken only for several blocks at once. */
static void take_ahead(BlockReader *reader) {
    AheadSlot *slot = &reader->slots[reader->taken % reader->slot_count];
    pthread_mutex_lock(&reader->lock);
    while (reader->begun == reader->taken)
        pthread_cond_wait(&reader->changed, &reader->lock);
    pthread_mutex_unlock(&reader->lock);
    job_wait(&slot->job);
    reader->now.draft = slot->draft;
    pthread_mutex_lock(&reader->lock);
    if (reader->begun - ++reader->taken <= reader->slot_count * 3 / 4)
        pthread_cond_signal(&reader->changed);
    pthread_mutex_unlock(&reader->lock);
}

/* The first block is made on the spot, so a small file starts no thread. */
int blocks_next(BlockReader *reader, InputBlock **block, Error *error) {
    BlockDraft *draft = &reader->now.draft;
    if (draft->status < 0)
        return error_set(error, "%s", draft->error.message);
    if (draft->is_last)
        return 0;
    if (reader->slots) {
        take_ahead(reader);
    } else {
        source_begin(reader->source, draft);
        if (!draft->is_last && pool_runs_apart(pool_shared()))
            start_feeder(reader);
        finish_block(&reader->now, 0);
    }
    *block = draft->block;
    return 1;
}

int blocks_check_end(const BlockReader *reader, bool records_are_whole, Error *error) {
    const GunzipEnding ending = reader->now.draft.ending;
    if (ending == GUNZIP_WHOLE || (ending == GUNZIP_NO_END_BLOCK && records_are_whole))
        return 0;
    return error_set(error, "the BGZF data is cut short: its end block is missing");
}

void blocks_close(BlockReader *reader) {
    if (!reader)
        return;
    if (!reader->slots) {
        reader_free(reader);
        return;
    }
    const pthread_t feeder = reader->feeder;
    pthread_mutex_lock(&reader->lock);
    reader->is_closed = true;
    for (; reader->taken < reader->begun; reader->taken++) {
        AheadSlot *slot = &reader->slots[reader->taken % reader->slot_count];
        job_wait(&slot->job);
        block_release(slot->draft.block);
    }
    const bool is_abandoned = reader->is_beginning && source_is_pipe(reader->source);
    pthread_cond_signal(&reader->changed);
    pthread_mutex_unlock(&reader->lock);
    if (is_abandoned) {
        pthread_detach(feeder);
    } else {
        pthread_join(feeder, NULL);
        reader_free(reader);
    }
}
