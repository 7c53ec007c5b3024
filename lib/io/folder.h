/* Folders that hold a FASTA file for each genome, bin or class. */
#ifndef DIADEM_IO_FOLDER_H
#define DIADEM_IO_FOLDER_H

#include <stdbool.h>
#include <stddef.h>

#include "lib/base/error.h"

typedef struct {
    char **paths;
    char **names; /* without folder and extensions */
    size_t count;
} FileList;

bool is_folder(const char *path);

/* The length of a FASTA file's name without its extensions, or 0 for a hidden file or one of another kind. */
size_t sequence_name_length(const char *name);

/* Lists the FASTA files in byte order of their names; none is an error. Free the list, zeroed at first, in any case. */
MUST_CHECK int folder_list_sequences(const char *folder, FileList *files, Error *error);
void file_list_free(FileList *files);

#endif
