/* The temporary files to remove if the process is ended by a signal or by fatal(). One thread at a time may
 * create and forget them. */
#ifndef DIADEM_BASE_UNFINISHED_H
#define DIADEM_BASE_UNFINISHED_H

#include <sys/types.h>

/* Makes a new file, and returns its descriptor, or -1. The path must stay valid until unfinished_forget is given the
 * same pointer. */
int unfinished_create(const char *path, mode_t mode);
void unfinished_forget(const char *path);

/* For a process that is about to end. Safe in a signal handler. */
void unfinished_remove_all(void);

#endif
