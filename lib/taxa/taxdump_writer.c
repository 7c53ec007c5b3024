/* The writing half of taxdump.h. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/taxa/taxdump.h"
#include "lib/taxa/taxids.h"

/* The last two stay empty, but TaxonKit and others insist on them. */
enum { NODES_FILE, NAMES_FILE, DUMP_FILES = 4 };
static const char *const FILE_NAMES[DUMP_FILES] = {"nodes.dmp", "names.dmp", "merged.dmp", "delnodes.dmp"};

/* The root's comment, by which a taxdump from here is known. */
#define MARK "written by diadem inspect"

/* A node has NCBI's thirteen fields, since some readers count them. Readers split rows at the bars. */
static void add_taxon(Buffer *texts, uint32_t taxid, uint32_t parent, const char *rank, const char *name) {
    buffer_format(&texts[NODES_FILE],
                  "%" PRIu32 "\t|\t%" PRIu32 "\t|\t%s\t|\t\t|\t0\t|\t0\t|\t0\t|\t0\t|\t0\t|\t0\t|\t0\t|\t0\t|\t%s\t|\n",
                  taxid, parent, rank, taxid == ROOT_TAXID ? MARK : "");
    buffer_format(&texts[NAMES_FILE], "%" PRIu32 "\t|\t", taxid);
    for (; *name; name++)
        buffer_char(&texts[NAMES_FILE], (char)(*name == '|' ? '_' : *name));
    buffer_text(&texts[NAMES_FILE], "\t|\t\t|\tscientific name\t|\n");
}

static void add_taxa(const Taxonomy *taxonomy, const TaxonIds *ids, Buffer *texts) {
    bool has_chordates = false, needs_chordates = false;
    for (int t = ROOT_TAXON; t < (int)taxonomy->taxon_count; t++) {
        has_chordates |= ids[t].own == CHORDATA_TAXID;
        needs_chordates |= is_chordate_host(taxonomy, t);
    }
    add_taxon(texts, ROOT_TAXID, ROOT_TAXID, "no rank", "root");
    if (needs_chordates && !has_chordates)
        add_taxon(texts, CHORDATA_TAXID, ROOT_TAXID, RANK_NAMES[RANK_PHYLUM], "Chordata");
    for (int t = ROOT_TAXON + 1; t < (int)taxonomy->taxon_count; t++) {
        const Taxon *taxon = &taxonomy->taxa[t];
        add_taxon(texts, ids[t].own, is_chordate_host(taxonomy, t) ? CHORDATA_TAXID : ids[taxon->parent].own,
                  RANK_NAMES[taxon->rank == RANK_HOST ? RANK_SPECIES : taxon->rank], taxon->name);
        if (!ids[t].unknown)
            continue;
        char *name = unknown_species_name(taxon);
        add_taxon(texts, ids[t].unknown, ids[unknown_species_parent(taxonomy, t)].own, RANK_NAMES[RANK_SPECIES], name);
        free(name);
    }
}

/* --taxdump is easily taken for --taxonomy, and NCBI's own files must survive that. */
static int check_replaceable(const char *folder, Error *error) {
    char *path = text_printf("%s/%s", folder, FILE_NAMES[NODES_FILE]), line[256] = "";
    FILE *nodes = fopen(path, "re");
    const bool is_foreign = nodes && fgets(line, sizeof line, nodes) && !strstr(line, MARK);
    if (nodes)
        fclose(nodes);
    free(path);
    return is_foreign ? error_set(error, "%s: holds another taxdump, which would be lost; name a new folder", folder)
                      : 0;
}

int taxdump_write(const Taxonomy *taxonomy, const char *folder, Output *with, Error *error) {
    if (check_replaceable(folder, error) < 0 || make_folder(folder, error) < 0)
        return -1;
    Buffer texts[DUMP_FILES] = {{0}};
    char *paths[DUMP_FILES];
    for (size_t i = 0; i < DUMP_FILES; i++)
        paths[i] = text_printf("%s/%s", folder, FILE_NAMES[i]);
    TaxonIds *ids = taxids_assign(taxonomy);
    add_taxa(taxonomy, ids, texts);
    const int status = output_save_with(with, (const char *const *)paths, texts, DUMP_FILES, error);
    free(ids);
    for (size_t i = 0; i < DUMP_FILES; i++)
        free(paths[i]);
    return status;
}
