/* One stage's probabilities for whole contigs: each fragment is counted, weighted and run through the network, and
 * the results are averaged. */
#ifndef DIADEM_CONTIGS_PREDICT_H
#define DIADEM_CONTIGS_PREDICT_H

#include "lib/base/threads.h"
#include "lib/contigs/mlp.h"

typedef struct {
    const Stage *stage;
    Counter *counter;
    QuantizedMlp primary, secondary;
    Pool *pool;
    MlpRows **rows; /* for each worker, once it has run */
    bool exact;
    double cutoff; /* a contig that rounding may have moved across it is computed again in float */
} StagePredictor;

#define NO_CUTOFF 2.0 /* no probability is near it */

/* Borrows the stage and the pool. */
StagePredictor *stage_predictor_create(const Stage *stage, Pool *pool, bool exact, double cutoff);
void stage_predictor_free(StagePredictor *predictor);

typedef struct {
    const char *bases; /* NULL for a stream's record */
    size_t length;
    size_t first_fragment, fragment_count;
} PredictedContig;

/* A list of contigs and, after a run, their results. A zeroed one is empty; it can be cleared and used again. */
typedef struct {
    PredictedContig *contigs;
    size_t contig_count, fragment_count;
    float *probabilities;          /* contigs x classes; not set for a contig without fragments */
    float *fragment_probabilities; /* fragments x classes; not set where the weight is 0 */
    uint32_t *fragment_weights;    /* in their contigs' means; 0 for one that says nothing */
    uint32_t *contig_of_fragment;
    size_t contig_capacity;
} Prediction;

void prediction_clear(Prediction *prediction);
void prediction_add(Prediction *prediction, const char *bases, size_t length, size_t fragment_count);
void prediction_free(Prediction *prediction);

/* Runs the network on the listed contigs: on their bases, or on their records in a block of a weighted stream if that
 * is not NULL. Idle workers of the pool take part. */
void stage_predict(const StagePredictor *predictor, Prediction *prediction, const StreamBlock *block);

/* Writes and commits the table of `mlp predict`, after checking that the stream was weighted for this stage. */
MUST_CHECK int predict_stream(const StagePredictor *predictor, StreamReader *reader, Output *output, Error *error);

#endif
