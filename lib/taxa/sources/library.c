/* Kraken2's libraries: FASTA files of many genomes, whose sequences have taxids in their headers or in a map. Nothing
 * marks where one genome of a taxid ends and the next begins, so that is told from the headers. Profiles need it, for
 * they rest on the genomes' sizes. */
#include <stdio.h>
#include <stdlib.h>

#include "lib/io/input.h"
#include "lib/io/table.h"
#include "lib/taxa/sources/listing.h"

#define TAXID_MARK "kraken:taxid|"
enum { HUMAN_TAXID = 9606, LONGEST_WORD = 63 };

/* What a header tells of its sequence's genome. */
typedef struct {
    uint32_t taxid;
    char strain[LONGEST_WORD + 1];
    char project[LONGEST_WORD + 1]; /* what the accessions of one draft assembly share */
    bool is_whole;                  /* the sequence is a genome's one chromosome */
} Provenance;

typedef struct {
    Listing *listing;
    const char *path;
    Names taxids;     /* of the maps' sequences, as values */
    Provenance open;  /* of the last genome; its taxid is 0 if that takes no more sequences */
    bool has_omitted; /* a sequence of this file */
} LibraryScan;

static int read_map(Names *taxids, const char *path, Error *error) {
    Table *table = table_open(path, NULL, error);
    if (!table)
        return -1;
    table_reread_header(table);
    int got = 0;
    for (uint32_t taxid = 0; got >= 0 && (got = table_next(table, error)) > 0;) {
        const int number = names_add(taxids, table_cell(table, 0), NULL);
        if (taxid_parse(table_cell(table, 1), &taxid, error) < 0)
            got = table_error(table, error, "%s", error->message);
        taxids->values[number] = (int)taxid;
    }
    table_close(table);
    return got;
}

static bool has_any(const char *text, const char *const *words) {
    while (*words && !strstr(text, *words))
        words++;
    return *words != NULL;
}

/* The id without the mark and its taxid, which come first or last. */
static char *own_id(const char *id) {
    const char *mark = strstr(id, TAXID_MARK), *bar = mark ? strchr(mark + strlen(TAXID_MARK), '|') : NULL;
    if (mark == id && bar && bar[1])
        return text_copy(bar + 1);
    return allocated(strndup(id, mark && mark > id ? (size_t)(mark - id) - (mark[-1] == '|') : strlen(id)));
}

static Provenance provenance_of(const char *accession, const char *description) {
    enum { LEAST_PROJECT_LETTERS = 4, VERSION_DIGITS = 2 };
    Provenance own = {.is_whole =
                          strstr(description, "complete genome") &&
                          !has_any(description, WORDS("plasmid", "mitochondri", "plast", "segment", "chromosome "))};
    for (const char *const *mark = WORDS(" strain ", " str. ", " isolate "); *mark && !*own.strain; mark++)
        if (strstr(description, *mark))
            sscanf(strstr(description, *mark) + strlen(*mark), "%63[^ ,]", own.strain);
    accession += strncmp(accession, "NZ_", 3) == 0 ? 3 : 0;
    const size_t letters = strspn(accession, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    if (letters >= LEAST_PROJECT_LETTERS && strspn(accession + letters, "0123456789") >= 8)
        snprintf(own.project, sizeof own.project, "%.*s", (int)(letters + VERSION_DIGITS), accession);
    return own;
}

/* Takes the word if there is none yet. */
static bool agrees(char *known, const char *word) {
    if (!*known)
        memcpy(known, word, LONGEST_WORD + 1);
    return !*word || strcmp(known, word) == 0;
}

static bool continues(Provenance *open, const Provenance *next) {
    const bool same = open->taxid == next->taxid && !(open->is_whole && next->is_whole) &&
                      agrees(open->strain, next->strain) && agrees(open->project, next->project);
    open->is_whole |= next->is_whole;
    return same;
}

static uint32_t taxid_of(const LibraryScan *scan, const char *id, const char *description) {
    const char *mark = strstr(id, TAXID_MARK);
    if (mark || (mark = strstr(description, TAXID_MARK)))
        return (uint32_t)strtoul(mark + strlen(TAXID_MARK), NULL, 10);
    const int number = names_find(&scan->taxids, id);
    return number < 0 ? 0 : (uint32_t)scan->taxids.values[number];
}

static void add_record(LibraryScan *scan, char *header, ByteRange range, bool has_bases) {
    Listing *listing = scan->listing;
    const char *id = strsep(&header, " \t"), *description = header ? header : "";
    char *name = own_id(id);
    Provenance own = provenance_of(name, description);
    own.taxid = taxid_of(scan, id, description);
    if (!own.taxid || !has_bases) {
        listing_omit(listing,
                     has_bases ? "left out, as a sequence without a taxid" : "left out, as a sequence without bases",
                     name);
        scan->open.taxid = 0;
        scan->has_omitted = true;
    } else if (continues(&scan->open, &own)) {
        listing->genomes[listing->count - 1].range.end = range.end;
    } else {
        ListedGenome *genome = listing_add(listing, scan->path);
        free(genome->name);
        genome->name = text_copy(name);
        genome->range = range;
        genome->is_in_library = true;
        genome->naming = (Naming){own.taxid == HUMAN_TAXID ? text_copy(HOST_LABEL) : NULL, .taxid = own.taxid,
                                  .organism = text_copy(description)};
        scan->open = own;
    }
    free(name);
}

/* Passes over a record's bases, and counts their bytes. Returns 1 at the next header, 0 at the end, or -1. */
static int skip_bases(Input *input, uint64_t *bytes, Error *error) {
    const char *window = NULL;
    ssize_t held = 0;
    for (*bytes = 0; (held = input_peek(input, 1, &window, error)) > 0;) {
        const char *next = memchr(window, '>', (size_t)held);
        const size_t count = next ? (size_t)(next - window) : (size_t)held;
        input_skip(input, count);
        *bytes += count;
        if (next)
            return 1;
    }
    return (int)held;
}

static int scan_records(LibraryScan *scan, Input *input, Error *error) {
    uint64_t bytes = 0;
    int more = skip_bases(input, &bytes, error);
    while (more > 0) {
        const off_t start = input_offset(input);
        char *line = NULL;
        size_t length = 0;
        if (input_line(input, &line, &length, error) <= 0)
            return -1;
        char *header = text_copy(line + 1);
        if ((more = skip_bases(input, &bytes, error)) >= 0)
            add_record(scan, header, (ByteRange){(uint64_t)start, (uint64_t)input_offset(input)},
                       bytes > strlen("\r\n"));
        free(header);
    }
    return more;
}

/* A genome that has a file to itself needs no range. */
static int scan_library(LibraryScan *scan, Error *error) {
    Listing *listing = scan->listing;
    Input *input = input_open(scan->path, error);
    if (!input)
        return -1;
    const size_t first = listing->count;
    const bool has_ranges = input_offset(input) >= 0;
    scan->open.taxid = 0;
    scan->has_omitted = false;
    int status = scan_records(scan, input, error);
    input_close(input);
    if (listing->count == first + 1 && !scan->has_omitted)
        listing->genomes[first].range = (ByteRange){0};
    else if (status == 0 && listing->count > first && !has_ranges)
        status = error_set(error, "%s: holds many genomes, and so must be a plain file; gunzip it", scan->path);
    else if (listing->count == first && !scan->has_omitted)
        listing_omit(listing, "left out, as a file without sequences", scan->path);
    return status;
}

int list_libraries(Listing *listing, const Names *paths, Error *error) {
    LibraryScan scan = {.listing = listing};
    int status = 0;
    for (size_t i = 0; status == 0 && paths->count && i < listing->maps.count; i++) {
        status = read_map(&scan.taxids, listing->maps.texts[i], error);
        names_add(&listing->reference->name_files, listing->maps.texts[i], NULL);
    }
    for (size_t i = 0; status == 0 && i < paths->count; i++) {
        scan.path = paths->texts[i];
        /* As genomes, these would make a species present by a plasmid or a cloning vector alone. */
        if (has_any(scan.path, WORDS("plasmid/library.", "UniVec/library.", "UniVec_Core/library.")))
            listing_omit(listing, "left out, as plasmids or vectors rather than genomes", scan.path);
        else
            status = scan_library(&scan, error);
    }
    names_free(&scan.taxids);
    return status;
}

int list_lone_library(Listing *listing, const char *path, Error *error) {
    Names paths = {0};
    names_add(&paths, path, NULL);
    int status = list_libraries(listing, &paths, error);
    if (status == 0 && listing->count == 0)
        status =
            error_set(error, "%s: is FASTA without taxids; give the folder of the genomes, or a table of them", path);
    names_free(&paths);
    return status;
}
