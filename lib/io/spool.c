#include "lib/io/spool.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_HELD_BYTES = 4 << 20 };

static const char *folder_or_default(const char *folder) {
    folder = folder ? folder : getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

void temporary_describe(const char *folder, Error *error) {
    char name[256];
    snprintf(name, sizeof name, "a temporary file in %s%s", folder_or_default(folder), folder ? "" : " (see TMPDIR)");
    error_from_errno(error, name);
}

int temporary_open(const char *folder, Error *error) {
    char *path = text_printf("%s/.diadem.XXXXXX", folder_or_default(folder));
    signal(SIGXFSZ, SIG_IGN); /* a file size limit then fails the write, like a full disk */
    int descriptor = mkstemp(path);
    if (descriptor < 0)
        temporary_describe(folder, error);
    else
        unlink(path);
    free(path);
    return descriptor;
}

static int spool_fault(const Spool *spool, Error *error) {
    temporary_describe(spool->folder, error);
    return -1;
}

static int move_to_file(Spool *spool, Error *error) {
    int descriptor = temporary_open(spool->folder, error);
    if (descriptor < 0)
        return -1;
    spool->file = allocated(fdopen(descriptor, "w+"));
    if (spool->held.length && fwrite(spool->held.data, spool->held.length, 1, spool->file) != 1)
        return spool_fault(spool, error);
    buffer_free(&spool->held);
    return 0;
}

int spool_write(Spool *spool, const void *bytes, size_t count, Error *error) {
    spool->written += count;
    if (spool->written <= MOST_HELD_BYTES) {
        buffer_append(&spool->held, bytes, count);
        return 0;
    }
    if (!spool->file && move_to_file(spool, error) < 0)
        return -1;
    return fwrite(bytes, 1, count, spool->file) == count ? 0 : spool_fault(spool, error);
}

int spool_read(Spool *spool, void *bytes, size_t count, Error *error) {
    size_t start = spool->read;
    spool->read += count;
    if (!spool->file) {
        memcpy(bytes, spool->held.data + start, count);
        return 0;
    }
    if (start == 0 && fseek(spool->file, 0, SEEK_SET) != 0)
        return spool_fault(spool, error);
    return fread(bytes, 1, count, spool->file) == count ? 0 : spool_fault(spool, error);
}

int spool_read_at(Spool *spool, size_t start, void *bytes, size_t count, Error *error) {
    spool->read = start;
    if (spool->file && fseeko(spool->file, (off_t)start, SEEK_SET) != 0)
        return spool_fault(spool, error);
    return spool_read(spool, bytes, count, error);
}

void spool_free(Spool *spool) {
    if (spool->file)
        fclose(spool->file);
    buffer_free(&spool->held);
}
