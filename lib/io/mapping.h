/* Stretches of files, mapped read-only. If a file shrinks under its mapping, the process ends as fatal() ends it, with
 * a message that names the file. Open and close them on one thread, while no other reads any. */
#ifndef DIADEM_IO_MAPPING_H
#define DIADEM_IO_MAPPING_H

#include <stddef.h>

#include "lib/base/error.h"

#define FILE_CHANGED "changed while it was in use; run this again"

/* Returns the bytes, or NULL. `owner` is for mappings_close_all, and `path` must last as long as the mapping. */
const void *mapping_open(const void *owner, const char *path, int descriptor, size_t offset, size_t bytes,
                         Error *error);

/* Accepts NULL. */
void mapping_close(const void *data);
void mappings_close_all(const void *owner);

#endif
