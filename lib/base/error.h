/* Errors that users can cause. A function that can fail takes an Error last, and returns -1 or NULL after filling it.
 */
#ifndef DIADEM_BASE_ERROR_H
#define DIADEM_BASE_ERROR_H

#define MUST_CHECK __attribute__((warn_unused_result))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

typedef struct {
    char message[1024]; /* one line that names the file, the record and the cause */
} Error;

/* Sets the message. Control characters become '?', so that text from a file cannot break the line. The arguments may
 * include error->message itself, to put context in front of it. */
void error_format(Error *error, const char *format, ...) PRINTF_LIKE(2);

/* error_format as an expression whose value is -1: `return error_set(error, "...")`. */
#define error_set(...) (error_format(__VA_ARGS__), -1)

/* Sets "path: <what errno says>"; its value is -1. Every failure for want of memory says "out of memory", here too:
 * the Nextflow workflow tells by those words that a job should be tried again with more. */
#define error_system(error, path) (error_from_errno(error, path), -1)
void error_from_errno(Error *error, const char *path);

/* Ends the process with status 1 and removes unfinished outputs. Only for what no caller can mend: memory or threads
 * that cannot be had, or a library that fails on valid arguments. */
void fatal(const char *format, ...) PRINTF_LIKE(1) __attribute__((noreturn));

#endif
