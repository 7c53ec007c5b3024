/* diadem workflow verify and diadem workflow trimmed, which read fastp's reports. */
#include <inttypes.h>
#include <stdlib.h>

#include "lib/cli/cli.h"
#include "lib/io/input.h"
#include "lib/io/output.h"
#include "lib/io/pairs.h"
#include "tools/workflow/commands.h"

enum { READ_BYTES = 1 << 20 };
#define REPORT_SUFFIX ".fastp.json"

/* Each mate counts as a read. */
typedef struct {
    json_int_t before, after;
} TrimCounts;

static int read_report(const char *path, TrimCounts *counts, Error *error) {
    Input *input = input_open(path, error);
    if (!input)
        return -1;
    Buffer text = {0};
    ssize_t got = 0;
    while ((got = input_read(input, buffer_reserve(&text, READ_BYTES), READ_BYTES, error)) > 0)
        text.length += (size_t)got;
    input_close(input);
    json_t *values = json_loads(buffer_string(&text), 0, NULL);
    int status = got < 0 ? -1 : 0;
    if (status == 0 && json_unpack(values, "{s{s{sI} s{sI}}}", "summary", "before_filtering", "total_reads",
                                   &counts->before, "after_filtering", "total_reads", &counts->after) < 0)
        status = error_set(error, "%s: is no report of fastp's", path);
    json_decref(values);
    buffer_free(&text);
    return status;
}

static int count_batch(void *count, const PairBatch *batch, Error *error) {
    (void)error;
    for (size_t i = 0; i < batch->count; i++)
        *(uint64_t *)count += batch->pairs[i].mate_count;
    return 0;
}

static int count_reads(const Call *call, uint64_t *count, Error *error) {
    PairReader *reader = pairs_open(call->arguments[0], call->argument_count > 1 ? call->arguments[1] : NULL, error);
    const int status = reader ? pairs_each(reader, READ_BYTES, count_batch, count, error) : -1;
    pairs_close(reader);
    return status;
}

static int verify(const Call *call, const char *report, Error *error) {
    uint64_t count = 0;
    TrimCounts counts = {0};
    if (count_reads(call, &count, error) < 0 || (report && read_report(report, &counts, error) < 0))
        return -1;
    if (report && (uint64_t)counts.before != count)
        return error_set(error, "%s: fastp saw %lld of the %" PRIu64 " reads", report, counts.before, count);
    Buffer text = {0};
    buffer_format(&text, "%" PRIu64 "\n", count);
    return output_save(&call->run.output, &text, 1, error);
}

int workflow_verify_main(int argc, char **argv) {
    const char *report = NULL;
    const Option options[] = {
        {"fastp", 0, "REPORT", "fastp's JSON report on these files, which must count as many", .text = &report},
        {0},
    };
    const Command command = {
        .name = "diadem workflow verify",
        .arguments = "R1 [R2]",
        .about = "Counts reads, mates included, and refuses cut files and mates that are out of step.\n"
                 "fastp stops at a record that it cannot parse, and still succeeds; --fastp catches that.",
        .example = "diadem workflow verify --fastp s1.fastp.json s1_R1.fq.gz s1_R2.fq.gz",
        .min_arguments = 1,
        .max_arguments = 2,
        .options = options,
    };
    Call call = cli_parse(&command, argc, argv);
    return cli_finish(&call, verify(&call, report, &call.error));
}

/* Adds the run's row, and its name to `losers` if it lost most of its reads. */
static int add_run_row(json_t *rows, Buffer *losers, const char *path, Error *error) {
    TrimCounts counts;
    if (read_report(path, &counts, error) < 0)
        return -1;
    char *file = text_copy(basename(path)), *suffix = strstr(file, REPORT_SUFFIX);
    if (suffix)
        *suffix = '\0';
    char *name = page_text(file);
    const double kept = counts.before ? 100 * (double)counts.after / (double)counts.before : 100;
    if (kept < 50)
        buffer_format(losers, "%s%s (%lld of %lld left)", losers->length ? ", " : "", name, counts.after,
                      counts.before);
    json_t *row = json_pack("{sI sI sf}", "before", counts.before, "after", counts.after, "kept", kept);
    int status = json_object_set_new(rows, name, row) < 0 ? error_set(error, "%s: the name is not UTF-8", path) : 0;
    free(name);
    free(file);
    return status;
}

static int save_table(json_t *rows, Buffer *losers, const char *path, Error *error) {
    const char *id = "diadem_trimmed", *title = losers->length ? "Warning: trimming lost reads" : "Trimming";
    Buffer description = {0};
    if (losers->length)
        buffer_format(&description, "<strong>Trimming removed most of the reads of %s.</strong> ",
                      buffer_string(losers));
    buffer_text(&description,
                "The reads of each run before and after fastp, mates counted apart. Long reads, and reads "
                "without qualities, are not trimmed and have no row.");
    const char *whole = "{:,.0f}";
    json_t *headers = json_pack("{s{ss ss} s{ss ss} s{ss ss si si ss}}", "before", "title", "Reads before", "format",
                                whole, "after", "title", "Reads after", "format", whole, "kept", "title", "Kept",
                                "suffix", "%", "min", 0, "max", 100, "scale", "RdYlBu");
    const int status =
        table_page_save(path, &(TablePage){id, title, buffer_string(&description), headers, rows}, error);
    buffer_free(&description);
    return status;
}

int workflow_trimmed_main(int argc, char **argv) {
    const Command command = {
        .name = "diadem workflow trimmed",
        .arguments = "RUN" REPORT_SUFFIX "...",
        .about = "Turns fastp's reports into a table of the reads that each run kept, under a warning that names\n"
                 "the runs that lost most. MultiQC finds it if it is named *_mqc.json.",
        .example = "diadem workflow trimmed -o trimmed_mqc.json *.fastp.json",
        .min_arguments = 1,
        .max_arguments = -1,
    };
    Call call = cli_parse(&command, argc, argv);
    json_t *rows = allocated(json_object());
    Buffer losers = {0};
    int status = 0;
    for (int i = 0; status == 0 && i < call.argument_count; i++)
        status = add_run_row(rows, &losers, call.arguments[i], &call.error);
    if (status == 0)
        status = save_table(rows, &losers, call.run.output, &call.error);
    if (status == 0 && losers.length)
        progress_note(&call.run.progress, "trimming removed most of the reads of %s", buffer_string(&losers));
    buffer_free(&losers);
    json_decref(rows);
    return cli_finish(&call, status);
}
