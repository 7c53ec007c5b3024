/* The temporary files to remove if the process is ended by a signal or by fatal(). Call from one thread. */
#ifndef DIADEM_BASE_UNFINISHED_H
#define DIADEM_BASE_UNFINISHED_H

/* Remembers path, before the file is made. It must stay valid until unfinished_forget is given the same pointer. */
void unfinished_add(const char *path);
void unfinished_forget(const char *path);

/* Safe in a signal handler. */
void unfinished_remove_all(void);

#endif
