/* What a reference left out, or had to make do with: items, by the reason. A zeroed Omissions is empty. */
#ifndef DIADEM_TAXA_OMISSIONS_H
#define DIADEM_TAXA_OMISSIONS_H

#include "lib/base/buffer.h"
#include "lib/base/names.h"
#include "lib/base/progress.h"

typedef struct {
    Names reasons; /* the values count the items */
    Buffer *items; /* for each reason, a line for each */
    size_t capacity;
} Omissions;

void omissions_add(Omissions *omissions, const char *reason, const char *item);

/* A note for each reason, with its count and its first few items. */
void omissions_note(const Omissions *omissions, const Progress *progress);

/* Appends all, each as a comment line of a table. */
void omissions_format(const Omissions *omissions, Buffer *text);

void omissions_free(Omissions *omissions);

#endif
