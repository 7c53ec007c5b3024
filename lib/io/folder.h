/* Folders that hold a FASTA file for each genome, bin or class. */
#ifndef DIADEM_IO_FOLDER_H
#define DIADEM_IO_FOLDER_H

#include <stdbool.h>
#include <stddef.h>

#include "lib/base/progress.h"

typedef struct {
    char **paths;
    char **names; /* without folder and extensions */
    size_t count;
} FileList;

bool is_folder(const char *path);

/* The length of a file's name without its extensions, or 0 for a hidden file or one of none of the formats. */
size_t file_name_length(const char *name, const char *const *formats);

/* The same for FASTA. */
size_t sequence_name_length(const char *name);

/* Lists the files whose names have a length by name_length, with numbers in order if asked, and otherwise in byte
 * order. Other entries that are not hidden are named in a note, or in the error that finding none is. `kind` is for
 * those messages. Free the list, zeroed at first, in any case. */
typedef struct {
    size_t (*name_length)(const char *name);
    const char *kind;
    bool by_number;
} FileChoice;
MUST_CHECK int folder_list(const char *folder, FileChoice choice, const Progress *progress, FileList *files,
                           Error *error);

/* Of FASTA files. */
MUST_CHECK int folder_list_sequences(const char *folder, const Progress *progress, FileList *files, Error *error);
void file_list_free(FileList *files);

#endif
