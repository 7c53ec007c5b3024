/* diadem workflow scatter. Records are dealt in turn, like cards: the chunks come out even without counting first, and
 * their number is known before any job runs. */
#include <stdlib.h>

#include "lib/base/threads.h"
#include "lib/cli/cli.h"
#include "lib/io/mates.h"
#include "lib/io/output.h"
#include "lib/io/pairs.h"
#include "tools/workflow/commands.h"

enum { BATCH_BYTES = 8 << 20, MAX_FILES = 2 };

typedef struct {
    Buffer texts[MAX_FILES];
    SequenceBatch lone; /* the last read, if it had no mate */
    int status;
    Error error;
} ChunkWriter;

typedef struct {
    size_t count, file_count;
    ChunkWriter *chunks;
    Output **outputs; /* file_count for each chunk */
    uint64_t dealt;
    SequenceBatch firsts; /* the first read of each piece so far that has one */
    int *first_pieces;    /* those pieces' numbers among the arguments */
} Scatter;

static int open_chunks(Scatter *scatter, const char *folder, Error *error) {
    if (make_folder(folder, error) < 0)
        return -1;
    for (size_t i = 0; i < scatter->count * scatter->file_count; i++) {
        char *path = text_printf("%s/%03zu_%zu.gz", folder, i / scatter->file_count + 1, i % scatter->file_count + 1);
        scatter->outputs[i] = output_open(path, error);
        free(path);
        if (!scatter->outputs[i])
            return -1;
    }
    return 0;
}

static ChunkWriter *next_chunk(Scatter *scatter) {
    return &scatter->chunks[scatter->dealt++ % scatter->count];
}

static void compress_chunk(void *context, size_t item, int worker) {
    (void)worker;
    Scatter *scatter = context;
    ChunkWriter *chunk = &scatter->chunks[item];
    for (size_t file = 0; file < scatter->file_count && chunk->status == 0; file++)
        chunk->status =
            output_drain(scatter->outputs[item * scatter->file_count + file], &chunk->texts[file], &chunk->error);
}

static int write_chunks(Scatter *scatter, Pool *pool, Error *error) {
    parallel_for(pool, scatter->count, compress_chunk, scatter);
    for (size_t i = 0; i < scatter->count; i++)
        if (scatter->chunks[i].status < 0)
            return error_set(error, "%s", scatter->chunks[i].error.message);
    return 0;
}

static int deal_contigs(Scatter *scatter, const Call *call, Error *error) {
    SequenceReader *reader = sequences_open(call->arguments[0], error);
    SequenceBatch batch = {0};
    int status = reader ? open_chunks(scatter, call->run.output, error) : -1;
    while (status == 0 && (status = sequences_read(reader, &batch, BATCH_BYTES, error)) > 0) {
        for (size_t i = 0; i < batch.count; i++)
            sequence_format(&batch.records[i], next_chunk(scatter)->texts);
        status = write_chunks(scatter, call->run.pool, error);
    }
    sequence_batch_free(&batch);
    sequences_close(reader);
    return status;
}

/* Two single reads of one name that become neighbours in a chunk would be taken for a pair. */
static int deal_pair(Scatter *scatter, const ReadPair *pair, const char *path, Error *error) {
    ChunkWriter *chunk = next_chunk(scatter);
    size_t id_length = 0;
    if (chunk->lone.count &&
        mates_relation(chunk->lone.records, pair->mates, MATES_AS_NEIGHBOURS, &id_length) == MATES_PAIRED)
        return error_set(
            error,
            "%s: reads that are not neighbours share the name \"%.*s\"; give mates as two files, or put a BAM through `samtools collate`",
            path, (int)id_length, pair->mates->header);
    sequence_batch_clear(&chunk->lone);
    if (pair->mate_count == 1) {
        sequence_batch_copy(&chunk->lone, pair->mates);
        sequence_batch_seal(&chunk->lone);
    }
    for (size_t mate = 0; mate < pair->mate_count; mate++)
        sequence_format(&pair->mates[mate], &chunk->texts[mate % scatter->file_count]);
    return 0;
}

/* Files of mates, or the same reads as FASTQ and as BAM, would count twice. */
static int check_piece_is_new(Scatter *scatter, const Call *call, int piece, const ReadPair *first, Error *error) {
    SequenceBatch *firsts = &scatter->firsts;
    size_t id_length = 0;
    for (size_t i = 0; i < firsts->count; i++)
        if (mates_relation(&firsts->records[i], first->mates, MATES_IN_TWO_FILES, &id_length) != MATES_UNRELATED)
            return error_set(error,
                             "%s: begins with the read \"%.*s\", as %s does; mates go under fastq_1 and fastq_2, and a "
                             "copy out of the folder",
                             call->arguments[piece], (int)min_size(first->id_length, 200), first->mates->header,
                             call->arguments[scatter->first_pieces[i]]);
    scatter->first_pieces[firsts->count] = piece;
    sequence_batch_copy(firsts, first->mates);
    sequence_batch_seal(firsts);
    return 0;
}

static int deal_piece(Scatter *scatter, const Call *call, int piece, Error *error) {
    const char *path = call->arguments[piece];
    PairReader *reader = pairs_open(path, scatter->file_count > 1 ? call->arguments[piece + 1] : NULL, error);
    PairBatch batch = {0};
    const uint64_t dealt_before = scatter->dealt;
    int status = reader ? 0 : -1;
    if (status == 0 && piece == 0)
        status = open_chunks(scatter, call->run.output, error);
    while (status == 0 && (status = pairs_read(reader, &batch, BATCH_BYTES, error)) > 0) {
        status = scatter->dealt == dealt_before ? check_piece_is_new(scatter, call, piece, batch.pairs, error) : 0;
        for (size_t i = 0; i < batch.count && status == 0; i++)
            status = deal_pair(scatter, &batch.pairs[i], path, error);
        if (status == 0)
            status = write_chunks(scatter, call->run.pool, error);
    }
    pair_batch_free(&batch);
    pairs_close(reader);
    return status;
}

static int deal_reads(Scatter *scatter, const Call *call, Error *error) {
    for (int piece = 0; piece < call->argument_count; piece += (int)scatter->file_count)
        if (deal_piece(scatter, call, piece, error) < 0)
            return -1;
    return 0;
}

static void scatter_free(Scatter *scatter) {
    for (size_t i = 0; i < scatter->count; i++) {
        for (size_t file = 0; file < scatter->file_count; file++) {
            output_free(scatter->outputs[i * scatter->file_count + file]);
            buffer_free(&scatter->chunks[i].texts[file]);
        }
        sequence_batch_free(&scatter->chunks[i].lone);
    }
    sequence_batch_free(&scatter->firsts);
    free(scatter->first_pieces);
    free(scatter->outputs);
    free(scatter->chunks);
}

int workflow_scatter_main(int argc, char **argv) {
    long count = 0;
    bool reads = false, pieces = false;
    const Option options[] = {
        {"chunks", 'n', "N", "how many chunks to make", .integer = &count, .min = 1, .max = MAX_CHUNKS,
         .required = true},
        {"reads", 0, NULL, "the input is reads: keep mates together", .flag = &reads},
        {"pieces", 0, NULL, "the input is one run of reads, in any number of files that follow each other",
         .flag = &pieces},
        {0},
    };
    const Command command = {
        .name = "diadem workflow scatter",
        .arguments = "CONTIGS | R1 [R2] | PIECE...",
        .about = "Deals contigs, reads or pairs in turn to the files 001_1.gz, 002_1.gz and so on.\n"
                 "The reads of R2 go to 001_2.gz, 002_2.gz and so on. No record is wrapped, and BAM becomes FASTQ.",
        .example = "diadem workflow scatter --reads -n 8 -o chunks s1_R1.fq.gz s1_R2.fq.gz",
        .output_help = "the folder for the chunks",
        .output_required = true,
        .min_arguments = 1,
        .max_arguments = -1,
        .options = options,
    };
    Call call = cli_parse(&command, argc, argv);
    if (call.argument_count > (reads ? MAX_FILES : 1) && !pieces)
        cli_refuse(&call, "two files of mates need --reads, and the files of one run --pieces");
    Scatter scatter = {.count = (size_t)count, .file_count = pieces ? 1 : (size_t)call.argument_count};
    scatter.chunks = allocate(scatter.count, sizeof *scatter.chunks);
    scatter.outputs = allocate(scatter.count * scatter.file_count, sizeof(Output *));
    scatter.first_pieces = allocate((size_t)call.argument_count, sizeof(int));
    int status = (reads || pieces ? deal_reads : deal_contigs)(&scatter, &call, &call.error);
    if (status == 0)
        status = output_commit_all(scatter.outputs, scatter.count * scatter.file_count, &call.error);
    scatter_free(&scatter);
    return cli_finish(&call, status);
}
