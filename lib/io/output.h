/* Output that appears under its name only when complete. "-" is standard output; devices and pipes are written
 * directly. A file that this process has read is never replaced, so open inputs first to fail early. */
#ifndef DIADEM_IO_OUTPUT_H
#define DIADEM_IO_OUTPUT_H

#include <stdbool.h>

#include "lib/base/buffer.h"

typedef struct Output Output;

/* Compresses (BGZF, which is gzip) if path ends in ".gz". */
Output *output_open(const char *path, Error *error);
Output *output_open_as(const char *path, bool compress, Error *error);

/* The descriptor of the file that will get the name, to write and read at any offset in place of output_write; or -1
 * for a stream. */
int output_own_file(const Output *output);
const char *output_name(const Output *output);

MUST_CHECK int output_write(Output *output, const void *bytes, size_t count, Error *error);

/* Writes the buffer's bytes and empties it. */
MUST_CHECK int output_drain(Output *output, Buffer *buffer, Error *error);

/* Flushes every output, and only then gives each its name. NULL entries are skipped. */
MUST_CHECK int output_commit_all(Output *const *outputs, size_t count, Error *error);
MUST_CHECK int output_commit(Output *output, Error *error);

/* Always call it. An output that was not committed is removed. Accepts NULL. */
void output_free(Output *output);

/* Writes each text to its path, unless that is NULL. They appear together or not at all. Frees the texts. */
MUST_CHECK int output_save(const char *const *paths, Buffer *texts, size_t count, Error *error);

/* The same, and commits with them an output that is written already, unless that is NULL. */
MUST_CHECK int output_save_with(Output *written, const char *const *paths, Buffer *texts, size_t count, Error *error);

/* Whether path is "-", a pipe or a device: no file can be put beside it. */
bool output_is_stream(const char *path);

/* Makes a folder and its parents, like mkdir -p. */
MUST_CHECK int make_folder(const char *path, Error *error);

#endif
