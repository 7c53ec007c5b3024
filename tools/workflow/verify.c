/* diadem workflow verify */
#include <inttypes.h>
#include <stdio.h>

#include "lib/cli/cli.h"
#include "lib/io/input.h"
#include "lib/io/output.h"
#include "lib/io/pairs.h"
#include "tools/workflow/commands.h"

enum { READ_BYTES = 1 << 20, GZIP_FIRST_BYTE = 0x1f };

/* fastp tells gzip by the name. */
static int check_name_fits(const char *path, Error *error) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return error_system(error, path);
    int first = getc(file);
    fclose(file);
    const char *suffix = strrchr(path, '.');
    if ((first == GZIP_FIRST_BYTE) != (suffix && strcmp(suffix, ".gz") == 0))
        return error_set(error, "%s: %s, so fastp would misread it; rename it", path,
                         first == GZIP_FIRST_BYTE ? "is gzip but is not named .gz" : "is named .gz but is not gzip");
    return 0;
}

static int check_is_fastq(const char *path, Error *error) {
    Input *input = input_open(path, error);
    if (!input)
        return -1;
    const char *start = NULL;
    ssize_t count = input_bam(input) ? 0 : input_peek(input, 1, &start, error);
    bool other = input_bam(input) || (count > 0 && *start != '@');
    input_close(input);
    if (count < 0)
        return -1;
    if (other)
        return error_set(error, "%s: does not begin as FASTQ, which alone can be trimmed", path);
    return check_name_fits(path, error);
}

static int count_reads(const Call *call, Buffer *text, Error *error) {
    PairReader *reader = pairs_open(call->arguments[0], call->argument_count > 1 ? call->arguments[1] : NULL, error);
    PairBatch batch = {0};
    uint64_t count = 0;
    int status = reader ? 1 : -1;
    while (status > 0 && (status = pairs_read(reader, &batch, READ_BYTES, error)) > 0)
        count += batch.count;
    buffer_format(text, "%" PRIu64 "\n", count);
    pair_batch_free(&batch);
    pairs_close(reader);
    return status;
}

int workflow_verify_main(int argc, char **argv) {
    const Command command = {
        .name = "diadem workflow verify",
        .arguments = "R1 [R2]",
        .about = "Counts the reads or pairs in FASTQ files, and refuses what fastp would misread or cut short\n"
                 "and still succeed: other formats, cut files, and mates that are out of step.",
        .example = "diadem workflow verify s1_R1.fq.gz s1_R2.fq.gz",
        .min_arguments = 1,
        .max_arguments = 2,
    };
    Call call = cli_parse(&command, argc, argv);
    Buffer text = {0};
    int status = 0;
    for (int i = 0; status == 0 && i < call.argument_count; i++)
        status = check_is_fastq(call.arguments[i], &call.error);
    if (status == 0)
        status = count_reads(&call, &text, &call.error);
    if (status == 0)
        status = output_save(&call.run.output, &text, 1, &call.error);
    buffer_free(&text);
    return cli_finish(&call, status);
}
