#include "lib/io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/base/unfinished.h"
#include "lib/io/deflater.h"
#include "lib/io/guard.h"

/* A pipe of the default 64 KiB would stall a tool several times for each batch. */
enum { PIPE_BYTES = 1 << 20 };

struct Output {
    char *name;      /* for messages */
    char *target;    /* the final path, links resolved; NULL when written directly */
    char *temporary; /* NULL once renamed */
    int descriptor;
    FILE *file;
    Deflater *deflater; /* or NULL */
    struct Output *next_open;
};

static Output *open_outputs; /* to notice two outputs of one name */

static int check_not_input(const Output *output, Error *error) {
    struct stat status;
    if ((output->target ? stat(output->target, &status) : fstat(output->descriptor, &status)) == 0 &&
        guard_is_input(&status))
        return error_set(error, "%s: is also an input; choose another name for the output", output->name);
    return 0;
}

static char *absolute_path(const char *path) {
    char *whole = realpath(path, NULL);
    if (whole)
        return whole;
    const char *name = basename(path);
    char *folder = text_printf("%.*s.", (int)(name - path), path);
    char *resolved = realpath(folder, NULL);
    whole = resolved ? text_printf("%s/%s", resolved, name) : text_copy(path);
    free(resolved);
    free(folder);
    return whole;
}

static void forget_temporary(Output *output) {
    unfinished_forget(output->temporary);
    free(output->temporary);
    output->temporary = NULL;
}

/* Past the umask. A group that cannot be kept must not pass its rights on to ours, and a file system without modes is
 * no reason to fail. */
static void copy_access(int descriptor, const struct stat *existing) {
    mode_t mode = existing->st_mode & 0777;
    if (fchown(descriptor, (uid_t)-1, existing->st_gid) < 0)
        mode &= 0707 | (mode & 07) << 3;
    fchmod(descriptor, mode);
}

/* The temporary file is hidden, and beside its target so that the rename is atomic. */
static int open_temporary(Output *output, const struct stat *existing) {
    const char *name = basename(output->target);
    char *folder = text_printf("%.*s.", (int)(name - output->target), output->target),
         *path = unfinished_name(folder, name);
    free(folder);
    const int descriptor = unfinished_create(output->temporary = path, existing ? existing->st_mode & 0700 : 0666);
    if (descriptor < 0)
        forget_temporary(output);
    else if (existing)
        copy_access(descriptor, existing);
    return descriptor;
}

/* The open descriptor that path names, or -1. The file behind it is the caller's, and must not be replaced. */
static int descriptor_named(const char *path) {
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        const char *number = strncmp(path, folders[i], strlen(folders[i])) == 0 ? path + strlen(folders[i]) : "";
        if (*number && !number[strspn(number, "0123456789")])
            return (int)min_size(strtoul(number, NULL, 10), INT32_MAX);
    }
    if (strcmp(path, "/dev/stderr") == 0)
        return STDERR_FILENO;
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0 ? STDOUT_FILENO : -1;
}

static int open_descriptor(Output *output, const char *path, Error *error) {
    struct stat status;
    int descriptor = -1;
    bool exists = stat(path, &status) == 0;
    if ((output->descriptor = descriptor_named(path)) >= 0) {
        if (check_not_input(output, error) < 0)
            return -1;
        descriptor = dup(output->descriptor);
    } else if (exists && !S_ISREG(status.st_mode)) {
        descriptor = open(path, O_WRONLY | O_CLOEXEC);
    } else {
        output->target = absolute_path(path);
        if (check_not_input(output, error) < 0)
            return -1;
        for (const Output *other = output->next_open; other; other = other->next_open)
            if (other->temporary && strcmp(other->target, output->target) == 0)
                return error_set(error, "%s: named for two different outputs", path);
        if (!exists || access(path, W_OK) == 0)
            descriptor = open_temporary(output, exists ? &status : NULL);
    }
    return descriptor < 0 ? error_system(error, output->name) : descriptor;
}

Output *output_open_as(const char *path, bool compress, Error *error) {
    Output *output = allocate(1, sizeof *output);
    output->name = text_copy(strcmp(path, "-") == 0 ? "standard output" : path);
    output->next_open = open_outputs;
    open_outputs = output;
    int descriptor = output->descriptor = open_descriptor(output, path, error);
    if (descriptor < 0) {
        output_free(output);
        return NULL;
    }
    fcntl(descriptor, F_SETPIPE_SZ, PIPE_BYTES);
    output->file = allocated(fdopen(descriptor, "w"));
    output->deflater = compress ? deflater_create(output->file) : NULL;
    return output;
}

Output *output_open(const char *path, Error *error) {
    const char *suffix = strrchr(path, '.');
    return output_open_as(path, suffix && strcmp(suffix, ".gz") == 0, error);
}

int output_own_file(const Output *output) {
    return output->temporary ? output->descriptor : -1;
}

const char *output_name(const Output *output) {
    return output->name;
}

int output_write(Output *output, const void *bytes, size_t count, Error *error) {
    if (count == 0)
        return 0;
    const bool is_written = output->deflater ? deflater_write(output->deflater, bytes, count)
                                             : fwrite(bytes, 1, count, output->file) == count;
    return is_written ? 0 : error_system(error, output->name);
}

int output_drain(Output *output, Buffer *buffer, Error *error) {
    size_t count = buffer->length;
    buffer->length = 0;
    return output_write(output, buffer->data, count, error);
}

static bool close_file(Output *output) {
    FILE *file = output->file;
    deflater_free(output->deflater);
    output->deflater = NULL;
    output->file = NULL;
    return !file || fclose(file) == 0;
}

int output_commit_all(Output *const *outputs, size_t count, Error *error) {
    for (size_t i = 0; i < count; i++) {
        if (outputs[i] && ((outputs[i]->deflater && !deflater_finish(outputs[i]->deflater)) || !close_file(outputs[i])))
            return error_system(error, outputs[i]->name);
        if (outputs[i] && outputs[i]->target && check_not_input(outputs[i], error) < 0)
            return -1;
    }
    for (size_t i = 0; i < count; i++) {
        if (!outputs[i] || !outputs[i]->temporary)
            continue;
        if (rename(outputs[i]->temporary, outputs[i]->target) < 0)
            return error_system(error, outputs[i]->name);
        forget_temporary(outputs[i]);
    }
    return 0;
}

int output_commit(Output *output, Error *error) {
    return output_commit_all(&output, 1, error);
}

void output_free(Output *output) {
    if (!output)
        return;
    close_file(output);
    if (output->temporary) {
        unlink(output->temporary);
        forget_temporary(output);
    }
    Output **link = &open_outputs;
    while (*link != output)
        link = &(*link)->next_open;
    *link = output->next_open;
    free(output->target);
    free(output->name);
    free(output);
}

int output_save(const char *const *paths, Buffer *texts, size_t count, Error *error) {
    return output_save_with(NULL, paths, texts, count, error);
}

int output_save_with(Output *written, const char *const *paths, Buffer *texts, size_t count, Error *error) {
    Output **outputs = allocate(count + 1, sizeof(Output *));
    outputs[count] = written;
    int status = 0;
    for (size_t i = 0; status == 0 && i < count; i++) {
        for (size_t earlier = 0; paths[i] && earlier < i; earlier++)
            if (paths[earlier] && strcmp(paths[earlier], paths[i]) == 0)
                status = error_set(error, "%s: is named for two different results", paths[i]);
        if (status == 0 && paths[i] && !(outputs[i] = output_open(paths[i], error)))
            status = -1;
    }
    for (size_t i = 0; status == 0 && i < count; i++)
        if (outputs[i])
            status = output_drain(outputs[i], &texts[i], error);
    if (status == 0)
        status = output_commit_all(outputs, count + 1, error);
    for (size_t i = 0; i < count; i++) {
        output_free(outputs[i]);
        buffer_free(&texts[i]);
    }
    free(outputs);
    return status;
}

bool output_is_stream(const char *path) {
    struct stat status;
    return strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

int make_folder(const char *path, Error *error) {
    char *prefix = text_printf("%s/", path);
    int status = 0;
    for (char *slash = strchr(prefix + 1, '/'); slash && status == 0; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        struct stat existing;
        const int cause = mkdir(prefix, 0777) < 0 ? errno : 0;
        if (cause && (stat(prefix, &existing) < 0 || !S_ISDIR(existing.st_mode)))
            status = cause == EEXIST ? error_set(error, "%s: is a file, not a folder", prefix)
                                     : error_set(error, "%s: cannot make this folder: %s", prefix, strerror(cause));
        *slash = '/';
    }
    free(prefix);
    return status;
}
