/* Both stages of a contig model in one pass over the input: what `diadem contigs` and `diadem-tiara` run. */
#ifndef DIADEM_CONTIGS_CLASSIFY_H
#define DIADEM_CONTIGS_CLASSIFY_H

#include "lib/contigs/batch.h"
#include "lib/contigs/region_search.h"
#include "lib/contigs/waiting.h"

typedef struct {
    const char *model;
    long k[2];       /* 0 for the model's default */
    long min_length; /* negative for the model's default */
    double cutoffs[2];
    double guarded_cutoffs[2]; /* see StagePredictor.cutoff */
    bool exact;
    bool windows;             /* also call each fragment */
    bool regions;             /* also look for regions, which then say whether a contig is mixed */
    bool without_virus;       /* its probability goes to `unknown` */
    bool takes_any_sequences; /* see ContigSource */
    Pool *pool;
} ContigOptions;

/* The call of a part of a contig; its id is its contig's. */
typedef struct {
    Span span;
    size_t contig; /* in the batch */
    ContigCall call;
} PartCall;

/* A batch of results, in input order. */
typedef struct {
    SequenceBatch contigs;
    ContigCall *calls; /* one for each contig */
    PartCall *windows;
    size_t window_count;
    Buffer regions; /* those of all contigs */
    /* For the sink: */
    SettledBatch settled;
    Buffer window_rows;
    /* For the classifier: */
    Prediction first, second, parts;
    ContigCall **organelles; /* the calls that wait for stage 2, in the order of `second` */
    size_t organelle_capacity;
    RegionSearch search;
    Buffer candidates; /* a PartCall for each of `parts`, which may become a region */
} Classified;

typedef struct {
    ContigOptions options;
    Stage *stages[2];
    StagePredictor *predictors[2];
    bool tells_mixing;
} ContigClassifier;

ContigClassifier *classifier_open(const ContigOptions *options, Error *error);
void classifier_close(ContigClassifier *classifier);

typedef struct {
    void *context;
    void (*format)(void *context, Classified *batch);             /* on a worker; or NULL */
    int (*write)(void *context, Classified *batch, Error *error); /* in order */
} ClassifiedSink;

MUST_CHECK int classifier_run(ContigClassifier *classifier, SequenceReader *reader, const Progress *progress,
                              const ClassifiedSink *sink, Error *error);

#endif
