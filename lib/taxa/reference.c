#include "lib/taxa/reference.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "lib/io/folder.h"
#include "lib/io/table.h"

#define GENOME_COLUMN "genome|path|file|fasta"
#define LABEL_COLUMN "label"

/* What reference_read fills, and the files that it has met so far. */
typedef struct {
    Reference *reference;
    Taxonomy *taxonomy;
    Names files;
} Listing;

/* Takes path. */
static int add_genome(Listing *listing, char *path, int label, Error *error) {
    Reference *reference = listing->reference;
    reference->genomes = grow(reference->genomes, &reference->capacity, reference->count + 1, sizeof(Genome));
    reference->genomes[reference->count++] = (Genome){path, label, 0};
    struct stat status;
    if (stat(path, &status) < 0)
        return error_system(error, path);
    if (S_ISDIR(status.st_mode))
        return error_set(error, "%s: is a folder, not a genome", path);
    reference->genomes[reference->count - 1].bytes = (size_t)status.st_size;
    char *identity = text_printf("%ju %ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    bool is_new = false;
    names_add(&listing->files, identity, &is_new);
    free(identity);
    return is_new ? 0 : error_set(error, "%s: this genome is listed twice", path);
}

static int read_folder(Listing *listing, const char *folder, Error *error) {
    FileList files = {0};
    int status = folder_list_sequences(folder, &files, error);
    for (size_t i = 0; i < files.count && status == 0; i++) {
        int label = taxonomy_add(listing->taxonomy, files.names[i], "", 0, false, error);
        status = label < 0 ? error_set(error, "%s: %s", files.paths[i], error->message)
                           : add_genome(listing, text_copy(files.paths[i]), label, error);
    }
    file_list_free(&files);
    return status;
}

/* Data frames write whole numbers as "562.0" when a column has gaps. */
static int parse_taxid(const char *cell, uint32_t *taxid, Error *error) {
    *taxid = 0;
    if (word_index(cell, (const char *const[]){"", "-", "NA", "NaN", "N/A", NULL}) >= 0)
        return 0;
    char *end = NULL;
    long long value = strtoll(cell, &end, 10);
    if (end == cell || (*end && strcmp(end, ".0") != 0) || value < 0 || value > INT32_MAX)
        return error_set(error, "\"%s\" is not a taxid", cell);
    *taxid = (uint32_t)value;
    return 0;
}

/* A table that comes through a pipe has no folder, so its paths start from the working one. */
static char *beside_table(const char *table_path, const char *path) {
    const char *slash = strrchr(table_path, '/');
    bool piped = strncmp(table_path, "/dev/fd/", 8) == 0 || strcmp(table_path, "/dev/stdin") == 0 ||
                 strncmp(table_path, "/proc/self/fd/", 14) == 0;
    if (path[0] == '/' || !slash || piped)
        return text_copy(path);
    return text_printf("%.*s/%s", (int)(slash - table_path), table_path, path);
}

static int add_row(Listing *listing, const Table *table, const char *table_path, Error *error) {
    const char *path = table_cell(table, table_column(table, GENOME_COLUMN));
    const char *name = table_cell(table, table_column(table, LABEL_COLUMN));
    const char *lineage = table_cell(table, table_column(table, "lineage|taxonomy|gtdb_taxonomy"));
    uint32_t taxid = 0;
    if (!*path)
        return error_set(error, "the genome's path is empty");
    if (parse_taxid(table_cell(table, table_column(table, "taxid|tax_id|ncbi_taxid")), &taxid, error) < 0)
        return -1;
    int label = taxonomy_add(listing->taxonomy, name, lineage, taxid, false, error);
    return label < 0 ? -1 : add_genome(listing, beside_table(table_path, path), label, error);
}

static int read_table(Listing *listing, const char *path, Error *error) {
    Table *table = table_open(path, (const char *const[]){GENOME_COLUMN, LABEL_COLUMN, NULL}, error);
    if (!table)
        return -1;
    int status = 0;
    while ((status = table_next(table, error)) > 0)
        if ((status = add_row(listing, table, path, error)) < 0) {
            table_locate_error(table, error);
            break;
        }
    if (status == 0 && listing->files.count == 0)
        status = error_set(error, "%s: lists no genomes", table_name(table));
    table_close(table);
    return status;
}

int reference_read(Reference *reference, const char *path, Taxonomy *taxonomy, Error *error) {
    Listing listing = {.reference = reference, .taxonomy = taxonomy};
    int status = (is_folder(path) ? read_folder : read_table)(&listing, path, error);
    names_free(&listing.files);
    taxonomy_link(taxonomy);
    return status;
}

int reference_add_host(Reference *reference, const char *path, Taxonomy *taxonomy, Error *error) {
    Listing listing = {.reference = reference, .taxonomy = taxonomy};
    int label = taxonomy_add(taxonomy, HOST_LABEL, "", 0, true, error);
    int status = label < 0 ? -1 : add_genome(&listing, text_copy(path), label, error);
    names_free(&listing.files);
    taxonomy_link(taxonomy);
    return status;
}

int reference_collapse(Reference *reference, Taxonomy **taxonomy, Rank rank, Error *error) {
    int *new_labels = allocate((*taxonomy)->label_count, sizeof *new_labels);
    Taxonomy *collapsed = taxonomy_collapse(*taxonomy, rank, new_labels, error);
    if (collapsed) {
        for (size_t i = 0; i < reference->count; i++)
            reference->genomes[i].label = new_labels[reference->genomes[i].label];
        taxonomy_free(*taxonomy);
        *taxonomy = collapsed;
    }
    free(new_labels);
    return collapsed ? 0 : -1;
}

void reference_free(Reference *reference) {
    for (size_t i = 0; i < reference->count; i++)
        free(reference->genomes[i].path);
    free(reference->genomes);
    *reference = (Reference){0};
}
