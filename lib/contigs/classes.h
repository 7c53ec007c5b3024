/* The classes of contigs, the rule that turns probabilities into a call, and the row of a call. */
#ifndef DIADEM_CONTIGS_CLASSES_H
#define DIADEM_CONTIGS_CLASSES_H

#include <stdbool.h>

#include "lib/base/buffer.h"

typedef enum {
    CLASS_BACTERIA,
    CLASS_ARCHAEA,
    CLASS_PROKARYA,
    CLASS_EUKARYA,
    CLASS_MITOCHONDRION,
    CLASS_PLASTID,
    CLASS_ORGANELLE, /* as a final class: an organelle that stage 2 left unknown */
    CLASS_UNKNOWN,
    CLASS_SHORT,
    CLASS_VIRUS, /* last, so that it moved no column of the tables that have one for each class */
    CLASS_COUNT
} ContigClass;

extern const char *const CLASS_NAMES[CLASS_COUNT + 1];

const char *class_name(ContigClass class);

/* Ignores case. Returns -1 for another name. */
int class_named(const char *name);

/* As "#rrggbb". */
const char *class_colour(ContigClass class);

typedef uint16_t ClassSet;

static inline ClassSet class_bit(ContigClass class) {
    return (ClassSet)(1U << class);
}

/* The class itself and, for prokarya and organelle, the two that it stands for. */
ClassSet class_members(ContigClass group);

static inline bool class_within(ContigClass class, ContigClass group) {
    return class_members(group) & class_bit(class);
}

static inline bool is_definite(ContigClass class) {
    return class != CLASS_UNKNOWN && class != CLASS_SHORT;
}

extern const char *const ORGANISM_NAMES[]; /* those of the definite classes */

/* Whether a contig of that class cannot be the organism's. A eukaryote's organelles are its own. */
bool is_foreign_to(ContigClass class, ContigClass organism);

/* The outputs of each stage, in the order of the networks. A model may lack P_VIRUS, which is then 0. */
enum { P_ORGANELLE, P_BACTERIA, P_UNKNOWN, P_ARCHAEA, P_EUKARYA, P_VIRUS, FIRST_OUTPUTS };
enum { P_PLASTID, P_UNKNOWN_ORGANELLE, P_MITOCHONDRION, SECOND_OUTPUTS };

size_t stage_output_count(int stage);
ContigClass stage_output_class(int stage, size_t output);

#define DEFAULT_CUTOFF 0.65
#define MIN_CUTOFF 0.2
#define MAX_CUTOFF 0.99
/* The organelle probability from which the chain of tools runs stage 2: below every cutoff that merge accepts. */
#define CANDIDATE_PROBABILITY 0.15F

/* The top class if its probability exceeds the cutoff; else, in stage 1, prokarya if bacteria and archaea together do;
 * else unknown. */
ContigClass stage_call(int stage, const float *probabilities, double cutoff);

/* What the outputs of stage 1 give to one of its classes. */
float stage_probability(const float *probabilities, ContigClass class);

#define NOT_APPLICABLE "n/a"

/* Whether a contig has stretches of different classes. */
typedef enum { MIXING_UNTESTED, MIXING_NONE, MIXING_FOUND } Mixing;

extern const char *const MIXING_NAMES[];

typedef struct {
    const char *id;
    size_t id_length;
    size_t length;
    ContigClass first;
    ContigClass second;                   /* only if first is CLASS_ORGANELLE */
    float first_outputs[FIRST_OUTPUTS];   /* unless first is CLASS_SHORT */
    float second_outputs[SECOND_OUTPUTS]; /* only if first is CLASS_ORGANELLE */
    Mixing mixing;
    uint32_t region_count;
    float gc, coverage; /* only for a report; NAN where there is none */
} ContigCall;

/* What a read model calls a contig or a region. A zeroed one was not asked for. */
typedef struct {
    const char *name, *rank;
    float confidence;
} NamedTaxon;

ContigClass final_class(const ContigCall *call);

/* The probability on which the final class rests. */
float final_probability(const ContigCall *call);

#define MIXED_COLUMN "mixed"
#define CLASS_COLUMNS "\tclass_fst_stage\tclass_snd_stage"
#define PROBABILITY_COLUMNS "\torg\tbac\tarc\teuk\tunk1\tpla\tunk2\tmit"
#define CALLS_HEADER "sequence_id" CLASS_COLUMNS "\tlength" PROBABILITY_COLUMNS "\tvir\town_class\t" MIXED_COLUMN
#define TAXON_COLUMNS "\ttaxon\trank\tconfidence"

/* Append those cells of a row, each after a tab. */
void contig_class_format(ContigClass final, Buffer *text);
void contig_call_format_probabilities(const ContigCall *call, Buffer *text);
void named_taxon_format(NamedTaxon taxon, Buffer *text);

/* Appends the cells under CALLS_HEADER, for a contig's own call and its final class in its sample. */
void contig_call_format(const ContigCall *call, ContigClass in_sample, Buffer *text);

/* Stage 2 sees these contigs of stage 1. */
static inline bool is_candidate(const ContigCall *call) {
    return call->first != CLASS_SHORT && call->first_outputs[P_ORGANELLE] >= CANDIDATE_PROBABILITY;
}

#endif
