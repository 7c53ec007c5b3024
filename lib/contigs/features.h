/* What a contig network sees: a contig is cut into fragments, and each fragment becomes a row of counts. */
#ifndef DIADEM_CONTIGS_FEATURES_H
#define DIADEM_CONTIGS_FEATURES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/contigs/signature.h"
#include "lib/contigs/words.h"

/* The columns of words.h and signature.h. They come last, and enter a network as logarithms, without idf or norm. */
enum { LOG_COLUMNS = WORD_GROUPS + SIGNATURE_COLUMNS };

float log_input(unsigned count);

/* No fragment is longer than MAX_FRAGMENT_BASES, so no count can wrap. */
enum { MAX_K = 8, MIN_FRAGMENT = 50, MAX_FRAGMENT = 40000, MAX_FRAGMENT_BASES = MAX_FRAGMENT * 3 / 2 + 2 };

typedef struct {
    int k;
    int fragment;     /* in bases */
    bool canonical;   /* a k-mer and its reverse complement are one column */
    bool frames;      /* the columns of frames.h follow the k-mers */
    bool covers_ends; /* equal fragments of about that length cover the contig; otherwise a remainder is dropped */
    WordTable words;  /* if it has an id, the LOG_COLUMNS follow the frames */
} FeatureSpec;

bool feature_specs_equal(const FeatureSpec *a, const FeatureSpec *b);
size_t kmer_columns(const FeatureSpec *spec);
size_t weighted_columns(const FeatureSpec *spec); /* all but the LOG_COLUMNS */
size_t feature_columns(const FeatureSpec *spec);

typedef struct {
    size_t start, end;
} Span;

static inline size_t span_length(Span span) {
    return span.end - span.start;
}

/* At least 1. */
size_t fragment_count(const FeatureSpec *spec, size_t length);

/* With covers_ends, a contig's reverse complement is cut at the mirrored places. */
Span fragment_span(const FeatureSpec *spec, size_t length, size_t index);

typedef struct {
    uint16_t *counts; /* the caller's, with room for feature_columns */
    uint32_t kmers;   /* how many were counted */
    float norm;       /* of the k-mer counts times their idf; 0 until weighted */
} Fragment;

/* May be shared by threads. */
typedef struct {
    FeatureSpec spec;
    uint16_t *column_of_spelling; /* see spell_kmers */
    uint16_t *kmer_of_column;
} Counter;

Counter *counter_create(const FeatureSpec *spec);
void counter_free(Counter *counter);

/* Fills the fragment from at most MAX_FRAGMENT_BASES bases. K-mers with a letter other than A, C, G, T or U, in
 * either case, are skipped. */
void counter_count(const Counter *counter, const char *bases, size_t length, Fragment *fragment);

/* The column of a k-mer, numbered in lexicographic order. */
size_t counter_column(const Counter *counter, size_t kmer);

/* Writes the name of a column, such as "ACGT", to name. */
enum { COLUMN_NAME_BYTES = 32 };
void counter_column_name(const Counter *counter, size_t column, char name[COLUMN_NAME_BYTES]);

#endif
