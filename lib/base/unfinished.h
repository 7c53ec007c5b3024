/* The temporary files and folders to remove if the process is ended by a signal or by fatal(). One thread at a time may
 * create and forget them. */
#ifndef DIADEM_BASE_UNFINISHED_H
#define DIADEM_BASE_UNFINISHED_H

#include <sys/types.h>

/* A hidden name in the folder that no other process will choose. The caller frees it. */
char *unfinished_name(const char *folder, const char *name);

/* Each makes a new one, and returns its descriptor or 0, or else -1. The path must stay valid until unfinished_forget
 * is given the same pointer. */
int unfinished_create(const char *path, mode_t mode);
int unfinished_create_folder(const char *path);
void unfinished_forget(const char *path);

/* A file, or a folder with all that it holds. */
void unfinished_remove(const char *path);

/* For a process that is about to end. Safe in a signal handler. */
void unfinished_remove_all(void);

#endif
