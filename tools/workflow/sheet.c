#include "tools/workflow/sheet.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "lib/base/memory.h"
#include "lib/base/names.h"
#include "lib/io/folder.h"
#include "lib/io/table.h"
#include "tools/workflow/commands.h"
#include "tools/workflow/paths.h"

enum { MAX_NAME_BYTES = 100 }; /* it leaves room for every suffix within a file name's 255 */
enum { SAMPLE, CONTIGS, BINS, FIRST_READS, SECOND_READS, COLUMN_COUNT };

#define SAMPLE_HEADINGS "sample|sample_id|sampleid|sample_name|samplename"
#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._-"

/* In order of preference, since "reads" may as well head a column of metadata. */
static const char *const HEADINGS[COLUMN_COUNT] = {
    [SAMPLE] = SAMPLE_HEADINGS,
    [CONTIGS] = "contigs|contigs_fasta",
    [BINS] = "bins",
    [FIRST_READS] = "fastq_1|fastq1|fq1|reads_1|reads1|read1|short_reads_1|r1|fastq|reads",
    [SECOND_READS] = "fastq_2|fastq2|fq2|reads_2|reads2|read2|short_reads_2|r2",
};

typedef struct {
    const char *path;
    Table *table;
    int columns[COLUMN_COUNT];
    size_t contig_chunk_size, read_chunk_size;
    Names folded_names, read_files;
} Sheet;

static int preferred_column(const Table *table, const char *headings) {
    char *copy = text_copy(headings);
    int column = -1;
    for (char *rest = copy; rest && column < 0;)
        column = table_column(table, strsep(&rest, "|"));
    free(copy);
    return column;
}

/* "" for the usual ways to say that there is no file. */
static const char *file_cell(const Sheet *sheet, int kind) {
    static const char *const words[] = {"NA", "N/A", "#N/A", "NaN", "NULL", "None", "-"};
    const char *cell = table_cell(sheet->table, sheet->columns[kind]);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcasecmp(cell, words[i]) == 0)
            return "";
    return cell;
}

/* Names become folders, and some file systems ignore letter case. */
static int check_name(Sheet *sheet, const char *name, Error *error) {
    if (!*name)
        return error_set(error, "the sample has no name");
    if (name[strspn(name, NAME_CHARACTERS)] || !isalnum((unsigned char)*name) || strlen(name) > MAX_NAME_BYTES)
        return error_set(error,
                         "rename the sample \"%s\": a name begins with a letter or digit, and has at most %d letters "
                         "(A to Z), digits, dots, hyphens and underscores",
                         name, MAX_NAME_BYTES);
    char *folded = text_copy(name);
    for (char *c = folded; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    bool is_new = false;
    names_add(&sheet->folded_names, folded, &is_new);
    free(folded);
    if (!is_new)
        return error_set(error, "the sample \"%s\" has a second row; if these are lanes, join the files with cat",
                         name);
    return 0;
}

static int add_cell_file(const Sheet *sheet, int kind, json_t *files, Error *error) {
    const char *cell = file_cell(sheet, kind);
    return *cell ? add_input_file(files, sheet->path, cell, error) : 0;
}

/* A folder's files are listed, so that the engines notice when one changes. */
static int add_bins(const Sheet *sheet, json_t *sample, Error *error) {
    const char *cell = file_cell(sheet, BINS);
    char *path = path_from(sheet->path, cell);
    FileList files = {0};
    int status = *cell && is_folder(path) ? folder_list_sequences(path, &files, error)
                                          : add_cell_file(sheet, BINS, json_object_get(sample, "bin_table"), error);
    for (size_t i = 0; status == 0 && i < files.count; i++)
        status = add_input_file(json_object_get(sample, "bin_fastas"), NULL, files.paths[i], error);
    file_list_free(&files);
    free(path);
    return status;
}

/* Samples may share an assembly, but the same reads twice are a slip in copying rows. */
static int check_reads_are_new(Sheet *sheet, const json_t *reads, Error *error) {
    for (size_t i = 0; i < json_array_size(reads); i++) {
        const char *path = json_string_value(json_array_get(reads, i));
        char *resolved = realpath(path, NULL);
        if (!resolved)
            return error_system(error, path);
        bool is_new = false;
        names_add(&sheet->read_files, resolved, &is_new);
        free(resolved);
        if (!is_new)
            return error_set(error, "%s: these reads are listed twice", path);
    }
    return 0;
}

/* Files under a mistyped heading would be taken for metadata, and left out without a word. */
static int check_no_stray_files(const Sheet *sheet, Error *error) {
    for (int column = 0; column < (int)table_width(sheet->table); column++) {
        bool known = false;
        for (int kind = 0; kind < COLUMN_COUNT; kind++)
            known |= sheet->columns[kind] == column;
        const char *cell = table_cell(sheet->table, column);
        bool reads = (strcasestr(cell, ".fq") || strcasestr(cell, ".fastq")) &&
                     (sheet->columns[FIRST_READS] < 0 || sheet->columns[SECOND_READS] < 0);
        bool contigs = sequence_name_length(basename(cell)) && sheet->columns[CONTIGS] < 0;
        if (!known && (reads || contigs))
            return error_set(error, "\"%s\" is in the column \"%s\", but files go under contigs, fastq_1 and fastq_2",
                             cell, table_heading(sheet->table, column));
    }
    return 0;
}

static json_t *chunk_count(const json_t *files, size_t chunk_size) {
    size_t bytes = 0;
    struct stat status;
    for (size_t i = 0; i < json_array_size(files); i++)
        if (stat(json_string_value(json_array_get(files, i)), &status) == 0)
            bytes += (size_t)status.st_size;
    return json_integer((json_int_t)min_size(bytes ? (bytes - 1) / chunk_size + 1 : 1, MAX_CHUNKS));
}

static int check_row(Sheet *sheet, const char *name, Error *error) {
    if (check_name(sheet, name, error) < 0 || check_no_stray_files(sheet, error) < 0)
        return -1;
    if (*file_cell(sheet, SECOND_READS) && !*file_cell(sheet, FIRST_READS))
        return error_set(error, "the sample \"%s\" has fastq_2 but no fastq_1", name);
    if (*file_cell(sheet, BINS) && !*file_cell(sheet, CONTIGS))
        return error_set(error, "the sample \"%s\" has bins but no contigs", name);
    if (!*file_cell(sheet, CONTIGS) && !*file_cell(sheet, FIRST_READS))
        return error_set(error, "the sample \"%s\" has neither contigs nor fastq_1", name);
    return 0;
}

static int add_sample(Sheet *sheet, json_t *samples, Error *error) {
    const char *name = table_cell(sheet->table, sheet->columns[SAMPLE]);
    if (check_row(sheet, name, error) < 0)
        return -1;
    json_t *sample =
        allocated(json_pack("{ss s[] s[] s[] s[]}", "id", name, "contigs", "bin_table", "bin_fastas", "reads"));
    json_array_append_new(samples, sample);
    json_t *contigs = json_object_get(sample, "contigs");
    json_t *reads = json_object_get(sample, "reads");
    if (add_cell_file(sheet, CONTIGS, contigs, error) < 0 || add_bins(sheet, sample, error) < 0)
        return -1;
    if (add_cell_file(sheet, FIRST_READS, reads, error) < 0 || add_cell_file(sheet, SECOND_READS, reads, error) < 0)
        return -1;
    json_object_set_new(sample, "contig_chunks", chunk_count(contigs, sheet->contig_chunk_size));
    json_object_set_new(sample, "read_chunks", chunk_count(reads, sheet->read_chunk_size));
    return check_reads_are_new(sheet, reads, error);
}

int sheet_read(const char *path, size_t contig_chunk_size, size_t read_chunk_size, json_t *samples, Error *error) {
    Sheet sheet = {.path = path, .contig_chunk_size = contig_chunk_size, .read_chunk_size = read_chunk_size};
    if (!(sheet.table = table_open(path, (const char *const[]){SAMPLE_HEADINGS, NULL}, error)))
        return -1;
    for (int kind = 0; kind < COLUMN_COUNT; kind++)
        sheet.columns[kind] = preferred_column(sheet.table, HEADINGS[kind]);
    int status = 0;
    while (status == 0 && (status = table_next(sheet.table, error)) > 0)
        if ((status = add_sample(&sheet, samples, error)) < 0)
            table_locate_error(sheet.table, error);
    if (status == 0 && json_array_size(samples) == 0)
        status = error_set(error, "%s: lists no samples", path);
    names_free(&sheet.folded_names);
    names_free(&sheet.read_files);
    table_close(sheet.table);
    return status;
}
