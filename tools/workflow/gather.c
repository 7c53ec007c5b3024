/* diadem workflow gather */
#include <stdlib.h>

#include "lib/cli/cli.h"
#include "lib/io/input.h"
#include "lib/io/output.h"
#include "tools/workflow/commands.h"

enum { WRITE_BYTES = 1 << 20 };

/* Appends the next line. Returns 1, 0 at the end, or -1. */
static int take_line(Input *table, Buffer *text, Error *error) {
    char *line = NULL;
    size_t length = 0;
    int got = input_line(table, &line, &length, error);
    if (got > 0) {
        buffer_append(text, line, length);
        buffer_char(text, '\n');
    }
    return got;
}

static int take_header(Input **tables, size_t count, Buffer *header, Error *error) {
    Buffer other = {0};
    int status = 0;
    for (size_t i = 0; i < count && status >= 0; i++) {
        other.length = 0;
        status = take_line(tables[i], i ? &other : header, error);
        if (status == 0)
            status = error_set(error, "%s: is empty, without even a header", input_name(tables[i]));
        else if (status > 0 && i && strcmp(buffer_string(&other), buffer_string(header)) != 0)
            status = error_set(error, "%s: has other columns than %s", input_name(tables[i]), input_name(tables[0]));
    }
    buffer_free(&other);
    return status;
}

/* Dealing stops at one chunk, so when the first table ends, all must. */
static int take_rows(Input **tables, size_t count, Buffer *text, Output *output, Error *error) {
    size_t turn = 0;
    int got = 0;
    for (; (got = take_line(tables[turn], text, error)) > 0; turn = (turn + 1) % count)
        if (text->length >= WRITE_BYTES && output_drain(output, text, error) < 0)
            return -1;
    for (size_t i = 0; i < count && got == 0; i++)
        if ((got = take_line(tables[i], text, error)) > 0)
            return error_set(error, "%s: has too few rows beside %s; give every chunk's table, in order",
                             input_name(tables[turn]), input_name(tables[i]));
    return got < 0 ? -1 : output_drain(output, text, error);
}

static int gather(const Call *call, Input **tables, size_t count, bool of_runs, Error *error) {
    for (size_t i = 0; i < count; i++)
        if (!(tables[i] = input_open(call->arguments[i], error)))
            return -1;
    Output *output = output_open(call->run.output, error);
    Buffer text = {0};
    int status = output ? take_header(tables, count, &text, error) : -1;
    const size_t together = of_runs ? 1 : count;
    for (size_t i = 0; i < count && status >= 0; i += together)
        status = take_rows(tables + i, together, &text, output, error);
    if (status == 0)
        status = output_commit(output, error);
    buffer_free(&text);
    output_free(output);
    return status;
}

int workflow_gather_main(int argc, char **argv) {
    bool of_runs = false;
    const Option options[] = {
        {"runs", 0, NULL, "the tables are those of a sample's runs: put one after another", .flag = &of_runs},
        {0},
    };
    const Command command = {
        .name = "diadem workflow gather",
        .arguments = "TABLE...",
        .about = "Joins tables that have a row for each record of a chunk, taking a row from each in turn.\n"
                 "Given every chunk's table in the chunks' order, it writes the table of the whole input.",
        .example = "diadem workflow gather -o s1.calls.tsv 001.tsv 002.tsv 003.tsv",
        .min_arguments = 1,
        .max_arguments = -1,
        .options = options,
    };
    Call call = cli_parse(&command, argc, argv);
    Input **tables = allocate((size_t)call.argument_count, sizeof(Input *));
    int status = gather(&call, tables, (size_t)call.argument_count, of_runs, &call.error);
    for (int i = 0; i < call.argument_count; i++)
        input_close(tables[i]);
    free(tables);
    return cli_finish(&call, status);
}
