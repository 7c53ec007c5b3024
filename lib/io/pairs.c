#include "lib/io/pairs.h"

#include <inttypes.h>
#include <stdlib.h>

#include "lib/base/names.h"
#include "lib/io/folder.h"
#include "lib/io/mates.h"

/* One real pair can be its own copy, as a hairpin is. So many, with no other among them, cannot. */
enum { COPIES_TO_REFUSE = 100 };

/* In any order that parts mates, some of the first so many have theirs later. */
enum { ORPHANS_REMEMBERED = 1 << 16 };

struct PairReader {
    SequenceReader *files[2];
    uint64_t count;
    SequenceBatch held; /* one file: the last read of a batch, whose mate may come next */
    Names orphans;      /* one BAM: paired reads without a mate beside them; a value is the mate's number */
    bool files_differ;  /* two files: in some pair so far */
    size_t copies;      /* until then, the pairs that should have differed */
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
    sequence_batch_free(&reader->held);
    names_free(&reader->orphans);
    free(reader);
}

double pairs_fraction(const PairReader *reader) {
    return sequences_fraction(reader->files[0]);
}

static void push_pair(PairBatch *batch, const Sequence *mates, size_t mate_count, size_t length) {
    if (batch->count == batch->capacity)
        batch->pairs = grow(batch->pairs, &batch->capacity, batch->count + 1, sizeof *batch->pairs);
    batch->pairs[batch->count++] = (ReadPair){mates, mate_count, length};
}

static bool has_room(const SequenceBatch *reads, size_t bytes) {
    return reads->count < 2 || reads->text.length + reads->count * sizeof(Sequence) < bytes;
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

static int check_mates(PairReader *reader, const Sequence *mates, uint64_t number, size_t *id_length, Error *error) {
    const MateRelation relation = mates_relation(mates, mates + 1, MATES_IN_TWO_FILES, id_length);
    if (relation == MATES_UNRELATED)
        return error_set(error,
                         "%s: read %" PRIu64 " is \"%.*s\", but its mate is \"%.*s\"; the files are out of step "
                         "(seqkit pair repairs this)",
                         sequences_name(reader->files[1]), number, shown_length(mates[1].name_length), mates[1].header,
                         shown_length(mates[0].name_length), mates[0].header);
    if (relation == MATES_SAME_END)
        return error_set(
            error, "%s: read %" PRIu64 " (\"%.*s\") is mate %d, as it is in %s; give R1 and R2, or one file alone",
            sequences_name(reader->files[1]), number, shown_length(mates[1].header_length), mates[1].header,
            mate_number(mates + 1), sequences_name(reader->files[0]));
    if (reader->files_differ)
        return 0;
    reader->files_differ = mate_number(mates) != mate_number(mates + 1) ||
                           mates[0].name_length != mates[1].name_length ||
                           memcmp(mates[0].header, mates[1].header, mates[0].name_length) != 0 ||
                           strcmp(mates[0].bases, mates[1].bases) != 0;
    reader->copies = reader->files_differ ? 0 : reader->copies + has_varied_bases(mates);
    return reader->copies < COPIES_TO_REFUSE ? 0 : refuse_copy(reader, error);
}

static int read_two_files(PairReader *reader, PairBatch *batch, size_t bytes, Error *error) {
    SequenceBatch *reads = &batch->reads;
    int got[2] = {1, 1};
    while (got[0] && got[1] && has_room(reads, bytes))
        for (int mate = 0; mate < 2; mate++)
            if ((got[mate] = sequences_append(reader->files[mate], reads, error)) < 0)
                return -1;
    sequence_batch_seal(reads);
    for (size_t i = 0; i + 1 < reads->count; i += 2) {
        const Sequence *mates = &reads->records[i];
        size_t id_length = 0;
        if (check_mates(reader, mates, reader->count + batch->count + 1, &id_length, error) < 0)
            return -1;
        push_pair(batch, mates, 2, id_length);
    }
    if (got[0] != got[1])
        return error_set(error, "%s: ends after %" PRIu64 " reads, but %s has more (seqkit pair repairs this)",
                         sequences_name(reader->files[got[0]]), reader->count + batch->count,
                         sequences_name(reader->files[got[1]]));
    return !got[0] && reader->copies ? refuse_copy(reader, error) : 0;
}

/* A filtered BAM holds paired reads whose mates are gone. If the mate comes later, the pair would count twice. */
static int check_collated(PairReader *reader, const Sequence *lone, Error *error) {
    const size_t length = mates_lone_id_length(lone);
    if (length == lone->name_length || !sequences_are_bam(reader->files[0]))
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

static int read_one_file(PairReader *reader, PairBatch *batch, size_t bytes, Error *error) {
    SequenceBatch *reads = &batch->reads;
    if (reader->held.count) {
        sequence_batch_seal(&reader->held);
        sequence_batch_copy(reads, reader->held.records);
        sequence_batch_clear(&reader->held);
    }
    int got = 1;
    while (got && has_room(reads, bytes))
        if ((got = sequences_append(reader->files[0], reads, error)) < 0)
            return -1;
    sequence_batch_seal(reads);
    for (size_t i = 0; i < reads->count;) {
        const Sequence *read = &reads->records[i];
        if (got && i + 1 == reads->count) {
            sequence_batch_copy(&reader->held, read);
            reads->count--;
            break;
        }
        size_t id_length = 0;
        bool paired =
            i + 1 < reads->count && mates_relation(read, read + 1, MATES_AS_NEIGHBOURS, &id_length) == MATES_PAIRED;
        if (!paired && check_collated(reader, read, error) < 0)
            return -1;
        push_pair(batch, read, paired ? 2 : 1, paired ? id_length : mates_lone_id_length(read));
        i += paired ? 2 : 1;
    }
    return 0;
}

int pairs_read(PairReader *reader, PairBatch *batch, size_t bytes, Error *error) {
    sequence_batch_clear(&batch->reads);
    batch->count = 0;
    if ((reader->files[1] ? read_two_files : read_one_file)(reader, batch, bytes, error) < 0)
        return -1;
    reader->count += batch->count;
    return batch->count > 0;
}

void pair_batch_free(PairBatch *batch) {
    sequence_batch_free(&batch->reads);
    free(batch->pairs);
    *batch = (PairBatch){0};
}
