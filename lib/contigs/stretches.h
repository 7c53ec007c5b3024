/* Divides a contig into stretches of one class each, from the probabilities of stage 1 for its consecutive parts.
 * `make bench BENCH=regions ONLY=development` is how the constants here and in region_search.c were chosen. */
#ifndef DIADEM_CONTIGS_STRETCHES_H
#define DIADEM_CONTIGS_STRETCHES_H

#include "lib/contigs/classes.h"
#include "lib/contigs/predict.h"

/* The outputs of a fragment, with 0 for one that the model lacks. A gap is `unknown`. */
typedef struct {
    float of[FIRST_OUTPUTS];
} Outputs;

Outputs fragment_outputs(const Stage *stage, const Prediction *prediction, size_t fragment);

/* Where a contig's fragment ends if it is to meet the next, and the last is to reach the contig's end. */
size_t fragment_tile_end(const Stage *stage, const PredictedContig *contig, size_t index);

/* What is usual in a contig. Some genomes look a little like another class throughout, and there it takes more to stand
 * out. */
typedef struct {
    int leading;   /* eukarya if that is at all likely; otherwise the likeliest output but `unknown` */
    Outputs usual; /* what a third of the fragments stay under */
} Background;

int leading_output(const Stage *stage, const Prediction *prediction, size_t number);
Background contig_background(const Stage *stage, const Prediction *prediction, size_t number);

/* Of giving each class to a part with these outputs. They are bounded, so that no one part decides much, and what is
 * `unknown` fits every class. */
Outputs class_costs(const Background *background, Outputs outputs);

/* A part of a contig, which begins where the one before it ends. */
typedef struct {
    size_t end;
    Outputs costs;
} ContigTile;

typedef struct {
    Span span;
    int output;
} ClassStretch;

/* Replaces `stretches` by the cheapest division of the tiles, where a change of class has a cost too. Returns their
 * number. */
size_t stretches_find(const Buffer *tile_list, int leading, Buffer *stretches);

/* Whether a contig's fragments alone show it to be mixed. Only a model that has the class `virus` is asked that. */
bool stage_tells_mixing(const Stage *stage);
Mixing fragments_mixing(const Stage *stage, const Prediction *prediction, size_t number);

#endif
