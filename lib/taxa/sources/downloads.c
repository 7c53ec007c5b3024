/* Finds the genomes, and the files that name them, in a folder and those below it. Files are told by the names that
 * their makers give them. */
#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <stdlib.h>

#include "lib/io/folder.h"
#include "lib/taxa/sources/listing.h"

typedef enum { FILE_GENOME, FILE_GENES, FILE_NAMES, FILE_MAP, FILE_NODES, FILE_INDEX, FILE_OTHER, FILE_KINDS } FileKind;

static bool matches_any(const char *name, const char *const *patterns) {
    while (*patterns && fnmatch(*patterns, name, 0) != 0)
        patterns++;
    return *patterns != NULL;
}

static FileKind kind_of(const char *name) {
    if (sequence_name_length(name))
        return matches_any(name, WORDS("*cds_from_genomic.*", "*rna_from_genomic.*", "GC[AF]_*_rna.fna*", "rna.fna*",
                                       "pan-genome.fna*", "*.msa.fasta*", "*.user_msa.fasta*", "*_protein.fna*"))
                   ? FILE_GENES
                   : FILE_GENOME;
    if (matches_any(name, WORDS("assembly_data_report.jsonl*", "assembly_summary*.txt*", "*.bac120.summary.tsv*",
                                "*.ar[0-9]*.summary.tsv*", "gtdbtk.summary.tsv*", "bac120_taxonomy*.tsv*",
                                "ar[0-9]*_taxonomy*.tsv*", "gtdb_taxonomy.tsv*", "genomes-*_metadata.tsv*")))
        return FILE_NAMES;
    if (matches_any(name, WORDS("nodes.dmp", "nodes.dmp.gz")))
        return FILE_NODES;
    if (matches_any(name, WORDS("seqid2taxid.map", "seqid2taxid.map.gz")))
        return FILE_MAP;
    return strcmp(name, "hash.k2d") == 0 ? FILE_INDEX : FILE_OTHER;
}

/* The paths of each kind, in byte order within each folder. The values are their depths, from 1. */
typedef struct {
    Names paths[FILE_KINDS];
} FolderTree;

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* Links are followed, and hidden files passed over. A folder that cannot be read counts as another file. */
static int walk(FolderTree *tree, const char *folder, Error *error) {
    FTS *walker = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (!walker)
        return error_system(error, folder);
    int status = 0;
    for (FTSENT *entry = NULL; status == 0 && (errno = 0, entry = fts_read(walker));) {
        const bool is_file = entry->fts_info != FTS_D && entry->fts_info != FTS_DP && entry->fts_info != FTS_DC;
        if (entry->fts_level == 0 && is_file) {
            status = error_set(error, "%s: %s", folder, strerror(entry->fts_errno));
        } else if (entry->fts_level > 0 && entry->fts_name[0] == '.') {
            fts_set(walker, entry, FTS_SKIP);
        } else if (is_file) {
            Names *paths = &tree->paths[kind_of(entry->fts_name)];
            const int number = names_add(paths, entry->fts_path, NULL);
            paths->values[number] = entry->fts_level;
        }
    }
    if (status == 0 && errno)
        status = error_system(error, folder);
    fts_close(walker);
    return status;
}

static void tree_free(FolderTree *tree) {
    for (int kind = 0; kind < FILE_KINDS; kind++)
        names_free(&tree->paths[kind]);
}

static void add_all(Names *to, const Names *from) {
    for (size_t i = 0; i < from->count; i++)
        names_add(to, from->texts[i], NULL);
}

static char *folder_of(const char *path) {
    const size_t length = (size_t)(basename(path) - path);
    return length ? allocated(strndup(path, max_size(1, length - 1))) : text_copy(".");
}

static int set_taxdump(Listing *listing, const char *file, Error *error) {
    char *folder = folder_of(file);
    const int status =
        !listing->taxdump || strcmp(folder, listing->taxdump) == 0
            ? 0
            : error_set(error, "%s and %s are both taxdumps; give just one with --taxonomy", listing->taxdump, folder);
    free(listing->taxdump);
    listing->taxdump = folder;
    return status;
}

static int take_taxdump(Listing *listing, const FolderTree *tree, Error *error) {
    for (size_t i = 0; i < tree->paths[FILE_NODES].count; i++)
        if (set_taxdump(listing, tree->paths[FILE_NODES].texts[i], error) < 0)
            return -1;
    return 0;
}

static int add_taxonomy_folder(Listing *listing, const char *folder, Error *error) {
    FolderTree tree = {0};
    int status = walk(&tree, folder, error);
    if (status == 0 && !tree.paths[FILE_NODES].count && !tree.paths[FILE_NAMES].count)
        status = error_set(
            error, "%s: holds neither a taxdump's nodes.dmp nor a known table of names; give the table itself", folder);
    add_all(&listing->tables, &tree.paths[FILE_NAMES]);
    add_all(&listing->maps, &tree.paths[FILE_MAP]);
    if (status == 0)
        status = take_taxdump(listing, &tree, error);
    tree_free(&tree);
    return status;
}

int add_taxonomy_path(Listing *listing, const char *path, Error *error) {
    if (is_folder(path))
        return add_taxonomy_folder(listing, path, error);
    if (ending_index(path, WORDS(".dmp", ".dmp.gz")) >= 0)
        return set_taxdump(listing, path, error);
    Names *list = ending_index(path, WORDS(".map", ".map.gz")) >= 0 ? &listing->maps : &listing->tables;
    const int number = names_add(list, path, NULL);
    list->values[number] = 1;
    return 0;
}

static bool is_under_library(const char *path, const char *folder) {
    const char *below = path + strlen(folder);
    return matches_any(below + strspn(below, "/"), WORDS("library/*"));
}

/* Kraken2 calls the files that it downloads library.fna, and indexes all .fna files under library/. Their pieces, and
 * the originals of what was added, often lie nearby. */
static bool is_library(const char *path, const char *folder, bool has_taxids) {
    return matches_any(basename(path), WORDS("library.fna*")) || matches_any(path, WORDS("*library/added/*")) ||
           (has_taxids && is_under_library(path, folder) && matches_any(path, WORDS("*.fna")));
}

/* RefSeq's copy is better than GenBank's, and then the later version. */
static bool is_better_copy(const char *accession, const char *other) {
    return strverscmp(accession, other) > 0;
}

/* Several files of one accession are left for the table that names it to refuse, unless they differ only in their
 * compression or their folder. */
static void leave_out_copies(Listing *listing) {
    Names numbers = {0}; /* the values are genomes */
    for (size_t i = 0; i < listing->count; i++) {
        ListedGenome *genome = &listing->genomes[i];
        if (!genome->accession)
            continue;
        bool is_new = false;
        const int number =
            names_add_part(&numbers, genome->accession + ACCESSION_NUMBER_START, ACCESSION_DIGITS, &is_new);
        ListedGenome *held = is_new ? genome : &listing->genomes[numbers.values[number]];
        if (is_new || is_better_copy(genome->accession, held->accession))
            numbers.values[number] = (int)i;
        if (is_new || (strcmp(genome->accession, held->accession) == 0 && strcmp(genome->name, held->name) != 0))
            continue;
        ListedGenome *worse = numbers.values[number] == (int)i ? held : genome;
        worse->is_left_out = true;
        listing_omit(listing, "left out, as a second copy or an older version of an assembly", worse->path);
    }
    names_free(&numbers);
}

/* Genomes at the top are the user's own choice. Those below are taken if they are named, or if a download is all
 * that there is. */
static int add_genome_files(Listing *listing, const FolderTree *tree, const char *folder, Error *error) {
    const Names *files = &tree->paths[FILE_GENOME];
    Names libraries = {0};
    bool is_download = true;
    for (size_t i = 0; i < files->count; i++) {
        is_download &= files->values[i] > 1 || listing->tables.count;
        if (is_library(files->texts[i], folder, listing->maps.count || tree->paths[FILE_INDEX].count))
            names_add(&libraries, files->texts[i], NULL);
    }
    const bool is_database = libraries.count > 0;
    for (size_t i = 0; i < files->count; i++) {
        const char *path = files->texts[i];
        if (is_database && names_find(&libraries, path) < 0) {
            listing_omit(listing, "left out, as no part of Kraken2's library", path);
        } else if (!is_database && listing->maps.count && !listing->tables.count) {
            names_add(&libraries, path, NULL);
        } else if (!is_database) {
            ListedGenome *genome = listing_add(listing, path);
            genome->needs_name = files->values[i] > 1 && !(is_download && genome->accession);
        }
    }
    if (is_download)
        leave_out_copies(listing);
    const int status = list_libraries(listing, &libraries, error);
    names_free(&libraries);
    return status;
}

/* Downloads hold many files that nobody takes for genomes, so below the top only those are named that might be. */
static void name_passed_over(Listing *listing, const FolderTree *tree) {
    const Names *genes = &tree->paths[FILE_GENES], *others = &tree->paths[FILE_OTHER];
    for (size_t i = 0; i < genes->count; i++)
        listing_omit(listing, "left out, as genes rather than a genome", genes->texts[i]);
    for (size_t i = 0; i < others->count; i++) {
        const char *path = others->texts[i];
        const bool is_used =
            names_find(&listing->tables, path) >= 0 || names_find(&listing->maps, path) >= 0 ||
            matches_any(basename(path), WORDS("*.dmp", "*.dmp.gz", "*.k2d", "*.kraken", "*.kmer_distrib"));
        if (!is_used &&
            (others->values[i] == 1 ||
             matches_any(basename(path), WORDS("*.gbk*", "*.gbff*", "*.gb", "MGYG*.gff.gz", "*.zip", "*.tar*"))))
            listing_omit(listing, "passed over, as not named like FASTA (.fa, .fna or .fasta)", path);
    }
}

static int refuse_empty(const FolderTree *tree, const char *folder, Error *error) {
    if (tree->paths[FILE_INDEX].count)
        return error_set(error,
                         "%s: holds a Kraken2 index but not its library/, and an index holds no sequences; get the "
                         "genomes with `kraken2-build --download-library`",
                         folder);
    if (tree->paths[FILE_NAMES].count)
        return error_set(error, "%s: holds names but no genomes; give the genomes' folder, and this with --taxonomy",
                         folder);
    return error_set(error, "%s: holds no genomes (.fa, .fna or .fasta, gzipped or not)", folder);
}

int list_folder(Listing *listing, const char *folder, Error *error) {
    FolderTree tree = {0};
    int status = walk(&tree, folder, error);
    if (status == 0 && !tree.paths[FILE_GENOME].count)
        status = refuse_empty(&tree, folder, error);
    if (!listing->tables.count)
        add_all(&listing->tables, &tree.paths[FILE_NAMES]);
    if (!listing->maps.count)
        add_all(&listing->maps, &tree.paths[FILE_MAP]);
    if (status == 0 && !listing->taxdump)
        status = take_taxdump(listing, &tree, error);
    if (status == 0)
        status = add_genome_files(listing, &tree, folder, error);
    name_passed_over(listing, &tree);
    tree_free(&tree);
    return status;
}
