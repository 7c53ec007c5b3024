#include "lib/io/folder.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "lib/base/memory.h"
#include "lib/base/names.h"

bool is_folder(const char *path) {
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static size_t without_ending(const char *name, const char *const *endings) {
    const int found = ending_index(name, endings);
    return strlen(name) - (found < 0 ? 0 : strlen(endings[found]));
}

/* Compressions that cannot be read count too, so that such a file is refused later rather than left out in silence. */
size_t sequence_name_length(const char *name) {
    const size_t plain = without_ending(name, WORDS(".gz", ".bgz", ".bz2", ".xz", ".zst"));
    char *unpacked = allocated(strndup(name, plain));
    const size_t length =
        without_ending(unpacked, WORDS(".fa", ".fna", ".fasta", ".fas", ".fsa", ".fsa_nt", ".ffn", ".seq"));
    free(unpacked);
    return name[0] == '.' || length == plain ? 0 : length;
}

static int is_sequence_file(const struct dirent *entry) {
    return sequence_name_length(entry->d_name) > 0;
}

static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

int folder_list_sequences(const char *folder, FileList *files, Error *error) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_sequence_file, by_name);
    if (count < 0)
        return error_system(error, folder);
    *files =
        (FileList){allocate((size_t)count, sizeof(char *)), allocate((size_t)count, sizeof(char *)), (size_t)count};
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        files->paths[i] = text_printf("%s/%s", folder, name);
        files->names[i] = allocated(strndup(name, sequence_name_length(name)));
        free(entries[i]);
    }
    free(entries);
    return count ? 0 : error_set(error, "%s: holds no genomes (.fa, .fna or .fasta, gzipped or not)", folder);
}

void file_list_free(FileList *files) {
    for (size_t i = 0; i < files->count; i++) {
        free(files->paths[i]);
        free(files->names[i]);
    }
    free(files->paths);
    free(files->names);
}
