#include "lib/base/progress.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

void progress_update(const Progress *progress, const char *unit, uint64_t done, double fraction) {
    if (progress->update)
        progress->update(progress->context, unit, done, fraction);
}

void progress_note(const Progress *progress, const char *format, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (progress->note)
        progress->note(progress->context, text);
}

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
