#include "lib/io/source.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/io/bam_text.h"

struct ByteSource {
    SourceKind kind;
    int descriptor;
    hFILE *file; /* owns the descriptor */
    Gunzip *gunzip;
    BamText *bam;   /* owns `file` */
    uint64_t size;  /* 0 for a pipe */
    ByteRange left; /* of a plain file */
};

/* By magic number, since htslib knows some of these only in some builds. */
static const char *unpacker_for(const char *start) {
    static const struct {
        const char *magic, *command;
    } formats[] = {{"\xfd"
                    "7zXZ",
                    "xz -dc"},
                   {"\x28\xb5\x2f\xfd", "zstd -dc"},
                   {"PK\x03\x04", "unzip -p"},
                   {"CRAM\x02", "samtools fastq"},
                   {"CRAM\x03", "samtools fastq"}};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strncmp(start, formats[i].magic, strlen(formats[i].magic)) == 0)
            return formats[i].command;
    return strncmp(start, "BZh", 3) == 0 && start[3] >= '1' && start[3] <= '9' ? "bzip2 -dc" : NULL;
}

static int detect_kind(ByteSource *source, Error *error) {
    char start[8] = "";
    if (hpeek(source->file, start, sizeof start - 1) < 0)
        return error_set(error, "%s", strerror(errno));
    const char *unpacker = unpacker_for(start);
    if (unpacker)
        return error_set(error, "only gzip is unpacked here; pipe this file in with `%s FILE |` and name it -",
                         unpacker);
    source->kind = source->size ? SOURCE_PLAIN_FILE : SOURCE_PLAIN_PIPE;
    if (strncmp(start, "\x1f\x8b", 2) != 0)
        return 0;
    htsFormat format;
    if (hts_detect_format(source->file, &format) < 0)
        return error_set(error, "the gzip data is damaged");
    source->kind = format.format == bam ? SOURCE_BAM : SOURCE_GZIP;
    if (source->kind == SOURCE_BAM)
        return (source->bam = bam_text_open(source->file, error)) ? 0 : -1;
    source->gunzip = gunzip_create(source->file, format.compression == bgzf);
    return 0;
}

static int restrict_to(ByteSource *source, ByteRange range, Error *error) {
    if (source->kind != SOURCE_PLAIN_FILE || range.start >= range.end || range.end > source->size)
        return error_set(error, "has no bytes %" PRIu64 " to %" PRIu64 "; was it changed or compressed?", range.start,
                         range.end);
    source->left = range;
    return 0;
}

ByteSource *source_open(int descriptor, ByteRange range, Error *error) {
    ByteSource *source = allocate(1, sizeof *source);
    struct stat status;
    const off_t position = lseek(descriptor, 0, SEEK_CUR); /* standard input may have been read from */
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && position >= 0 && position < status.st_size)
        source->left = (ByteRange){(uint64_t)position, source->size = (uint64_t)status.st_size};
    source->file = allocated(hdopen(source->descriptor = descriptor, "r"));
    if (detect_kind(source, error) == 0 && (!range.end || restrict_to(source, range, error) == 0))
        return source;
    source_close(source);
    return NULL;
}

void source_close(ByteSource *source) {
    if (!source)
        return;
    if (source->bam)
        bam_text_close(source->bam);
    else
        hclose_abruptly(source->file);
    gunzip_free(source->gunzip);
    free(source);
}

SourceKind source_kind(const ByteSource *source) {
    return source->kind;
}

bool source_is_pipe(const ByteSource *source) {
    return !source->size;
}

static void begin_gzip(ByteSource *source, BlockDraft *draft) {
    InputBlock *block = draft->block;
    draft->status =
        gunzip_take_members(source->gunzip, &block->packed, INPUT_BLOCK_BYTES, &block->length, &draft->error);
    if (draft->status == 0 && !block->packed.length)
        draft->status = gunzip_read(source->gunzip, block->bytes, INPUT_BLOCK_BYTES, &block->length, &draft->error);
    draft->is_last = gunzip_has_ended(source->gunzip);
    draft->ending = gunzip_ending(source->gunzip);
}

void source_begin(ByteSource *source, BlockDraft *draft) {
    InputBlock *block = draft->block = block_create();
    draft->status = 0;
    draft->ending = GUNZIP_WHOLE;
    uint64_t position = 0;
    if (source->kind == SOURCE_PLAIN_FILE) {
        block->length = min_size(INPUT_BLOCK_BYTES, source->left.end - source->left.start);
        draft->offset = source->left.start;
        position = source->left.start += block->length;
        draft->is_last = position == source->left.end;
    } else if (source->kind == SOURCE_PLAIN_PIPE) {
        const ssize_t got = hread(source->file, block->bytes, INPUT_BLOCK_BYTES);
        draft->status = got < 0 ? error_set(&draft->error, "%s", strerror(errno)) : 0;
        block->length = got < 0 ? 0 : (size_t)got;
        draft->is_last = got < INPUT_BLOCK_BYTES;
    } else if (source->kind == SOURCE_GZIP) {
        begin_gzip(source, draft);
        position = (uint64_t)htell(source->file);
    } else {
        draft->status = bam_text_read(source->bam, block->bytes, INPUT_BLOCK_BYTES, &block->length, &draft->error);
        draft->is_last = block->length < INPUT_BLOCK_BYTES;
        position = bam_text_position(source->bam);
    }
    draft->is_last |= draft->status < 0;
    block->fraction = source->size ? (double)position / (double)source->size : -1;
}

static int read_at(int descriptor, InputBlock *block, uint64_t offset, Error *error) {
    const size_t wanted = block->length;
    for (block->length = 0; block->length < wanted;) {
        const ssize_t got =
            pread(descriptor, block->bytes + block->length, wanted - block->length, (off_t)(offset + block->length));
        if (got <= 0)
            return error_set(error, "%s", got < 0 ? strerror(errno) : "it shrank while it was read");
        block->length += (size_t)got;
    }
    return 0;
}

void source_finish(const ByteSource *source, BlockDraft *draft) {
    InputBlock *block = draft->block;
    int status = 0;
    if (source->kind == SOURCE_PLAIN_FILE)
        status = read_at(source->descriptor, block, draft->offset, &draft->error);
    else if (block->packed.length)
        status = gunzip_members(&block->packed, block->bytes, &block->length, &draft->error);
    draft->status = status < 0 ? -1 : draft->status;
}
