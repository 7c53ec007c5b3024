#include "lib/base/error.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/unfinished.h"

void error_format(Error *error, const char *format, ...) {
    Error formatted;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(formatted.message, sizeof formatted.message, format, arguments);
    va_end(arguments);
    for (char *c = formatted.message; *c; c++)
        if (iscntrl((unsigned char)*c))
            *c = '?';
    *error = formatted;
}

void error_from_errno(Error *error, const char *path) {
    error_format(error, "%s: %s", path, errno == ENOMEM ? "out of memory" : strerror(errno));
}

void fatal(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", program_invocation_short_name);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    unfinished_remove_all();
    _exit(1); /* not exit(): other threads may still be using what the libraries' exit handlers free */
}
