/* The command line of every tool: options, help, messages and exit status. This is the only part of lib/ that exits
 * on a user's mistake, and only before any work has begun. */
#ifndef DIADEM_CLI_CLI_H
#define DIADEM_CLI_CLI_H

#include <stdbool.h>
#include <stddef.h>

#include "lib/base/names.h"
#include "lib/base/progress.h"

#define WIPE_LINE "\r\033[K" /* on a terminal, removes the progress bar */

enum { EXIT_BAD_DATA = 1, EXIT_BAD_CALL = 2 };

/* Set one of the targets, after giving it its default. Numbers outside [min, max] are refused. */
typedef struct {
    const char *name;
    char letter;       /* 0 for none */
    const char *value; /* the value's name in the help; NULL for a flag */
    const char *help;
    bool *flag;
    const char **text;
    TextList *list;
    long *integer;
    double *real;
    size_t *bytes; /* "500M", "8G" */
    double min, max;
    bool required;
} Option;

/* -o, -t, -q, --help and --version are added to every command's options. */
typedef struct {
    const char *name;      /* "diadem mlp predict" */
    const char *arguments; /* "[STREAM]" */
    const char *about;     /* lines of at most 100 columns, without a final newline */
    const char *example;
    const char *output_help; /* what -o names, if not a file that replaces standard output */
    bool output_required;
    int min_arguments, max_arguments; /* a max of -1 is no limit */
    const Option *options;            /* ends with {0}; may be NULL */
} Command;

typedef struct {
    const Command *command;
    char **arguments;
    int argument_count;
    RunOptions run; /* the output is "-" by default; progress goes to standard error, and is silent with -q */
    bool quiet;
    double start_time;
    Error error; /* for the engine to fill */
} Call;

/* Parses argv, whose first word is the command itself. Exits after --help, --version or a wrong call. */
Call cli_parse(const Command *command, int argc, char **argv);

/* The argument at index, or "-" if there is none. Refuses the call rather than wait on a terminal for data. */
const char *cli_input(const Call *call, int index);

/* Parses a number within [min, max] for the named option, or refuses the call. */
double cli_number(const Call *call, const char *option, const char *text, double min, double max);

/* Parses up to `capacity` comma-separated numbers in the same way, and returns how many there were. */
size_t cli_numbers(const Call *call, const char *option, const char *text, double min, double max, double *values,
                   size_t capacity);

/* The position of text among the NULL-terminated choices, or refuses the call. */
int cli_choice(const Call *call, const char *option, const char *text, const char *const *choices);

/* Explains a wrong call and exits with status 2. */
_Noreturn void cli_refuse(const Call *call, const char *format, ...) PRINTF_LIKE(2);

/* The closing line on standard error, with the time and the peak memory, unless -q. */
void cli_done(const Call *call, const char *format, ...) PRINTF_LIKE(2);

/* Ends the call: returns the exit status for an engine's status of 0 or -1, and for -1 prints call->error. */
int cli_finish(Call *call, int status);

typedef struct {
    const char *name;
    const char *summary;
    int (*main)(int argc, char **argv);
} Subcommand;

/* Runs the subcommand that argv[1] names, from a list that ends with {0}, or prints the list. */
int cli_dispatch(const char *name, const char *about, const Subcommand *subcommands, int argc, char **argv);

#endif
