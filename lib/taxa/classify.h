/* From files of reads to the table of calls: all that the seeds and the network do alike. */
#ifndef DIADEM_TAXA_CLASSIFY_H
#define DIADEM_TAXA_CLASSIFY_H

#include "lib/base/progress.h"
#include "lib/io/pairs.h"
#include "lib/taxa/call_table.h"

#define DEFAULT_THRESHOLD 0.5

typedef struct {
    const char *model;
    const char *reads[2]; /* the second may be NULL */
    double threshold;
    RunOptions run;
    /* For a network only: */
    bool probabilities, exact, one_strand;
    const char *attention; /* a second output, or NULL */
} ReadOptions;

/* How many reads or pairs were called at each rank. */
typedef struct {
    uint64_t total, at_rank[RANK_COUNT];
} RankCounts;

typedef struct {
    PairBatch input;
    Buffer attention; /* rows of that output */
    bool not_numbers; /* the model's results are none, which ends the run */
    /* For read_batch_add: */
    const CallWriter *writer;
    const Taxonomy *taxonomy;
    Buffer rows;
    RankCounts counts;
} ReadBatch;

/* Adds the row of the batch's next pair, from a settled call. probabilities are as for call_writer_row. */
void read_batch_add(ReadBatch *batch, const ReadPair *pair, const ReadCall *call, const float *probabilities);

typedef struct {
    const ModelFile *model;
    const Taxonomy *taxonomy;
    size_t batch_bytes;
    void *context;
    void (*classify)(void *context, ReadBatch *batch, int worker); /* adds a row for each pair */
} ReadClassifier;

/* Writes and commits the outputs, and sets the counts. */
MUST_CHECK int classify_reads(const ReadClassifier *classifier, const ReadOptions *options, RankCounts *counts,
                              Error *error);

#endif
