/* The labels of a read model, and the tree of taxa that their lineages span.
 *
 * Labels are what a classifier tells apart. They are numbered in the order in which they were added and keep their
 * numbers. Each is one taxon, which bears its name: the last of its lineage if the two names agree, otherwise a new one
 * below that (a species; below a species, a strain). A label without a lineage is a species that hangs from the root.
 *
 * In a model, they are the U8 tensor "taxonomy": a line for each label, with no header, of the tab-separated fields
 * name, lineage (or empty), taxid (or 0), genomes, bases (both 0 if unknown) and host (0 or 1); then, or not at
 * all, grouped (0 or 1) and the three shares of Overlap, in millionths; then, or not at all, the lineage's taxids. */
#ifndef DIADEM_TAXA_TAXONOMY_H
#define DIADEM_TAXA_TAXONOMY_H

#include "lib/base/names.h"
#include "lib/model/model_writer.h"
#include "lib/taxa/lineage.h"

enum { ROOT_TAXON = 0 };

/* A label of this name, in any letter case, is a host. */
#define HOST_LABEL "host"

/* How much a label's genomes have in common with the others', as shares of their probes: pieces of so many bases. */
enum { PROBE_BASES = 256 };
typedef struct {
    float label_ties, species_ties; /* another label, or one of another species, holds the probe exactly */
    float resemblance;              /* one of another species holds it as closely as a strain would */
} Overlap;

typedef struct {
    const char *name;
    Lineage lineage;
    uint32_t taxid;          /* 0 for none */
    uint64_t genomes, bases; /* for its mean genome size; see taxonomy_count_genome */
    bool host;
    bool grouped;    /* its lineage was made up from its similarity to other labels */
    Overlap overlap; /* zeros if unknown */
    int taxon;
} Label;

/* Taxa are numbered depth first from the root: taxon t and all below it are [t, end). */
typedef struct {
    char *name; /* unique within its rank: a namesake under another parent gets " (parent)" added */
    Rank rank;
    int parent; /* -1 for the root; may be several ranks up */
    int end;
    int label; /* or -1. A label may have taxa below it, as when a genus and one of its species are both labels. */
} Taxon;

/* Read the fields, and change them only through the functions below. */
typedef struct {
    Label *labels;
    size_t label_count;
    Taxon *taxa;
    size_t taxon_count;
    bool has_rank[RANK_COUNT];

    size_t label_capacity;
    Names label_names;
    Names taxon_names[RANK_COUNT]; /* the values are taxa */
} Taxonomy;

Taxonomy *taxonomy_create(void);
void taxonomy_free(Taxonomy *taxonomy);

/* Returns the number of the label, which is added if it is new, or -1. The label takes from the lineage what it lacks,
 * and the two must not contradict each other. It keeps the first taxids that it is given; 0 is none. Call taxonomy_link
 * after the last one. */
MUST_CHECK int taxonomy_add_label(Taxonomy *taxonomy, const char *name, const Lineage *lineage, uint32_t taxid,
                                  bool host, Error *error);

/* The same for a lineage as text, which may be "". */
MUST_CHECK int taxonomy_add(Taxonomy *taxonomy, const char *name, const char *lineage, uint32_t taxid, bool host,
                            Error *error);

/* Builds the tree anew. Taxa may change their numbers, so store only label numbers in a model. */
void taxonomy_link(Taxonomy *taxonomy);
void taxonomy_unlink(Taxonomy *taxonomy);

/* Trainers call this once for each genome, so that profiles can correct for genome size. */
void taxonomy_count_genome(Taxonomy *taxonomy, int label, uint64_t bases);

/* Each returns a number, or -1. */
int taxonomy_find_label(const Taxonomy *taxonomy, const char *name);
int taxonomy_find(const Taxonomy *taxonomy, Rank rank, const char *name);

/* The taxon itself or its ancestor at that rank, or -1. */
int taxon_at_rank(const Taxonomy *taxonomy, int taxon, Rank rank);

/* The highest taxon above this one, or itself, whose rank is `rank` or lower. */
static inline int taxon_up_to(const Taxonomy *taxonomy, int taxon, Rank rank) {
    while (taxonomy->taxa[taxonomy->taxa[taxon].parent].rank >= rank)
        taxon = taxonomy->taxa[taxon].parent;
    return taxon;
}

/* The species that a label is in, or else its own taxon. */
static inline int label_species(const Taxonomy *taxonomy, size_t label) {
    return taxon_up_to(taxonomy, taxonomy->labels[label].taxon, RANK_SPECIES);
}

/* Whether taxon is clade or lies below it. */
static inline bool taxon_within(const Taxonomy *taxonomy, int taxon, int clade) {
    return taxon >= clade && taxon < taxonomy->taxa[clade].end;
}

/* A new taxonomy whose labels are the taxa at that rank; new_labels[old label] is filled in. Hosts, and labels with no
 * such ancestor, stay as they are. Fails if no label has the rank. */
Taxonomy *taxonomy_collapse(const Taxonomy *taxonomy, Rank rank, int *new_labels, Error *error);

void taxonomy_save(const Taxonomy *taxonomy, ModelWriter *writer);

/* The result has at least one label, is linked, and outlives the model. */
Taxonomy *taxonomy_load(const ModelFile *model, Error *error);

/* Opens a read model just for its taxonomy. */
Taxonomy *taxonomy_load_path(const char *model_path, Error *error);

#endif
