#include "lib/taxa/sources/listing.h"

#include <ctype.h>
#include <stdlib.h>

#include "lib/io/folder.h"

#define DIGITS "0123456789"

bool naming_is_empty(const Naming *naming) {
    return !naming->label && lineage_depth(&naming->lineage) == RANK_ROOT && !naming->taxid && !naming->species_taxid &&
           !naming->organism;
}

void naming_free(Naming *naming) {
    free(naming->label);
    lineage_free(&naming->lineage);
    free(naming->organism);
    free(naming->representative);
    *naming = (Naming){0};
}

char *accession_at(const char *text) {
    text += strncmp(text, "RS_", 3) == 0 || strncmp(text, "GB_", 3) == 0 ? 3 : 0;
    if ((strncmp(text, "GCA_", ACCESSION_NUMBER_START) != 0 && strncmp(text, "GCF_", ACCESSION_NUMBER_START) != 0) ||
        strspn(text + ACCESSION_NUMBER_START, DIGITS) != ACCESSION_DIGITS)
        return NULL;
    size_t length = ACCESSION_NUMBER_START + ACCESSION_DIGITS;
    if (text[length] == '.' && isdigit((unsigned char)text[length + 1]))
        length += 1 + strspn(text + length + 1, DIGITS);
    return allocated(strndup(text, length));
}

/* NCBI datasets names a genome's folder by its accession, but not always its files. */
static char *accession_of_file(const char *path) {
    const char *name = basename(path), *folder = name > path ? memrchr(path, '/', (size_t)(name - path) - 1) : NULL;
    char *accession = accession_at(name);
    return accession ? accession : accession_at(folder ? folder + 1 : path);
}

ListedGenome *listing_add(Listing *listing, const char *path) {
    listing->genomes = grow(listing->genomes, &listing->capacity, listing->count + 1, sizeof(ListedGenome));
    const char *name = basename(path);
    const size_t length = sequence_name_length(name);
    listing->genomes[listing->count] = (ListedGenome){.path = text_copy(path),
                                                      .name = allocated(strndup(name, length ? length : strlen(name))),
                                                      .accession = accession_of_file(path)};
    return &listing->genomes[listing->count++];
}

void listing_omit(Listing *listing, const char *reason, const char *item) {
    omissions_add(&listing->reference->omissions, reason, item);
}

void listing_free(Listing *listing) {
    for (size_t i = 0; i < listing->count; i++) {
        ListedGenome *genome = &listing->genomes[i];
        free(genome->path);
        free(genome->name);
        free(genome->accession);
        free(genome->origin);
        naming_free(&genome->naming);
    }
    free(listing->genomes);
    names_free(&listing->tables);
    names_free(&listing->maps);
    free(listing->taxdump);
}

void blame_genome(const ListedGenome *genome, Error *error) {
    error_format(error, "%s: %s", genome->origin ? genome->origin : genome->path, error->message);
}

int check_unpacked(const char *path, Error *error) {
    if (is_folder(path) || ending_index(path, WORDS(".zip", ".tar", ".tar.gz", ".tgz")) < 0)
        return 0;
    return error_set(error, "%s: is an archive; unpack it into a folder with %s, and give that", path,
                     ending_index(path, WORDS(".zip")) < 0 ? "tar -xf" : "unzip");
}
