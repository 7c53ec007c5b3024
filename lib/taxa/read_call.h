/* What a read is called, and how label probabilities lead to it. */
#ifndef DIADEM_TAXA_READ_CALL_H
#define DIADEM_TAXA_READ_CALL_H

#include "lib/taxa/taxonomy.h"

/* The call table holds four decimals: "0.1234". */
enum { CONFIDENCE_STEPS = 10000, CONFIDENCE_WIDTH = 6 };

/* Where a read aligned best. */
typedef struct {
    uint32_t genome;   /* from 1, in the order in which the model was given them; 0 for nowhere */
    uint64_t position; /* from 1, in the genome's contigs end to end */
    float identity;
    float divergence; /* 1 - identity, less what is put down to sequencing errors */
    float aligned;    /* the share of the read that these are of */
    uint32_t length;  /* of the read or pair, where mates that overlap count once */
} ReadPlace;

/* A zeroed ReadCall is unclassified. */
typedef struct {
    int taxon;
    float confidence[RANK_COUNT]; /* of the taxon and of each of its ancestors, by rank; the rest is ignored */

    /* Names the locus that the read aligns to, or is 0. The table keeps a 32-bit hash of it, which is not read back. */
    uint64_t seed;
    ReadPlace place;
} ReadCall;

/* A confidence as the table holds it: 0 to CONFIDENCE_STEPS. */
static inline int confidence_steps(float confidence) {
    return confidence > 0 ? (int)((confidence < 1 ? confidence : 1) * CONFIDENCE_STEPS + 0.5F) : 0;
}

/* Moves the call up its lineage to the first taxon whose confidence exceeds the threshold. It compares rounded
 * confidences, so a threshold gives the same calls whether it is applied now or to the table later. */
void read_call_settle(const Taxonomy *taxonomy, ReadCall *call, double threshold);

/* The size of the scratch memory for read_call_decide, which takes it zeroed and leaves it fit for the next call. */
size_t call_scratch_bytes(const Taxonomy *taxonomy);

/* Sums probabilities up the tree, follows the likeliest child down from the root, and settles. They are those of the
 * first `count` labels, and may sum to less than 1. The result has no seed. */
ReadCall read_call_decide(const Taxonomy *taxonomy, void *scratch, const float *probabilities, size_t count,
                          double threshold);

#endif
