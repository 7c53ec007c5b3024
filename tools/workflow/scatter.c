/* diadem workflow scatter. Records are dealt in turn, like cards: the chunks come out even without counting first, and
 * their number is known before any job runs. */
#include <stdlib.h>

#include "lib/cli/cli.h"
#include "lib/io/mates.h"
#include "lib/io/output.h"
#include "lib/io/pairs.h"
#include "tools/workflow/commands.h"

enum { BATCH_BYTES = 1 << 20, MAX_FILES = 2 };

typedef struct {
    Buffer texts[MAX_FILES];
    Buffer lone; /* the header of the last read, if it had no mate */
} ChunkWriter;

typedef struct {
    size_t count, file_count;
    ChunkWriter *chunks;
    Output **outputs; /* file_count for each chunk */
    uint64_t dealt;
    const Call *call;
    int piece;     /* among the arguments: the one that is being dealt */
    char **firsts; /* for each piece, the header of its first read, or NULL */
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

static int write_chunk(Scatter *scatter, ChunkWriter *chunk, Error *error) {
    Output **outputs = scatter->outputs + (size_t)(chunk - scatter->chunks) * scatter->file_count;
    for (size_t file = 0; file < scatter->file_count; file++)
        if (output_drain(outputs[file], &chunk->texts[file], error) < 0)
            return -1;
    return 0;
}

static int deal_contig(void *scatter, const Sequence *contig, Error *error) {
    ChunkWriter *chunk = next_chunk(scatter);
    sequence_format(contig, chunk->texts);
    return write_chunk(scatter, chunk, error);
}

static int deal_contigs(Scatter *scatter, const Call *call, Error *error) {
    SequenceReader *reader = sequences_open(call->arguments[0], error);
    int status = reader ? open_chunks(scatter, call->run.output, error) : -1;
    if (status == 0)
        status = sequences_each(reader, deal_contig, scatter, error);
    sequences_close(reader);
    return status;
}

/* Two single reads of one name that become neighbours in a chunk would be taken for a pair. */
static int deal_pair(Scatter *scatter, const ReadPair *pair, const char *path, Error *error) {
    ChunkWriter *chunk = next_chunk(scatter);
    size_t id_length = 0;
    const Sequence lone = sequence_of_header(buffer_string(&chunk->lone));
    if (chunk->lone.length && mates_relation(&lone, pair->mates, MATES_AS_NEIGHBOURS, &id_length) == MATES_PAIRED)
        return error_set(
            error,
            "%s: reads that are not neighbours share the name \"%.*s\"; give mates as two files, or put a BAM through `samtools collate`",
            path, (int)id_length, pair->mates->header);
    chunk->lone.length = 0;
    if (pair->mate_count == 1)
        buffer_text(&chunk->lone, pair->mates->header);
    for (size_t mate = 0; mate < pair->mate_count; mate++)
        sequence_format(&pair->mates[mate], &chunk->texts[mate % scatter->file_count]);
    return write_chunk(scatter, chunk, error);
}

/* Files of mates, or the same reads as FASTQ and as BAM, would count twice. */
static int check_piece_is_new(Scatter *scatter, const ReadPair *first, Error *error) {
    char *const *paths = scatter->call->arguments;
    size_t id_length = 0;
    for (int earlier = 0; earlier < scatter->piece; earlier++) {
        const Sequence other = sequence_of_header(scatter->firsts[earlier] ? scatter->firsts[earlier] : "");
        if (scatter->firsts[earlier] &&
            mates_relation(&other, first->mates, MATES_IN_TWO_FILES, &id_length) != MATES_UNRELATED)
            return error_set(error,
                             "%s: begins with the read \"%.*s\", as %s does; mates go under fastq_1 and fastq_2, and a "
                             "copy out of the folder",
                             paths[scatter->piece], (int)min_size(first->id_length, 200), first->mates->header,
                             paths[earlier]);
    }
    scatter->firsts[scatter->piece] = text_copy(first->mates->header);
    return 0;
}

static int deal_batch(void *context, const PairBatch *batch, Error *error) {
    Scatter *scatter = context;
    int status =
        batch->count && !scatter->firsts[scatter->piece] ? check_piece_is_new(scatter, batch->pairs, error) : 0;
    for (size_t i = 0; i < batch->count && status == 0; i++)
        status = deal_pair(scatter, &batch->pairs[i], scatter->call->arguments[scatter->piece], error);
    return status;
}

static int deal_reads(Scatter *scatter, const Call *call, Error *error) {
    int status = 0;
    for (; status == 0 && scatter->piece < call->argument_count; scatter->piece += (int)scatter->file_count) {
        char *const *paths = call->arguments + scatter->piece;
        PairReader *reader = pairs_open(paths[0], scatter->file_count > 1 ? paths[1] : NULL, error);
        status = !reader ? -1 : scatter->piece == 0 ? open_chunks(scatter, call->run.output, error) : 0;
        if (status == 0)
            status = pairs_each(reader, BATCH_BYTES, deal_batch, scatter, error);
        pairs_close(reader);
    }
    return status;
}

static void scatter_free(Scatter *scatter) {
    for (size_t i = 0; i < scatter->count; i++) {
        for (size_t file = 0; file < scatter->file_count; file++) {
            output_free(scatter->outputs[i * scatter->file_count + file]);
            buffer_free(&scatter->chunks[i].texts[file]);
        }
        buffer_free(&scatter->chunks[i].lone);
    }
    for (int piece = 0; piece < scatter->call->argument_count; piece++)
        free(scatter->firsts[piece]);
    free((void *)scatter->firsts);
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
    Scatter scatter = {.count = (size_t)count, .file_count = pieces ? 1 : (size_t)call.argument_count, .call = &call};
    scatter.chunks = allocate(scatter.count, sizeof *scatter.chunks);
    scatter.outputs = allocate(scatter.count * scatter.file_count, sizeof(Output *));
    scatter.firsts = allocate((size_t)call.argument_count, sizeof(char *));
    int status = (reads || pieces ? deal_reads : deal_contigs)(&scatter, &call, &call.error);
    if (status == 0)
        status = output_commit_all(scatter.outputs, scatter.count * scatter.file_count, &call.error);
    scatter_free(&scatter);
    return cli_finish(&call, status);
}
