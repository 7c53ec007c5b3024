#include "lib/contigs/tfidf.h"

#include <math.h>
#include <stdlib.h>

#include "lib/math/cpu.h"

enum { LANES = 32 };

VECTORISED(weighted_norm, (const uint16_t *counts, const float *idf, size_t columns, float *norm),
           (counts, idf, columns, norm)) {
    float lanes[LANES] = {0};
    size_t i = 0;
    for (; i + LANES <= columns; i += LANES)
        for (size_t lane = 0; lane < LANES; lane++) {
            float value = (float)counts[i + lane] * idf[i + lane];
            lanes[lane] += value * value;
        }
    double sum = 0;
    for (; i < columns; i++)
        sum += (double)counts[i] * idf[i] * counts[i] * idf[i];
    for (size_t lane = 0; lane < LANES; lane++)
        sum += lanes[lane];
    *norm = (float)sqrt(sum);
}

void tfidf_weigh(const FeatureSpec *spec, const float *idf, Fragment *fragment) {
    weighted_norm(fragment->counts, idf, kmer_columns(spec), &fragment->norm);
}

Frequencies frequencies_create(size_t columns) {
    return (Frequencies){columns, 0, allocate(columns, sizeof(uint64_t))};
}

VECTORISED(add_presence, (const uint16_t *counts, size_t columns, uint64_t *restrict holding),
           (counts, columns, holding)) {
    for (size_t i = 0; i < columns; i++)
        holding[i] += counts[i] > 0;
}

void frequencies_add(Frequencies *frequencies, const Fragment *fragment) {
    frequencies->fragments += fragment->kmers > 0;
    add_presence(fragment->counts, frequencies->columns, frequencies->holding);
}

float *frequencies_idf(const Frequencies *frequencies) {
    float *idf = allocate(frequencies->columns, sizeof *idf);
    for (size_t i = 0; i < frequencies->columns; i++)
        idf[i] = (float)(log((double)(frequencies->fragments + 1) / (double)(frequencies->holding[i] + 1)) + 1);
    return idf;
}

float *tfidf_fit(StreamReader *reader, Error *error) {
    Frequencies frequencies = frequencies_create(feature_columns(&stream_header(reader)->spec));
    Fragment fragment = {.counts = allocate(frequencies.columns, sizeof *fragment.counts)};
    StreamBlock block = {0};
    int status = 0;
    while ((status = stream_read(reader, &block, error)) > 0)
        for (size_t i = 0; i < block.fragment_count; i++) {
            stream_block_fragment(&block, i, frequencies.columns, &fragment);
            frequencies_add(&frequencies, &fragment);
        }
    float *idf = status == 0 ? frequencies_idf(&frequencies) : NULL;
    stream_block_free(&block);
    free(fragment.counts);
    free(frequencies.holding);
    return idf;
}

/* One thread: this is little more than a copy, and far faster than the tools on either side. */
int tfidf_apply(StreamReader *reader, int stage, const float *idf, const char *path, Error *error) {
    const FeatureSpec *spec = &stream_header(reader)->spec;
    size_t columns = feature_columns(spec);
    Fragment fragment = {.counts = allocate(columns, sizeof *fragment.counts)};
    StreamBlock block = {0};
    FramedWriter writer;
    int status = stream_begin(&writer, path, &(StreamHeader){*spec, stage, idf}, error);
    while (status == 0 && (status = stream_read(reader, &block, error)) > 0) {
        for (size_t i = 0; i < block.fragment_count; i++) {
            stream_block_fragment(&block, i, columns, &fragment);
            tfidf_weigh(spec, idf, &fragment);
            stream_block_set_norm(&block, i, fragment.norm);
        }
        status = stream_write(&writer, &block, error);
    }
    stream_block_free(&block);
    free(fragment.counts);
    return framed_end(&writer, status, error);
}
