#include "tools/workflow/sheet.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "lib/base/memory.h"
#include "lib/base/names.h"
#include "lib/contigs/classes.h"
#include "lib/io/folder.h"
#include "lib/io/gfa.h"
#include "lib/io/input.h"
#include "lib/io/table.h"
#include "tools/workflow/commands.h"
#include "tools/workflow/paths.h"
#include "tools/workflow/runs.h"

enum { MAX_NAME_BYTES = 100 }; /* a sample's and a run's leave room for every suffix within a file name's 255 */
enum { SAMPLE, CONTIGS, BINS, DEPTHS, ORGANISM, FIRST_READS, SECOND_READS, RUN, PLATFORM, FASTA_READS, COLUMN_COUNT };

#define SAMPLE_HEADINGS "sample|sample_id|sampleid|sample_name|samplename"
#define FIRST_MATE_HEADINGS "fastq_1|fastq1|fq1|reads_1|reads1|read1|short_reads_1|r1"
#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._-"

/* In order of preference, since "reads" may as well head a column of metadata. */
static const char *const HEADINGS[COLUMN_COUNT] = {
    [SAMPLE] = SAMPLE_HEADINGS,
    [CONTIGS] = "contigs|contigs_fasta",
    [BINS] = "bins",
    [DEPTHS] = "contig_depths",
    [ORGANISM] = "organism_class",
    [FIRST_READS] = (FIRST_MATE_HEADINGS "|fastq|reads"),
    [SECOND_READS] = "fastq_2|fastq2|fq2|reads_2|reads2|read2|short_reads_2|r2",
    [RUN] = "run_accession",
    [PLATFORM] = "instrument_platform|platform",
    [FASTA_READS] = "fasta",
};

typedef struct {
    const char *path;
    Table *table;
    int columns[COLUMN_COUNT];
    const SheetOptions *options;
    json_t *samples;
    Names folded_names; /* numbered as the samples are */
    Names folded_runs, read_files;
} Sheet;

/* "" for the usual ways to say that there is nothing. */
static const char *cell_of(const Sheet *sheet, int kind) {
    static const char *const words[] = {"NA", "N/A", "#N/A", "NaN", "NULL", "None", "-"};
    const char *cell = table_cell(sheet->table, sheet->columns[kind]);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcasecmp(cell, words[i]) == 0)
            return "";
    return cell;
}

static int check_name(const char *what, const char *name, Error *error) {
    if (name[strspn(name, NAME_CHARACTERS)] || !isalnum((unsigned char)*name) || strlen(name) > MAX_NAME_BYTES)
        return error_set(error,
                         "rename the %s \"%s\": a name begins with a letter or digit, and has at most %d letters "
                         "(A to Z), digits, dots, hyphens and underscores",
                         what, name, MAX_NAME_BYTES);
    return 0;
}

/* Names become folders, and some file systems ignore letter case. */
static int add_folded(Names *names, const char *name, bool *is_new) {
    char *folded = text_copy(name);
    for (char *c = folded; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    int number = names_add(names, folded, is_new);
    free(folded);
    return number;
}

static const char *id_of(const json_t *object) {
    return json_string_value(json_object_get(object, "id"));
}

/* The row's sample, which is added if this is its first; or NULL. */
static json_t *find_sample(Sheet *sheet, const char *name, Error *error) {
    bool is_new = false;
    int number = add_folded(&sheet->folded_names, name, &is_new);
    if (is_new)
        json_array_append_new(
            sheet->samples,
            allocated(json_pack("{ss s[] s[] s[] s[] sb sn si s[]}", "id", name, "contigs", "bin_table", "bin_fastas",
                                "contig_depths", "is_graph", false, "organism", "contig_chunks", 1, "runs")));
    json_t *sample = json_array_get(sheet->samples, (size_t)number);
    if (strcmp(id_of(sample), name) == 0)
        return sample;
    error_format(error, "the samples \"%s\" and \"%s\" differ only in letter case; spell them alike, or apart", name,
                 id_of(sample));
    return NULL;
}

static int add_cell_file(const Sheet *sheet, int kind, json_t *files, Error *error) {
    const char *cell = cell_of(sheet, kind);
    return *cell ? add_input_file(files, sheet->path, cell, error) : 0;
}

/* A folder's files are listed, so that the engines notice when one changes. */
static int add_bins(const Sheet *sheet, json_t *sample, Error *error) {
    const char *cell = cell_of(sheet, BINS);
    char *path = path_from(sheet->path, cell);
    FileList files = {0};
    int status = *cell && is_folder(path) ? folder_list_sequences(path, &sheet->options->progress, &files, error)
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

static bool names_a_path(const Sheet *sheet, const char *cell) {
    char *path = path_from(sheet->path, cell);
    struct stat status;
    bool exists = *cell && stat(path, &status) == 0;
    free(path);
    return exists;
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
        bool bins = column == table_column(sheet->table, "bin|bin_table|binning") && sheet->columns[BINS] < 0 &&
                    names_a_path(sheet, cell);
        if (!known && (reads || contigs || bins))
            return error_set(error,
                             "\"%s\" is in the column \"%s\", but files go under contigs, bins, fastq_1 and fastq_2",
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

static bool has_reads(const Sheet *sheet) {
    return *cell_of(sheet, FIRST_READS) || *cell_of(sheet, FASTA_READS);
}

static int check_row(const Sheet *sheet, const char *name, Error *error) {
    if (!*name)
        return error_set(error, "the sample has no name");
    if (check_name("sample", name, error) < 0 || check_no_stray_files(sheet, error) < 0)
        return -1;
    if (*cell_of(sheet, SECOND_READS) && !*cell_of(sheet, FIRST_READS))
        return error_set(error, "the sample \"%s\" has fastq_2 but no fastq_1", name);
    if (*cell_of(sheet, FIRST_READS) && *cell_of(sheet, FASTA_READS))
        return error_set(error,
                         "the sample \"%s\" has fastq_1 and fasta in one row; fasta is for reads, which get a row of "
                         "their own, and an assembly goes under contigs",
                         name);
    for (int kind = BINS; kind <= DEPTHS; kind++)
        if (*cell_of(sheet, kind) && !*cell_of(sheet, CONTIGS))
            return error_set(error, "the sample \"%s\" has %s but no contigs", name, HEADINGS[kind]);
    if (!*cell_of(sheet, CONTIGS) && !has_reads(sheet))
        return error_set(error, "the sample \"%s\" has neither contigs nor fastq_1", name);
    return 0;
}

/* Any fault of the file is left for its job to explain. */
static bool holds_graph(const char *path) {
    Error ignored;
    const char *start = NULL;
    Input *input = input_open(path, &ignored);
    const ssize_t length = input ? input_peek(input, 1, &start, &ignored) : 0;
    const bool is_graph = length > 0 && is_gfa(start, (size_t)length);
    input_close(input);
    return is_graph;
}

static int add_organism(const Sheet *sheet, json_t *sample, Error *error) {
    const char *cell = cell_of(sheet, ORGANISM), *earlier = json_string_value(json_object_get(sample, "organism"));
    if (!*cell || !*cell_of(sheet, CONTIGS))
        return 0;
    const int choice = word_index(cell, ORGANISM_NAMES);
    if (choice < 0)
        return error_set(error, "the organism_class \"%s\" is no class of contigs, such as eukarya or bacteria", cell);
    if (earlier && strcmp(earlier, ORGANISM_NAMES[choice]) != 0)
        return error_set(error, "the sample \"%s\" has another organism_class in an earlier row", id_of(sample));
    json_object_set_new(sample, "organism", json_string(ORGANISM_NAMES[choice]));
    return 0;
}

/* A sample's other rows may repeat its contigs and bins, or leave them out. */
static int add_assembly(const Sheet *sheet, json_t *sample, Error *error) {
    json_t *row = allocated(json_pack("{s[] s[] s[] s[]}", "contigs", "bin_table", "bin_fastas", "contig_depths"));
    int status = add_cell_file(sheet, CONTIGS, json_object_get(row, "contigs"), error);
    if (status == 0)
        status = add_bins(sheet, row, error);
    if (status == 0)
        status = add_cell_file(sheet, DEPTHS, json_object_get(row, "contig_depths"), error);
    const char *contigs = json_string_value(json_array_get(json_object_get(row, "contigs"), 0));
    if (status == 0 && contigs)
        json_object_set_new(sample, "is_graph", json_boolean(holds_graph(contigs)));
    const char *key = NULL;
    json_t *files = NULL;
    json_object_foreach(row, key, files) {
        json_t *earlier = json_object_get(sample, key);
        if (json_array_size(earlier) == 0)
            json_array_extend(earlier, files);
        else if (status == 0 && json_array_size(files) && !json_equal(earlier, files))
            status = error_set(error, "the sample \"%s\" has other contigs or bins in an earlier row", id_of(sample));
    }
    json_decref(row);
    if (status == 0 && json_array_size(json_object_get(sample, "bin_table")) &&
        json_array_size(json_object_get(sample, "bin_fastas")))
        status = error_set(error, "the sample \"%s\" has other bins in an earlier row", id_of(sample));
    json_object_set_new(sample, "contig_chunks",
                        chunk_count(json_object_get(sample, "contigs"), sheet->options->contig_chunk_size));
    return status;
}

static int add_run_files(const Sheet *sheet, json_t *run, Error *error) {
    const int first = *cell_of(sheet, FIRST_READS) ? FIRST_READS : FASTA_READS;
    json_t *files = json_object_get(run, "files");
    char *path = path_from(sheet->path, cell_of(sheet, first));
    int status = 0;
    if (!is_folder(path)) {
        status = add_cell_file(sheet, first, files, error);
        if (status == 0)
            status = add_cell_file(sheet, SECOND_READS, files, error);
    } else if (*cell_of(sheet, SECOND_READS)) {
        status = error_set(error, "%s: a folder has no fastq_2; give each pair of files a row", path);
    } else {
        status = add_read_pieces(files, path, &sheet->options->progress, error);
        json_object_set_new(run, "in_pieces", json_boolean(json_array_size(files) > 1));
    }
    free(path);
    return status;
}

static int choose_trimming(const Sheet *sheet, json_t *run, Error *error) {
    ReadKind kind;
    if (find_read_kind(cell_of(sheet, PLATFORM), json_object_get(run, "files"), &kind, error) < 0)
        return -1;
    json_object_set_new(run, "trim", json_boolean(kind == READS_TRIMMABLE));
    if (kind != READS_TRIMMABLE)
        progress_note(&sheet->options->progress, "%s: line %zu: the reads of \"%s\" are not trimmed, since they %s",
                      sheet->path, table_line_number(sheet->table), table_cell(sheet->table, sheet->columns[SAMPLE]),
                      kind == READS_LONG ? "are long reads" : "have no qualities");
    return 0;
}

/* A run without an accession goes by its number. Until the sheet is read, `id` is only that part. */
static int add_run(Sheet *sheet, json_t *sample, Error *error) {
    json_t *runs = json_object_get(sample, "runs");
    const char *accession = cell_of(sheet, RUN);
    json_t *name = *accession ? json_string_nocheck(accession) : json_sprintf("%zu", json_array_size(runs) + 1);
    json_t *run = allocated(json_pack("{so s[] sb sb}", "id", name, "files", "in_pieces", false, "trim", false));
    json_array_append_new(runs, run);
    const json_t *files = json_object_get(run, "files");
    if (add_run_files(sheet, run, error) < 0 || check_reads_are_new(sheet, files, error) < 0)
        return -1;
    json_object_set_new(run, "chunks", chunk_count(files, sheet->options->read_chunk_size));
    return sheet->options->trim ? choose_trimming(sheet, run, error) : 0;
}

static int add_row(Sheet *sheet, Error *error) {
    const char *name = table_cell(sheet->table, sheet->columns[SAMPLE]);
    json_t *sample = check_row(sheet, name, error) == 0 ? find_sample(sheet, name, error) : NULL;
    if (!sample || add_assembly(sheet, sample, error) < 0 || add_organism(sheet, sample, error) < 0)
        return -1;
    return has_reads(sheet) ? add_run(sheet, sample, error) : 0;
}

/* An accession becomes part of a name, and so is checked, only where a sample has several runs. */
static int name_runs(Sheet *sheet, json_t *sample, Error *error) {
    json_t *runs = json_object_get(sample, "runs");
    const size_t count = json_array_size(runs);
    if (count == 1)
        json_object_set(json_array_get(runs, 0), "id", json_object_get(sample, "id"));
    if (count < 2)
        return 0;
    for (size_t i = 0; i < count; i++) {
        json_t *run = json_array_get(runs, i);
        if (check_name("run", id_of(run), error) < 0)
            return error_set(error, "%s: %s", sheet->path, error->message);
        json_t *id = allocated(json_sprintf("%s+%s", id_of(sample), id_of(run)));
        bool is_new = false;
        add_folded(&sheet->folded_runs, json_string_value(id), &is_new);
        if (!is_new)
            error_format(error, "%s: the sample \"%s\" has two runs named \"%s\"", sheet->path, id_of(sample),
                         id_of(run));
        json_object_set_new(run, "id", id);
        if (!is_new)
            return -1;
    }
    if (sheet->columns[RUN] < 0)
        progress_note(&sheet->options->progress, "%s: the %zu rows of \"%s\" are merged, as runs of one sample",
                      sheet->path, count, id_of(sample));
    return 0;
}

static int find_columns(Sheet *sheet, Error *error) {
    for (int kind = 0; kind < COLUMN_COUNT; kind++)
        sheet->columns[kind] = table_preferred_column(sheet->table, HEADINGS[kind]);
    /* Only nf-core/taxprofiler's sheet has reads under "fasta". In other pipelines' it heads assemblies. */
    if (table_column(sheet->table, "run_accession|instrument_platform") < 0)
        sheet->columns[FASTA_READS] = -1;
    /* "fasta", "fastq" and "reads" are too like words of metadata, such as "fast" and "beads". */
    const char *const known[] = {HEADINGS[CONTIGS],      HEADINGS[BINS], HEADINGS[ORGANISM], FIRST_MATE_HEADINGS,
                                 HEADINGS[SECOND_READS], HEADINGS[RUN],  HEADINGS[PLATFORM], NULL};
    return table_check_headings(sheet->table, known, error);
}

int sheet_read(const char *path, const SheetOptions *options, json_t *samples, Error *error) {
    Sheet sheet = {.path = path, .options = options, .samples = samples};
    if (!(sheet.table = table_open(path, (const char *const[]){SAMPLE_HEADINGS, NULL}, error)))
        return -1;
    int status = find_columns(&sheet, error);
    while (status == 0 && (status = table_next(sheet.table, error)) > 0)
        if ((status = add_row(&sheet, error)) < 0)
            table_locate_error(sheet.table, error);
    if (status == 0 && json_array_size(samples) == 0)
        status = error_set(error, "%s: lists no samples", path);
    for (size_t i = 0; status == 0 && i < json_array_size(samples); i++)
        status = name_runs(&sheet, json_array_get(samples, i), error);
    names_free(&sheet.folded_names);
    names_free(&sheet.folded_runs);
    names_free(&sheet.read_files);
    table_close(sheet.table);
    return status;
}
