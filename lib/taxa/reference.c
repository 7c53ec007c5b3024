#include "lib/taxa/reference.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "lib/io/folder.h"
#include "lib/taxa/sources/listing.h"

/* `files` holds those that were met before. */
static int add_genome(Reference *reference, const char *path, ByteRange range, int label, Names *files, Error *error) {
    struct stat status;
    if (stat(path, &status) < 0)
        return error_system(error, path);
    if (S_ISDIR(status.st_mode))
        return error_set(error, "%s: is a folder, not a genome", path);
    char *identity =
        text_printf("%ju %ju %ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino, (uintmax_t)range.start);
    bool is_new = false;
    names_add(files, identity, &is_new);
    free(identity);
    if (!is_new)
        return error_set(error, "%s: this genome is listed twice", path);
    reference->genomes = grow(reference->genomes, &reference->capacity, reference->count + 1, sizeof(Genome));
    reference->genomes[reference->count++] =
        (Genome){text_copy(path), label, range.end ? range.end - range.start : (size_t)status.st_size, range};
    return 0;
}

static int add_genomes(const Listing *listing, Error *error) {
    Names files = {0};
    int status = 0;
    for (const ListedGenome *genome = listing->genomes; status == 0 && genome < listing->genomes + listing->count;
         genome++)
        if (!genome->is_left_out &&
            (status = add_genome(listing->reference, genome->path, genome->range, genome->label_number, &files,
                                 error)) < 0 &&
            genome->origin)
            blame_genome(genome, error);
    names_free(&files);
    return status;
}

static int list_genomes(Listing *listing, const ReferenceSource *source, Error *error) {
    for (size_t i = 0; i < source->taxonomies.count; i++)
        if (check_unpacked(source->taxonomies.items[i], error) < 0 ||
            add_taxonomy_path(listing, source->taxonomies.items[i], error) < 0)
            return -1;
    if (check_unpacked(source->path, error) < 0)
        return -1;
    if (is_folder(source->path))
        return list_folder(listing, source->path, error);
    if (sequence_name_length(basename(source->path)))
        return list_lone_library(listing, source->path, error);
    return list_table(listing, source->path, error);
}

int reference_read(Reference *reference, const ReferenceSource *source, Taxonomy *taxonomy, Error *error) {
    Listing listing = {.reference = reference, .path = source->path};
    int status = list_genomes(&listing, source, error);
    if (status == 0)
        status = name_genomes(&listing, error);
    if (status == 0)
        status = label_genomes(&listing, taxonomy, error);
    if (status == 0)
        status = add_genomes(&listing, error);
    listing_free(&listing);
    taxonomy_link(taxonomy);
    return status;
}

int reference_add_host(Reference *reference, const char *path, Taxonomy *taxonomy, Error *error) {
    Names files = {0};
    int label = taxonomy_add(taxonomy, HOST_LABEL, "", 0, true, error);
    int status = label < 0 ? -1 : add_genome(reference, path, (ByteRange){0}, label, &files, error);
    names_free(&files);
    taxonomy_link(taxonomy);
    return status;
}

void reference_note(const Reference *reference, const Progress *progress) {
    Buffer files = {0};
    for (size_t i = 0; i < reference->name_files.count; i++)
        buffer_format(&files, "%s%s", i ? ", " : ", with names from ", reference->name_files.texts[i]);
    if (reference->count)
        progress_note(progress, "used %zu genome%s%s", reference->count, reference->count == 1 ? "" : "s",
                      buffer_string(&files));
    buffer_free(&files);
    omissions_note(&reference->omissions, progress);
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
    names_free(&reference->name_files);
    omissions_free(&reference->omissions);
    *reference = (Reference){0};
}
