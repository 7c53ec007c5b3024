/* The bytes wait in one temporary file, so that only one of the folder's files is open at a time. */
#include "lib/io/new_folder.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/base/names.h"
#include "lib/base/unfinished.h"
#include "lib/io/output.h"
#include "lib/io/spool.h"

enum { COPIED_BYTES = 1 << 20 };

typedef struct {
    size_t start, length;
} SpooledPiece;

struct NewFolder {
    const char *path;
    char *temporary; /* within it, since the folder itself may be a mount or someone's working folder */
    bool was_missing;
    Spool spool;
    Names files;
    Buffer pieces; /* for each file, a Buffer of its own */
};

static bool is_missing_or_empty(const char *path) {
    DIR *folder = opendir(path);
    if (!folder)
        return errno == ENOENT;
    size_t entries = 0;
    while (entries <= 2 && readdir(folder))
        entries++;
    closedir(folder);
    return entries <= 2;
}

NewFolder *new_folder_open(const char *path, Error *error) {
    if (!is_missing_or_empty(path)) {
        error_format(error, "%s: is not a new or empty folder; remove it, or choose another name", path);
        return NULL;
    }
    NewFolder *folder = allocate(1, sizeof *folder);
    *folder = (NewFolder){path, .was_missing = access(path, F_OK) < 0, .spool.folder = path};
    if (make_folder(path, error) == 0)
        return folder;
    new_folder_free(folder);
    return NULL;
}

int new_folder_append(NewFolder *folder, const char *file, Buffer *text, Error *error) {
    bool is_new = false;
    const int number = names_add(&folder->files, file, &is_new);
    if (is_new)
        buffer_append(&folder->pieces, &(Buffer){0}, sizeof(Buffer));
    Buffer *pieces = (Buffer *)folder->pieces.data + number;
    const SpooledPiece piece = {folder->spool.written, text->length};
    SpooledPiece *last = is_new ? NULL : (SpooledPiece *)(pieces->data + pieces->length) - 1;
    if (last && last->start + last->length == piece.start)
        last->length += piece.length;
    else
        buffer_append(pieces, &piece, sizeof piece);
    text->length = 0;
    return spool_write(&folder->spool, text->data, piece.length, error);
}

static int copy_pieces(Spool *spool, const Buffer *list, Output *output, Error *error) {
    Buffer text = {0};
    int status = 0;
    const SpooledPiece *pieces = (const SpooledPiece *)list->data;
    for (const SpooledPiece *piece = pieces; piece < pieces + list->length / sizeof *pieces; piece++)
        for (size_t done = 0; done < piece->length && status == 0; done += COPIED_BYTES) {
            const size_t count = min_size(piece->length - done, COPIED_BYTES);
            status = spool_read_at(spool, piece->start + done, buffer_reserve(&text, count), count, error);
            if (status == 0)
                status = output_write(output, text.data, count, error);
        }
    buffer_free(&text);
    return status;
}

static int write_file(NewFolder *folder, size_t number, Error *error) {
    char *path = text_printf("%s/%s", folder->temporary, folder->files.texts[number]), *parent = text_copy(path);
    Output *output = make_folder(dirname(parent), error) < 0 ? NULL : output_open(path, error);
    int status = output ? copy_pieces(&folder->spool, (Buffer *)folder->pieces.data + number, output, error) : -1;
    if (status == 0)
        status = output_commit(output, error);
    output_free(output);
    free(parent);
    free(path);
    return status;
}

/* Moves the file up, or the subfolder that it is in, unless that has moved already. */
static int move_up(const NewFolder *folder, const char *file, Error *error) {
    const int length = (int)strcspn(file, "/");
    char *from = text_printf("%s/%.*s", folder->temporary, length, file),
         *to = text_printf("%s/%.*s", folder->path, length, file);
    const int status = access(from, F_OK) == 0 && rename(from, to) < 0 ? error_system(error, to) : 0;
    free(from);
    free(to);
    return status;
}

int new_folder_commit(NewFolder *folder, Error *error) {
    folder->temporary = unfinished_name(folder->path, "files");
    if (unfinished_create_folder(folder->temporary) < 0)
        return error_system(error, folder->path);
    for (size_t i = 0; i < folder->files.count; i++)
        if (write_file(folder, i, error) < 0)
            return -1;
    for (size_t i = 0; i < folder->files.count; i++)
        if (move_up(folder, folder->files.texts[i], error) < 0)
            return -1;
    folder->was_missing = false;
    return 0;
}

void new_folder_free(NewFolder *folder) {
    if (!folder)
        return;
    if (folder->temporary) {
        unfinished_remove(folder->temporary);
        unfinished_forget(folder->temporary);
    }
    for (size_t i = 0; i < folder->files.count; i++)
        buffer_free((Buffer *)folder->pieces.data + i);
    buffer_free(&folder->pieces);
    names_free(&folder->files);
    spool_free(&folder->spool);
    free(folder->temporary);
    if (folder->was_missing)
        rmdir(folder->path);
    free(folder);
}
