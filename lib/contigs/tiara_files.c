#include "lib/contigs/tiara_files.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/contigs/split.h"
#include "lib/io/spool.h"

enum { TABLE_FILE = CLASS_COUNT, LOG_FILE, FILE_COUNT };

struct TiaraFiles {
    TiaraOptions options;
    char *folder; /* empty, or ends in a slash */
    Output *outputs[FILE_COUNT];
    Spool late[FILE_COUNT]; /* what must come last in an output, since Tiara puts the organelles after all others */
    uint64_t counts[2][CLASS_COUNT];
    Buffer text;
};

/* Only --gzip compresses: Tiara's class files keep the input's name, and are plain text even if that ends in .gz. */
static int open_file(TiaraFiles *files, int which, const char *prefix, const char *path, Error *error) {
    const char *name = strcmp(path, "-") == 0 ? "stdin" : basename(path);
    char *full =
        text_printf("%s%s%s%s%s", files->folder, prefix, *prefix ? "_" : "", name, files->options.gzip ? ".gz" : "");
    files->outputs[which] = output_open_as(full, files->options.gzip, error);
    free(full);
    return files->outputs[which] ? 0 : -1;
}

static int open_table_and_log(TiaraFiles *files, Error *error) {
    const char *output = files->options.output;
    if (strcmp(output, "-") == 0 || strcmp(output, "/dev/stdout") == 0) {
        files->folder[0] = '\0';
        return (files->outputs[TABLE_FILE] = output_open("-", error)) ? 0 : -1;
    }
    if (*files->folder && make_folder(files->folder, error) < 0)
        return -1;
    if (open_file(files, TABLE_FILE, "", output, error) < 0)
        return -1;
    return open_file(files, LOG_FILE, "log", output, error);
}

TiaraFiles *tiara_files_open(const TiaraOptions *options, Error *error) {
    TiaraFiles *files = allocate(1, sizeof *files);
    files->options = *options;
    files->folder = text_printf("%.*s", (int)(basename(options->output) - options->output), options->output);
    buffer_format(&files->text, "sequence_id" CLASS_COLUMNS "%s\n", options->probabilities ? PROBABILITY_COLUMNS : "");
    if (open_table_and_log(files, error) < 0 || output_drain(files->outputs[TABLE_FILE], &files->text, error) < 0) {
        tiara_files_free(files);
        return NULL;
    }
    return files;
}

void tiara_files_free(TiaraFiles *files) {
    if (!files)
        return;
    for (int i = 0; i < FILE_COUNT; i++) {
        output_free(files->outputs[i]);
        spool_free(&files->late[i]);
    }
    buffer_free(&files->text);
    free(files->folder);
    free(files);
}

/* Moves files->text to the end of what comes last in an output. */
static int hold_back(TiaraFiles *files, int which, Error *error) {
    size_t length = files->text.length;
    files->text.length = 0;
    return spool_write(&files->late[which], files->text.data, length, error);
}

static int write_held_back(TiaraFiles *files, int which, Error *error) {
    for (Spool *late = &files->late[which]; late->read < late->written;) {
        char bytes[BUFSIZ];
        size_t count = min_size(sizeof bytes, late->written - late->read);
        if (spool_read(late, bytes, count, error) < 0 || output_write(files->outputs[which], bytes, count, error) < 0)
            return -1;
    }
    return 0;
}

static int write_row(TiaraFiles *files, const Sequence *contig, const ContigCall *call, Error *error) {
    Buffer *text = &files->text;
    buffer_append(text, contig->header, contig->header_length);
    for (size_t i = 0; i < text->length; i++)
        if (text->data[i] == '\t')
            text->data[i] = ' '; /* callers count on three fields */
    contig_class_format(final_class(call), text);
    if (files->options.probabilities)
        contig_call_format_probabilities(call, text);
    buffer_char(text, '\n');
    return call->first == CLASS_ORGANELLE ? hold_back(files, TABLE_FILE, error)
                                          : output_drain(files->outputs[TABLE_FILE], text, error);
}

static int write_sequence(TiaraFiles *files, const Sequence *contig, const ContigCall *call, Error *error) {
    ContigClass class = call->first == CLASS_ORGANELLE ? call->second : call->first;
    if (!files->options.to_fasta[class])
        return 0;
    if (!files->outputs[class] && open_file(files, (int)class, class_name(class), files->options.input, error) < 0)
        return -1;
    if (final_class(call) != CLASS_ORGANELLE)
        return write_fasta(files->outputs[class], contig, error);
    sequence_format(contig, &files->text);
    return hold_back(files, (int)class, error);
}

int tiara_files_write(void *context, Classified *batch, Error *error) {
    TiaraFiles *files = context;
    for (size_t i = 0; i < batch->contigs.count; i++) {
        const ContigCall *call = &batch->calls[i];
        if (call->first == CLASS_SHORT)
            continue;
        Sequence contig = batch->contigs.records[i];
        contig.quality = NULL;
        while (contig.header_length && strchr(" \t", contig.header[contig.header_length - 1]))
            contig.header_length--;
        files->counts[0][call->first]++;
        if (call->first == CLASS_ORGANELLE)
            files->counts[1][call->second]++;
        if (write_row(files, &contig, call, error) < 0 || write_sequence(files, &contig, call, error) < 0)
            return -1;
    }
    return 0;
}

void tiara_files_statistics(const TiaraFiles *files, Buffer *text) {
    static const ContigClass alphabetical[] = {CLASS_ARCHAEA,   CLASS_BACTERIA, CLASS_EUKARYA,  CLASS_MITOCHONDRION,
                                               CLASS_ORGANELLE, CLASS_PLASTID,  CLASS_PROKARYA, CLASS_UNKNOWN};
    for (int stage = 0; stage < (files->counts[0][CLASS_ORGANELLE] ? 2 : 1); stage++) {
        buffer_format(text, "%s iteration statistics:\n", stage ? "Second" : "First");
        for (size_t i = 0; i < COUNT_OF(alphabetical); i++)
            if (files->counts[stage][alphabetical[i]])
                buffer_format(text, "\t%s: %" PRIu64 "\n", class_name(alphabetical[i]),
                              files->counts[stage][alphabetical[i]]);
    }
}

int tiara_files_finish(TiaraFiles *files, const char *notes, Error *error) {
    for (int i = 0; i < FILE_COUNT; i++)
        if (write_held_back(files, i, error) < 0)
            return -1;
    tiara_files_statistics(files, &files->text);
    buffer_text(&files->text, notes);
    if (files->outputs[LOG_FILE] && output_drain(files->outputs[LOG_FILE], &files->text, error) < 0)
        return -1;
    return output_commit_all(files->outputs, FILE_COUNT, error);
}
