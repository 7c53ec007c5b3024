/* How an engine tells its caller what it is doing. A zeroed Progress is silent. */
#ifndef DIADEM_BASE_PROGRESS_H
#define DIADEM_BASE_PROGRESS_H

#include <stdint.h>

#include "lib/base/threads.h"

typedef struct {
    const void *context;
    void (*update)(const void *context, const char *unit, uint64_t done, double fraction);
    void (*note)(const void *context, const char *text);
} Progress;

/* What every engine is told, beside options of its own. */
typedef struct {
    const char *output;
    Pool *pool;
    Progress progress;
} RunOptions;

/* Cheap enough for every batch. unit names what is counted; fraction is from 0 to 1, or negative if unknown. */
void progress_update(const Progress *progress, const char *unit, uint64_t done, double fraction);

/* One line for the user. */
void progress_note(const Progress *progress, const char *format, ...) PRINTF_LIKE(2);

/* Seconds on a clock that never goes back. */
double seconds_now(void);

#endif
