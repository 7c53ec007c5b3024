/* Counts one sample's read calls, in memory that depends on the model alone. All sums are of integers, so they do not
 * depend on the order of the calls. */
#ifndef DIADEM_TAXA_TALLY_H
#define DIADEM_TAXA_TALLY_H

#include "lib/base/threads.h"
#include "lib/taxa/coverage.h"

/* How deep a read was called, whatever it aligned to. */
typedef enum { CALLED_SPECIES, CALLED_GENUS, CALLED_FAMILY, CALLED_HIGHER, CALL_DEPTH_COUNT } CallDepth;

/* Amplicons have no codons to tell errors by, so they are judged by all their differences. */
typedef enum { BY_DIVERGENCE, BY_DIFFERENCES, MEASURE_COUNT } Measure;

enum { GRADES = 64 }; /* of divergence; the last is open */
#define GRADE_WIDTH 0.005

typedef struct {
    uint64_t reads;
    uint64_t steps; /* the sum of their measure, in CONFIDENCE_STEPS */
} Grade;

/* The reads that aligned best to one label. */
typedef struct {
    uint64_t reads, bases;
    Grade grades[MEASURE_COUNT][CALL_DEPTH_COUNT][GRADES];
} LabelTally;

typedef struct {
    uint64_t *called;    /* for each taxon, not counting those below it; the root's are unclassified */
    LabelTally **labels; /* NULL for one without reads */
} TaxonCalls;

typedef struct {
    const Taxonomy *taxonomy;
    const GenomeList *genomes;
    double threshold;
    size_t tables, tables_with_places;
    TaxonCalls counts;
    Coverage *coverage;
} Tally;

/* Borrows its arguments. */
Tally tally_create(const Taxonomy *taxonomy, const GenomeList *genomes, double threshold);
void tally_free(Tally *tally);

/* Adds a call table. Either all have places, or none. */
MUST_CHECK int tally_read(Tally *tally, const char *path, Pool *pool, Error *error);

/* Sets sum to that of the labels in a clade. */
void tally_clade(const Tally *tally, int clade, LabelTally *sum);

#endif
