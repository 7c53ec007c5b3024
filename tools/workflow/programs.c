#include "tools/workflow/programs.h"

#include <dirent.h>
#include <inttypes.h>
#include <isa-l/crc64.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/cli/install.h"
#include "lib/io/folder.h"
#include "lib/io/input.h"

enum { READ_BYTES = 1 << 16 };

static bool is_on_path(const char *program) {
    const char *given = getenv("PATH");
    char *folders = text_copy(given ? given : "");
    bool found = false;
    for (char *rest = folders; rest && !found;) {
        const char *folder = strsep(&rest, ":");
        char *path = text_printf("%s/%s", *folder ? folder : ".", program);
        found = access(path, X_OK) == 0 && !is_folder(path);
        free(path);
    }
    free(folders);
    return found;
}

int check_programs(NeededPrograms needed, Error *error) {
    const struct {
        bool is_needed;
        const char *name, *reason;
    } programs[] = {
        {true, "ktImportText", "Krona, for the charts"},
        {needed.multiqc, "multiqc", "unless skip_multiqc is set"},
        {needed.fastp, "fastp", "for trim"},
        {needed.lefse, "lefse_format_input.py", "LEfSe, for class_column"},
        {needed.lefse, "lefse_run.py", "LEfSe"},
        {needed.lefse, "lefse_plot_res.py", "LEfSe"},
    };
    Buffer missing = {0};
    for (size_t i = 0; i < COUNT_OF(programs); i++)
        if (programs[i].is_needed && !is_on_path(programs[i].name))
            buffer_format(&missing, "%s%s (%s)", missing.length ? ", " : "", programs[i].name, programs[i].reason);
    int status = 0;
    if (missing.length)
        status = error_set(
            error, "not on PATH: %s; install what is missing, or set skip_program_check if only the jobs have it",
            buffer_string(&missing));
    buffer_free(&missing);
    return status;
}

static int sum_file(const char *path, uint64_t *sum, Error *error) {
    Input *input = input_open(path, error);
    if (!input)
        return -1;
    unsigned char *bytes = allocate(READ_BYTES, 1);
    ssize_t count = 0;
    while ((count = input_read(input, bytes, READ_BYTES, error)) > 0)
        *sum = crc64_ecma_refl(*sum, bytes, (uint64_t)count);
    free(bytes);
    input_close(input);
    return count < 0 ? -1 : 0;
}

static int is_program(const struct dirent *entry) {
    return strcmp(entry->d_name, "diadem") == 0 || strncmp(entry->d_name, "diadem-", strlen("diadem-")) == 0;
}

static int is_stage(const struct dirent *entry) {
    return strncmp(entry->d_name, "stage", strlen("stage")) == 0;
}

/* Adds the chosen files of a folder, which need not exist, and frees its path. */
static int sum_folder(char *folder, int (*is_chosen)(const struct dirent *), uint64_t *sum, Error *error) {
    struct dirent **entries = NULL;
    int count = is_folder(folder) ? scandir(folder, &entries, is_chosen, versionsort) : 0;
    int status = count < 0 ? error_system(error, folder) : 0;
    for (int i = 0; i < count; i++) {
        char *path = text_printf("%s/%s", folder, entries[i]->d_name);
        if (status == 0)
            status = sum_file(path, sum, error);
        free(path);
        free(entries[i]);
    }
    free(entries);
    free(folder);
    return status;
}

static void set_sum(json_t *plan, const char *key, uint64_t sum) {
    json_object_set_new(plan, key, allocated(json_sprintf("%016" PRIx64, sum)));
}

int add_build(json_t *plan, bool with_contig_model, Error *error) {
    uint64_t sum = 0;
    if (sum_folder(install_program("."), is_program, &sum, error) < 0)
        return -1;
    if (sum_folder(install_program("../libexec"), is_program, &sum, error) <
        0) /* the portable form's bin/ has launchers */
        return -1;
    set_sum(plan, "build", sum);
    if (with_contig_model && sum_folder(install_data("models/contigs"), is_stage, &sum, error) < 0)
        return -1;
    set_sum(plan, "contig_build", sum);
    return 0;
}
