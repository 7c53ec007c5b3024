/* Labelled sequence to train on, held in memory, with some genomes of each source set aside for validation. */
#ifndef DIADEM_CONTIGS_TRAIN_CORPUS_H
#define DIADEM_CONTIGS_TRAIN_CORPUS_H

#include "lib/base/error.h"
#include "lib/base/names.h"
#include "lib/base/progress.h"
#include "lib/dna/genomes.h"

typedef enum { PART_TRAINING, PART_VALIDATION, PART_COUNT } Part;

/* Genomes fall into folds by their names, and those that are held out make the last. */
enum { FOLDS = 9, VALIDATION_FOLD = FOLDS - 1 };

/* The records of one part, and the running sum of their chances of being drawn. */
typedef struct {
    size_t *records;
    double *running_chance;
    size_t count;
} RecordSampler;

/* All the sequence that was given under one name, such as "plastid" or "plastid@0.3-algae". */
typedef struct {
    char *name;
    int class;
    int kind;        /* or -1 for `unknown` */
    double chance;   /* of an example coming from here, relative to the other sources */
    Names genomes;   /* a value is a fold */
    Genomes records; /* labelled by genome; letters other than bases are dropped */
    RecordSampler samplers[PART_COUNT];
} Source;

typedef struct {
    Names classes; /* in the order of the network's outputs */
    Names kinds;   /* the classes as they were named, so with both organelles in stage 1 */
    Source *sources;
    size_t source_count;
} Corpus;

typedef struct {
    int stage;
    double unknown_weight;   /* multiplies the chances of `unknown` and `virus` */
    double validation_share; /* of each source's genomes */
    uint64_t seed;
    Progress progress;
} CorpusOptions;

/* Each argument is NAME=PATH, or a PATH that is named after its class; a PATH is a FASTA file or a folder of them. A
 * name is CLASS, CLASS@WEIGHT or CLASS@WEIGHT-NOTE. If all classes are Diadem's own, the network gets the usual outputs
 * of its stage. A genome is a file if the source has several. In a single file it is the records whose names agree up
 * to the first '|', or a record without one. Free the corpus, zeroed at first, in any case. */
MUST_CHECK int corpus_read(Corpus *corpus, char *const *arguments, int count, const CorpusOptions *options,
                           Error *error);
void corpus_free(Corpus *corpus);

typedef struct {
    size_t length;
    int class, fold;
} Stretch;

/* Writes the letters of a random stretch of `length` bases, or a whole record if that is shorter. A genome's chance
 * within its source grows with the square root of its size, so that a few large ones do not drown the rest. */
Stretch corpus_draw(const Corpus *corpus, Part part, size_t length, Random *random, char *bases);

#endif
