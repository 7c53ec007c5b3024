/* What the seeds and the network do alike when they classify reads: their options, and the table of calls. */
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
    size_t max_bytes; /* for seeds only; 0 for what the machine has */
    /* For a network only: */
    bool probabilities, exact, one_strand;
    const char *attention;   /* a second output, or NULL */
    const char *gpu_library; /* as for device_open() */
} ReadOptions;

/* How many reads or pairs were called at each rank. */
typedef struct {
    uint64_t total, at_rank[RANK_COUNT];
} RankCounts;

/* seeds_classify or network_classify. */
typedef int ReadEngine(const ReadOptions *options, RankCounts *counts, Error *error);

/* The table of calls, while it is written. */
typedef struct {
    const Taxonomy *taxonomy;
    CallWriter *writer;
    Output *output; /* the owner commits it */
    RankCounts *counts;
} CallSink;

/* The rows of a batch. A zeroed one is empty; free its text. */
typedef struct {
    Buffer text;
    RankCounts counts;
} CallRows;

/* Writes the header, and clears the counts. Call call_sink_close in any case; it accepts a zeroed sink. */
MUST_CHECK int call_sink_open(CallSink *sink, const char *path, const Taxonomy *taxonomy, CallColumns last_columns,
                              RankCounts *counts, Error *error);
void call_sink_close(CallSink *sink);

/* Adds the row of a settled call, as call_writer_row does. Safe from several threads. */
void call_rows_add(CallRows *rows, const CallSink *sink, const char *id, size_t id_length, const ReadCall *call,
                   const float *probabilities);

/* Writes and counts the rows, and empties them. */
MUST_CHECK int call_sink_write(CallSink *sink, CallRows *rows, Error *error);

#endif
