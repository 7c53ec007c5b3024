/* Keeps a process from replacing a file that it reads. Every input is noted, and every output checked, here. */
#ifndef DIADEM_IO_GUARD_H
#define DIADEM_IO_GUARD_H

#include <stdbool.h>
#include <sys/stat.h>

#include "lib/base/error.h"

/* Opens path ("-" is standard input) for reading, notes it, and fills *status. Returns a descriptor to close, or -1. */
MUST_CHECK int guard_open(const char *path, struct stat *status, Error *error);

bool guard_is_input(const struct stat *status);

/* Lets the file at path be replaced although it was read, as a checkpoint is. */
void guard_release(const char *path);

/* How messages name a path. */
const char *input_display_name(const char *path);

#endif
