/* A folder of any number of files, which are appended to in any order. They appear only when all are complete,
 * and never mix with an earlier run's files. */
#ifndef DIADEM_IO_NEW_FOLDER_H
#define DIADEM_IO_NEW_FOLDER_H

#include "lib/base/buffer.h"

typedef struct NewFolder NewFolder;

/* Borrows the path. Fails if it is anything but missing or an empty folder. */
NewFolder *new_folder_open(const char *path, Error *error);

/* Takes the buffer's bytes and empties it. The file's name may begin with subfolders; it is compressed if it ends in
 * ".gz". */
MUST_CHECK int new_folder_append(NewFolder *folder, const char *file, Buffer *text, Error *error);

MUST_CHECK int new_folder_commit(NewFolder *folder, Error *error);

/* Always call it. What was not committed is removed. Accepts NULL. */
void new_folder_free(NewFolder *folder);

#endif
