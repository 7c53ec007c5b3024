#include "lib/cli/cli.h"

#include <ctype.h>
#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "lib/base/buffer.h"
#include "lib/base/limits.h"

enum { MAX_OPTIONS = 64, FIRST_LONG_CODE = 256, MAX_THREADS = 1024, HELP_COLUMN = 28 };

#define SECONDS_BETWEEN_DRAWS 0.2

/* One write, so that the lines of the tools in a pipe do not mix. */
static void print_line(const void *name, const char *text) {
    fprintf(stderr, "%s%s: %s\n", isatty(STDERR_FILENO) ? WIPE_LINE : "", (const char *)name, text);
}

static void draw_bar(const void *name, const char *unit, uint64_t done, double fraction) {
    static const char bar[] = "##############################";
    static double last_drawn;
    const int width = sizeof bar - 1;
    if (seconds_now() - last_drawn < SECONDS_BETWEEN_DRAWS)
        return;
    last_drawn = seconds_now();
    fraction = fmin(fraction, 1);
    fprintf(stderr, WIPE_LINE "%s: ", (const char *)name);
    if (fraction >= 0)
        fprintf(stderr, "[%-*.*s] %3.0f%% ", width, (int)(fraction * width), bar, 100 * fraction);
    fprintf(stderr, "%" PRIu64 " %s", done, unit);
}

static void say(const Call *call, const char *ending, const char *format, va_list arguments) {
    char text[2048];
    vsnprintf(text, sizeof text, format, arguments);
    snprintf(text + strlen(text), sizeof text - strlen(text), "%s", ending);
    print_line(call->command->name, text);
}

void cli_refuse(const Call *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(call, " (see --help)", format, arguments);
    va_end(arguments);
    _exit(EXIT_BAD_CALL);
}

void cli_done(const Call *call, const char *format, ...) {
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    char cost[64];
    snprintf(cost, sizeof cost, " (%.2f s, %ld MB)", seconds_now() - call->start_time, usage.ru_maxrss / 1024);
    va_list arguments;
    va_start(arguments, format);
    if (!call->quiet)
        say(call, cost, format, arguments);
    va_end(arguments);
}

int cli_finish(Call *call, int status) {
    pool_free(call->run.pool);
    if (status >= 0)
        return EXIT_SUCCESS;
    print_line(call->command->name, call->error.message);
    return EXIT_BAD_DATA;
}

double cli_number(const Call *call, const char *option, const char *text, double min, double max) {
    char *end = NULL;
    double value = strtod(text, &end);
    if (end == text || *end || !(value >= min && value <= max))
        cli_refuse(call, "--%s takes a number from %.15g to %.15g, not \"%s\"", option, min, max, text);
    return value;
}

size_t cli_numbers(const Call *call, const char *option, const char *text, double min, double max, double *values,
                   size_t capacity) {
    char *copy = text_copy(text);
    size_t count = 0;
    for (char *rest = copy; rest;) {
        if (count == capacity)
            cli_refuse(call, "--%s takes at most %zu values", option, capacity);
        values[count++] = cli_number(call, option, strsep(&rest, ","), min, max);
    }
    free(copy);
    return count;
}

int cli_choice(const Call *call, const char *option, const char *text, const char *const *choices) {
    int choice = word_index(text, choices);
    if (choice >= 0)
        return choice;
    Buffer known = {0};
    for (int i = 0; choices[i]; i++)
        buffer_format(&known, "%s%s", i ? ", " : "", choices[i]);
    cli_refuse(call, "--%s takes one of %s, not \"%s\"", option, buffer_string(&known), text);
}

static size_t parse_bytes(const Call *call, const char *option, const char *text) {
    static const char units[] = "KMGT";
    char *end = NULL;
    double value = strtod(text, &end);
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    if (unit) {
        value = ldexp(value, 10 * (int)(unit - units + 1));
        end++;
    }
    if (!(value >= 1 && value < 0x1p62) || (*end && strcasecmp(end, "B") != 0 && strcasecmp(end, "iB") != 0))
        cli_refuse(call, "--%s takes a size such as 500M or 8G, not \"%s\"", option, text);
    return (size_t)value;
}

static void store(const Call *call, const Option *option, const char *text) {
    if (option->flag) {
        *option->flag = true;
    } else if (!*text) {
        cli_refuse(call, "--%s has an empty value", option->name);
    } else if (option->text) {
        *option->text = text;
    } else if (option->list) {
        option->list->items = reallocate(option->list->items, option->list->count + 1, sizeof(char *));
        option->list->items[option->list->count++] = text;
    } else if (option->bytes) {
        *option->bytes = parse_bytes(call, option->name, text);
    } else if (option->real) {
        *option->real = cli_number(call, option->name, text, option->min, option->max);
    } else {
        double value = cli_number(call, option->name, text, option->min, option->max);
        /* "1.000" is a thousand in much of the world. */
        if (value != floor(value) || (strchr(text, '.') && !strpbrk(text, "eE")))
            cli_refuse(call, "--%s takes a whole number, not \"%s\"", option->name, text);
        *option->integer = (long)value;
    }
}

static void print_help(const Command *command, const Option *options, size_t count) {
    printf("Usage: %s [options] %s\n\n%s\n\nOptions:\n", command->name, command->arguments, command->about);
    for (const Option *option = options; option < options + count; option++) {
        int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
        width += printf("--%s %s", option->name, option->value ? option->value : "");
        printf("%*s%s%s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 1, "", option->help,
               option->required ? " (required)" : "");
    }
    printf("\nExample:\n  %s\n", command->example);
}

static int print_version(void) {
    return puts("diadem " DIADEM_VERSION) < 0 || fflush(stdout) ? EXIT_BAD_DATA : EXIT_SUCCESS;
}

/* Stores each option's value, marks it in `given`, and leaves optind at the first argument. */
static void read_options(const Call *call, const Option *options, size_t count, bool *given, int argc, char **argv) {
    struct option longs[MAX_OPTIONS + 1] = {0};
    char letters[2 * MAX_OPTIONS + 2] = ":";
    for (size_t i = 0, used = 1; i < count; i++) {
        int code = options[i].letter ? options[i].letter : FIRST_LONG_CODE + (int)i;
        longs[i] = (struct option){options[i].name, options[i].value ? required_argument : no_argument, NULL, code};
        if (options[i].letter)
            letters[used++] = options[i].letter;
        if (options[i].letter && options[i].value)
            letters[used++] = ':';
    }
    optind = 0;
    for (int code = 0; (code = getopt_long(argc, argv, letters, longs, NULL)) != -1;) {
        if (code == ':')
            cli_refuse(call, "%s needs a value", argv[optind - 1]);
        if (code == '?' && optopt && strncmp(argv[optind - 1], "--", 2) != 0)
            cli_refuse(call, "unknown option -%c", optopt);
        if (code == '?')
            cli_refuse(call, "unknown option %s", argv[optind - 1]);
        for (size_t i = 0; i < count; i++)
            if (longs[i].val == code) {
                store(call, &options[i], optarg);
                given[i] = true;
            }
    }
}

Call cli_parse(const Command *command, int argc, char **argv) {
    Call call = {.command = command, .run.output = "-", .start_time = seconds_now()};
    long threads = usable_cpus();
    bool help = false;
    bool version = false;
    const Option common[] = {
        {"output", 'o', "PATH", command->output_help ? command->output_help : "write here; compressed if named .gz",
         .text = &call.run.output, .required = command->output_required},
        {"threads", 't', "N", "threads [the CPUs that the process may use]", .integer = &threads, .min = 1,
         .max = MAX_THREADS},
        {"quiet", 'q', NULL, "print only errors", .flag = &call.quiet},
        {"help", 'h', NULL, "print this help", .flag = &help},
        {"version", 0, NULL, "print the version", .flag = &version},
    };
    Option options[MAX_OPTIONS];
    bool given[MAX_OPTIONS] = {0};
    size_t count = 0;
    for (const Option *own = command->options; own && own->name && count < MAX_OPTIONS - COUNT_OF(common); own++)
        options[count++] = *own;
    memcpy(options + count, common, sizeof common);
    count += COUNT_OF(common);

    read_options(&call, options, count, given, argc, argv);
    if (help) {
        print_help(command, options, count);
        _exit(fflush(stdout) ? EXIT_BAD_DATA : EXIT_SUCCESS);
    }
    if (version)
        _exit(print_version());
    if (!call.quiet)
        call.run.progress = (Progress){command->name, isatty(STDERR_FILENO) ? draw_bar : NULL, print_line};
    pool_share(call.run.pool = pool_create((int)threads));
    call.arguments = argv + optind;
    call.argument_count = argc - optind;
    for (size_t i = 0; i < count; i++)
        if (options[i].required && !given[i])
            cli_refuse(&call, "--%s %s is required", options[i].name, options[i].value);
    if (call.argument_count < command->min_arguments)
        cli_refuse(&call, "expected %s", command->arguments);
    if (command->max_arguments >= 0 && call.argument_count > command->max_arguments)
        cli_refuse(&call, "one argument too many: \"%s\"", call.arguments[command->max_arguments]);
    return call;
}

const char *cli_input(const Call *call, int index) {
    if (index < call->argument_count)
        return call->arguments[index];
    if (isatty(STDIN_FILENO))
        cli_refuse(call, "expected %s, or data on standard input", call->command->arguments);
    return "-";
}

int cli_dispatch(const char *name, const char *about, const Subcommand *subcommands, int argc, char **argv) {
    const char *word = argc > 1 ? argv[1] : "";
    for (const Subcommand *subcommand = subcommands; subcommand->name; subcommand++)
        if (strcmp(word, subcommand->name) == 0)
            return subcommand->main(argc - 1, argv + 1);
    if (strcmp(word, "--version") == 0)
        return print_version();
    bool asked = strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
    if (!asked && argc > 1)
        cli_refuse(&(Call){.command = &(Command){.name = name}}, "unknown command \"%s\"", word);
    FILE *out = asked ? stdout : stderr;
    fprintf(out, "Usage: %s COMMAND [options]\n\n%s\n\nCommands:\n", name, about);
    for (const Subcommand *subcommand = subcommands; subcommand->name; subcommand++)
        fprintf(out, "  %-12s %s\n", subcommand->name, subcommand->summary);
    fprintf(out, "\nExample:\n  %s %s --help\n", name, subcommands->name);
    return asked ? EXIT_SUCCESS : EXIT_BAD_CALL;
}
