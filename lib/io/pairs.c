#include "lib/io/pairs.h"

#include <inttypes.h>
#include <stdlib.h>

#include "lib/base/names.h"
#include "lib/io/folder.h"
#include "lib/io/mates.h"
#include "lib/io/pipeline.h"

/* One real pair can be its own copy, as a hairpin is. So many, with no other among them, cannot. */
enum { COPIES_TO_REFUSE = 100 };

/* In any order that parts mates, some of the first so many have theirs later. */
enum { ORPHANS_REMEMBERED = 1 << 16 };

enum { MOST_RECORDS = 8192 }; /* of a file in a batch: each takes memory, however short it is */

struct PairReader {
    SequenceReader *files[2];
    Buffer headers[2]; /* one file: those on either side of a cut */
    Names orphans;     /* one BAM: paired reads without a mate beside them; a value is the mate's number */
    bool files_differ; /* two files: in some pair so far */
    size_t copies;     /* until then, the pairs that should have differed */
};

static int check_not_folder(const char *path, Error *error) {
    if (!path || !is_folder(path))
        return 0;
    return error_set(error,
                     "%s: is a folder; name a file of reads, or pipe one sample's files in with "
                     "`cat FOLDER/*.fastq.gz |` and name them -",
                     path);
}

PairReader *pairs_open(const char *first, const char *second, Error *error) {
    if (check_not_folder(first, error) < 0 || check_not_folder(second, error) < 0)
        return NULL;
    PairReader *reader = allocate(1, sizeof *reader);
    bool opened = second ? sequences_open_both((const char *const[]){first, second}, reader->files, error) == 0
                         : (reader->files[0] = sequences_open(first, error)) != NULL;
    if (!opened) {
        pairs_close(reader);
        return NULL;
    }
    return reader;
}

void pairs_close(PairReader *reader) {
    if (!reader)
        return;
    sequences_close(reader->files[0]);
    sequences_close(reader->files[1]);
    buffer_free(&reader->headers[0]);
    buffer_free(&reader->headers[1]);
    names_free(&reader->orphans);
    free(reader);
}

static void push_pair(PairBatch *batch, const Sequence *mates, size_t mate_count, size_t length) {
    if (batch->count == batch->capacity)
        batch->pairs = grow(batch->pairs, &batch->capacity, batch->count + 1, sizeof *batch->pairs);
    batch->pairs[batch->count++] = (ReadPair){mates, mate_count, length};
}

static int shown_length(size_t length) {
    return (int)min_size(length, 200);
}

/* A failed cluster gives only N or G, in both mates alike. */
static bool has_varied_bases(const Sequence *read) {
    return strpbrk(read->bases, "Aa") && strpbrk(read->bases, "Cc") && strpbrk(read->bases, "Gg");
}

static int refuse_copy(const PairReader *reader, Error *error) {
    return error_set(error, "%s: holds the same reads as %s, not their mates; give R1 and R2, or one file alone",
                     sequences_name(reader->files[1]), sequences_name(reader->files[0]));
}

/* Until two files have shown that they differ, their batches are checked in order. */
static int check_not_copies(PairReader *reader, const PairBatch *batch, Error *error) {
    for (size_t i = 0; i < batch->count && !reader->files_differ; i++) {
        const Sequence *mates = batch->pairs[i].mates;
        reader->files_differ = mate_number(mates) != mate_number(mates + 1) ||
                               mates[0].name_length != mates[1].name_length ||
                               memcmp(mates[0].header, mates[1].header, mates[0].name_length) != 0 ||
                               strcmp(mates[0].bases, mates[1].bases) != 0;
        reader->copies = reader->files_differ ? 0 : reader->copies + has_varied_bases(mates);
        if (reader->copies == COPIES_TO_REFUSE)
            return refuse_copy(reader, error);
    }
    return 0;
}

static int check_mates(const PairBatch *batch, const Sequence *mates, size_t *id_length, Error *error) {
    const MateRelation relation = mates_relation(mates, mates + 1, MATES_IN_TWO_FILES, id_length);
    const uint64_t number = batch->files[1].before + batch->count + 1;
    if (relation == MATES_UNRELATED)
        return error_set(error,
                         "%s: read %" PRIu64 " is \"%.*s\", but its mate is \"%.*s\"; the files are out of step "
                         "(seqkit pair repairs this)",
                         batch->files[1].file, number, shown_length(mates[1].name_length), mates[1].header,
                         shown_length(mates[0].name_length), mates[0].header);
    if (relation == MATES_SAME_END)
        return error_set(
            error, "%s: read %" PRIu64 " (\"%.*s\") is mate %d, as it is in %s; give R1 and R2, or one file alone",
            batch->files[1].file, number, shown_length(mates[1].header_length), mates[1].header, mate_number(mates + 1),
            batch->files[0].file);
    return 0;
}

static int pair_two_files(PairBatch *batch, Error *error) {
    const SequenceBatch *files = batch->files;
    const size_t count = min_size(files[0].count, files[1].count);
    batch->mates = grow(batch->mates, &batch->mate_capacity, 2 * count, sizeof(Sequence));
    for (size_t i = 0, id_length = 0; i < count; i++) {
        Sequence *mates = batch->mates + 2 * i;
        mates[0] = files[0].records[i];
        mates[1] = files[1].records[i];
        if (check_mates(batch, mates, &id_length, error) < 0)
            return -1;
        push_pair(batch, mates, 2, id_length);
    }
    const size_t shorter = files[1].count < files[0].count;
    if (files[0].count == files[1].count)
        return 0;
    return error_set(error, "%s: ends after %" PRIu64 " reads, but %s has more (seqkit pair repairs this)",
                     files[shorter].file, files[shorter].before + count, files[!shorter].file);
}

static bool are_neighbouring_mates(const Sequence *a, const Sequence *b, size_t *id_length) {
    return mates_relation(a, b, MATES_AS_NEIGHBOURS, id_length) == MATES_PAIRED;
}

static void pair_one_file(PairBatch *batch) {
    const SequenceBatch *reads = batch->files;
    for (size_t i = 0, id_length = 0; i < reads->count;) {
        const Sequence *read = &reads->records[i];
        const bool paired = i + 1 < reads->count && are_neighbouring_mates(read, read + 1, &id_length);
        push_pair(batch, read, paired ? 2 : 1, paired ? id_length : mates_lone_id_length(read));
        i += paired ? 2 : 1;
    }
}

int pairs_parse(PairBatch *batch, Error *error) {
    if (batch->is_parsed)
        return 0;
    batch->is_parsed = true;
    for (const SequenceBatch *file = batch->files; file < batch->files + 2; file++)
        if (file->is_graph)
            return error_set(error,
                             "%s: is an assembly graph, not reads; `diadem contigs --read-model` names its segments",
                             file->file);
    if (sequences_parse(&batch->files[0], error) < 0 || sequences_parse(&batch->files[1], error) < 0)
        return -1;
    if (batch->has_two_files)
        return pair_two_files(batch, error);
    pair_one_file(batch);
    return 0;
}

/* The second file gives as many records as the first. If it has fewer because of a fault, the next batch meets that; if
 * it has ended, the batch's parser says so. */
static int take_two_files(PairReader *reader, PairBatch *batch, size_t bytes, Error *error) {
    ssize_t counts[2] = {sequences_ahead(reader->files[0], bytes / 2, MOST_RECORDS, error), -1};
    if (counts[0] < 0 ||
        (counts[1] = sequences_ahead(reader->files[1], SIZE_MAX, max_size((size_t)counts[0], 1), error)) < 0)
        return -1;
    if (counts[0] && counts[1])
        counts[0] = counts[1];
    for (size_t i = 0; i < 2; i++)
        sequences_take(reader->files[i], (size_t)counts[i], &batch->files[i]);
    if (!counts[0] && !counts[1])
        return reader->copies ? refuse_copy(reader, error) : 0;
    if (!reader->files_differ && (pairs_parse(batch, error) < 0 || check_not_copies(reader, batch, error) < 0))
        return -1;
    return 1;
}

/* A filtered BAM holds paired reads whose mates are gone. If the mate comes later, the pair would count twice. */
static int check_collated(PairReader *reader, const Sequence *lone, Error *error) {
    const size_t length = mates_lone_id_length(lone);
    if (length == lone->name_length)
        return 0;
    int earlier = names_find_part(&reader->orphans, lone->header, length);
    if (earlier >= 0 && reader->orphans.values[earlier] != mate_number(lone))
        return error_set(error,
                         "%s: the mates of \"%.*s\" are not next to each other; pipe this file in with "
                         "`samtools collate -O FILE |` and name it -",
                         sequences_name(reader->files[0]), shown_length(length), lone->header);
    if (earlier < 0 && reader->orphans.count < ORPHANS_REMEMBERED) {
        int added = names_add_part(&reader->orphans, lone->header, length, NULL);
        reader->orphans.values[added] = mate_number(lone);
    }
    return 0;
}

/* Whether the record before `end` is the first of a pair. Pairs are made from the front, so where several neighbours
 * have one name, it depends on how many. */
static bool parts_mates(PairReader *reader, size_t end) {
    size_t first = end, id_length = 0;
    for (Sequence later = sequences_header(reader->files[0], end, &reader->headers[end % 2]); first > 0; first--) {
        const Sequence earlier = sequences_header(reader->files[0], first - 1, &reader->headers[(first - 1) % 2]);
        if (!are_neighbouring_mates(&earlier, &later, &id_length))
            break;
        later = earlier;
    }
    return (end - first) % 2;
}

static int take_one_file(PairReader *reader, PairBatch *batch, size_t bytes, Error *error) {
    SequenceReader *file = reader->files[0];
    const ssize_t count = sequences_ahead(file, bytes, MOST_RECORDS, error);
    if (count <= 0)
        return (int)count;
    const bool takes_next =
        sequences_ahead(file, SIZE_MAX, (size_t)count + 1, error) > count && parts_mates(reader, (size_t)count);
    sequences_take(file, (size_t)count + takes_next, batch->files);
    if (!sequences_are_bam(file))
        return 1;
    int status = pairs_parse(batch, error);
    for (size_t i = 0; status == 0 && i < batch->count; i++)
        status = batch->pairs[i].mate_count == 1 ? check_collated(reader, batch->pairs[i].mates, error) : 0;
    return status < 0 ? -1 : 1;
}

int pairs_take(PairReader *reader, PairBatch *batch, size_t bytes, Error *error) {
    batch->count = 0;
    batch->is_parsed = false;
    batch->has_two_files = reader->files[1] != NULL;
    return (batch->has_two_files ? take_two_files : take_one_file)(reader, batch, bytes, error);
}

void pair_batch_free(PairBatch *batch) {
    sequence_batch_free(&batch->files[0]);
    sequence_batch_free(&batch->files[1]);
    free(batch->mates);
    free(batch->pairs);
    *batch = (PairBatch){0};
}

typedef struct {
    PairReader *reader;
    size_t bytes;
    PairVisitor *visit;
    void *context;
} PairVisit;

static int take_to_visit(void *context, void *batch, Error *error) {
    const PairVisit *visit = context;
    return pairs_take(visit->reader, batch, visit->bytes, error);
}

static int parse_to_visit(void *context, void *batch, int worker, Error *error) {
    (void)context;
    (void)worker;
    return pairs_parse(batch, error);
}

static int visit_batch(void *context, void *batch, Error *error) {
    const PairVisit *visit = context;
    return visit->visit(visit->context, batch, error);
}

static void release_visited(void *batch) {
    pair_batch_free(batch);
}

int pairs_each(PairReader *reader, size_t bytes, PairVisitor *visit, void *context, Error *error) {
    PairVisit state = {reader, bytes, visit, context};
    const Pipeline pipeline = {&state,      sizeof(PairBatch), take_to_visit, parse_to_visit,
                               visit_batch, release_visited,   NULL};
    return pipeline_run(pool_shared(), &pipeline, error);
}
