#include "lib/io/spool.h"

#include <stdlib.h>
#include <unistd.h>

enum { MOST_HELD_BYTES = 4 << 20 };

static const char *folder_of(const Spool *spool) {
    const char *folder = spool->folder ? spool->folder : getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

static int spool_fault(const Spool *spool, Error *error) {
    char name[256];
    snprintf(name, sizeof name, "a temporary file in %s%s", folder_of(spool), spool->folder ? "" : " (see TMPDIR)");
    return error_system(error, name);
}

static int move_to_file(Spool *spool, Error *error) {
    char *path = text_printf("%s/.diadem.XXXXXX", folder_of(spool));
    int descriptor = mkstemp(path);
    if (descriptor >= 0 && unlink(path) == 0)
        spool->file = fdopen(descriptor, "w+");
    free(path);
    if (!spool->file || (spool->held.length && fwrite(spool->held.data, spool->held.length, 1, spool->file) != 1))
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

void spool_free(Spool *spool) {
    if (spool->file)
        fclose(spool->file);
    buffer_free(&spool->held);
}
