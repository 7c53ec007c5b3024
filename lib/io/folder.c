#include "lib/io/folder.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "lib/base/buffer.h"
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
size_t file_name_length(const char *name, const char *const *formats) {
    const size_t plain = without_ending(name, WORDS(".gz", ".bgz", ".bz2", ".xz", ".zst"));
    char *unpacked = allocated(strndup(name, plain));
    const size_t length = without_ending(unpacked, formats);
    free(unpacked);
    return name[0] == '.' || length == plain ? 0 : length;
}

size_t sequence_name_length(const char *name) {
    return file_name_length(name, WORDS(".fa", ".fna", ".fasta", ".fas", ".fsa", ".fsa_nt", ".ffn", ".seq"));
}

static int is_shown(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

int folder_list(const char *folder, FileChoice choice, const Progress *progress, FileList *files, Error *error) {
    enum { MOST_NAMED = 20 };
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_shown, choice.by_number ? versionsort : by_name);
    if (count < 0)
        return error_system(error, folder);
    *files = (FileList){allocate((size_t)count, sizeof(char *)), allocate((size_t)count, sizeof(char *)), 0};
    Buffer others = {0};
    int other_count = 0;
    for (int i = 0; i < count; free(entries[i++])) {
        const char *name = entries[i]->d_name;
        char *path = text_printf("%s/%s", folder, name);
        if (choice.name_length(name)) {
            files->names[files->count] = allocated(strndup(name, choice.name_length(name)));
            files->paths[files->count++] = path;
            continue;
        }
        if (++other_count <= MOST_NAMED)
            buffer_format(&others, "%s%s%s", other_count > 1 ? ", " : "", name, is_folder(path) ? "/" : "");
        free(path);
    }
    free(entries);
    if (other_count > MOST_NAMED)
        buffer_format(&others, " and %d more", other_count - MOST_NAMED);
    if (files->count == 0)
        error_format(error, "%s: holds no %s%s%s", folder, choice.kind, other_count ? ", only " : "",
                     buffer_string(&others));
    else if (other_count)
        progress_note(progress, "%s: passed over, as no %s: %s", folder, choice.kind, buffer_string(&others));
    buffer_free(&others);
    return files->count ? 0 : -1;
}

int folder_list_sequences(const char *folder, const Progress *progress, FileList *files, Error *error) {
    const FileChoice fasta = {sequence_name_length, "genomes (.fa, .fna or .fasta, gzipped or not)", false};
    return folder_list(folder, fasta, progress, files, error);
}

void file_list_free(FileList *files) {
    for (size_t i = 0; i < files->count; i++) {
        free(files->paths[i]);
        free(files->names[i]);
    }
    free(files->paths);
    free(files->names);
}
