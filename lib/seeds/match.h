/* Finds the labels of a part that a read resembles: each place that its seeds point to is aligned. What a label gets
 * does not depend on the other labels, and so not on how a model is parted. */
#ifndef DIADEM_SEEDS_MATCH_H
#define DIADEM_SEEDS_MATCH_H

#include "lib/seeds/align.h"
#include "lib/seeds/part.h"
#include "lib/taxa/taxonomy.h"

/* One label's best alignments, summed over a molecule's windows. Part of the evidence stream's format. */
typedef struct {
    uint32_t label;
    uint32_t genome;   /* the number of the one that holds the best segment */
    uint64_t position; /* of that segment in it, from 0 */
    AlignmentCounts counts;
    uint16_t bases;                               /* the molecule's */
    uint16_t searched;                            /* the bases of the windows in which the label was found */
    uint32_t distinctive : 1;                     /* every strain that may match as well was tried */
    uint32_t skipped : SKIPPED_BITS, misread : 8; /* as in Molecule */
} Match;

/* Scratch memory for one thread. */
typedef struct Matcher Matcher;

/* One for each worker of the pool, and then NULL. */
Matcher **matchers_create(const Pool *pool);
void matchers_free(Matcher **matchers);

typedef struct {
    const SeedPart *part;
    const Taxonomy *taxonomy;
    const Molecules *molecules;
    /* Otherwise only the best match and the hosts' have their place and all their counts, and the rest their score. */
    bool describe_all;
    /* Called for each molecule that matches any label, in order. It may change the matches. */
    void (*visit)(void *context, size_t molecule, Match *matches, size_t count);
    void *context;
} MatchJob;

void match_molecules(Matcher *matcher, const MatchJob *job);

#endif
