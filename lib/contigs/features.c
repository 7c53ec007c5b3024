#include "lib/contigs/features.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/memory.h"
#include "lib/contigs/frames.h"
#include "lib/dna/bases.h"
#include "lib/math/cpu.h"

enum { MAX_LOG_COUNT = 127, KMERS_PER_PREFETCH = 8 };

float log_input(unsigned count) {
    return logf(1 + (float)min_size(count, MAX_LOG_COUNT));
}

bool feature_specs_equal(const FeatureSpec *a, const FeatureSpec *b) {
    return a->k == b->k && a->fragment == b->fragment && a->canonical == b->canonical && a->frames == b->frames &&
           a->covers_ends == b->covers_ends && a->words.id == b->words.id;
}

size_t kmer_columns(const FeatureSpec *spec) {
    size_t kmers = (size_t)1 << (2 * spec->k);
    size_t palindromes = spec->k % 2 ? 0 : (size_t)1 << spec->k;
    return spec->canonical ? (kmers + palindromes) / 2 : kmers;
}

size_t weighted_columns(const FeatureSpec *spec) {
    return kmer_columns(spec) + (spec->frames ? FRAME_COLUMNS : 0);
}

size_t feature_columns(const FeatureSpec *spec) {
    return weighted_columns(spec) + (spec->words.id ? LOG_COLUMNS : 0);
}

size_t fragment_count(const FeatureSpec *spec, size_t length) {
    size_t fragment = (size_t)spec->fragment;
    return max_size(1, (length + (spec->covers_ends ? fragment / 2 : 0)) / fragment);
}

Span fragment_span(const FeatureSpec *spec, size_t length, size_t index) {
    size_t fragment = (size_t)spec->fragment;
    if (!spec->covers_ends)
        return (Span){index * fragment, min_size(length, (index + 1) * fragment)};
    /* Starts round down and ends round up, which is what makes the cuts symmetric. */
    size_t count = fragment_count(spec, length);
    return (Span){index * length / count, ((index + 1) * length + count - 1) / count};
}

static size_t reverse_complement_kmer(size_t kmer, int k) {
    size_t reversed = 0;
    for (int i = 0; i < k; i++, kmer >>= 2)
        reversed = reversed << 2 | (3 - (kmer & 3));
    return reversed;
}

static size_t spelling(size_t kmer, int k) {
    return reverse_complement_kmer(kmer, k) ^ (((size_t)1 << 2 * k) - 1);
}

Counter *counter_create(const FeatureSpec *spec) {
    size_t kmers = (size_t)1 << (2 * spec->k);
    Counter *counter = allocate(1, sizeof *counter);
    *counter = (Counter){*spec, allocate(kmers, sizeof(uint16_t)), allocate(kmers, sizeof(uint16_t))};
    for (size_t kmer = 0, columns = 0; kmer < kmers; kmer++) {
        size_t twin = spec->canonical ? reverse_complement_kmer(kmer, spec->k) : kmer;
        if (twin < kmer) {
            counter->column_of_spelling[spelling(kmer, spec->k)] = (uint16_t)counter_column(counter, twin);
        } else {
            counter->kmer_of_column[columns] = (uint16_t)kmer;
            counter->column_of_spelling[spelling(kmer, spec->k)] = (uint16_t)columns++;
        }
    }
    return counter;
}

void counter_free(Counter *counter) {
    if (!counter)
        return;
    free(counter->column_of_spelling);
    free(counter->kmer_of_column);
    free(counter);
}

/* Spells k-mers with their first base in the lowest bits. That reads up to MAX_K codes past the last k-mer; whatever
 * they are, they reach only the bits that are masked off. */
VECTORISED(spell_kmers, (const uint8_t *codes, size_t count, int k, uint16_t *restrict kmers),
           (codes, count, k, kmers)) {
    uint8_t quads[MAX_FRAGMENT_BASES + MAX_K];
    for (size_t i = 0; i < count + 4; i++)
        quads[i] = (uint8_t)(codes[i] + 4 * (codes[i + 1] + 4 * (codes[i + 2] + 4 * codes[i + 3])));
    uint16_t mask = (uint16_t)((1 << 2 * k) - 1);
    for (size_t i = 0; i < count; i++)
        // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): it supposes that count + 4 wraps
        kmers[i] = (uint16_t)(quads[i] | quads[i + 4] << 8) & mask;
}

/* Counts a stretch of nothing but A, C, G and T, and returns its k-mers. */
static size_t count_stretch(const Counter *counter, const uint8_t *codes, size_t length, WordLookups *lookups,
                            uint32_t *restrict counts) {
    if (counter->spec.frames)
        frames_count(codes, length, lookups, counts + kmer_columns(&counter->spec));
    uint16_t kmers[MAX_FRAGMENT_BASES];
    size_t count = length + 1 - (size_t)counter->spec.k;
    spell_kmers(codes, count, counter->spec.k, kmers);
    const uint16_t *column = counter->column_of_spelling;
    WordLookups pending = *lookups; /* a copy stays in registers */
    size_t i = 0;
    for (; i + KMERS_PER_PREFETCH <= count; i += KMERS_PER_PREFETCH) {
        for (size_t first = i; first < i + KMERS_PER_PREFETCH; first += 4) {
            uint64_t four = 0; /* one load instead of four, since loads are what limits this loop */
            memcpy(&four, kmers + first, sizeof four);
            for (int place = 0; place < 4; place++)
                counts[column[(uint16_t)(four >> 16 * place)]]++;
        }
        words_prefetch(&pending);
    }
    lookups->fetched = pending.fetched;
    for (; i < count; i++)
        counts[column[kmers[i]]]++;
    return count;
}

VECTORISED(narrow_counts, (const uint32_t *wide, size_t columns, uint16_t *restrict counts), (wide, columns, counts)) {
    for (size_t i = 0; i < columns; i++)
        counts[i] = (uint16_t)wide[i];
}

void counter_count(const Counter *counter, const char *bases, size_t length, Fragment *fragment) {
    uint8_t codes[MAX_FRAGMENT_BASES + MAX_K];
    bases_encode(bases, length, codes);
    memset(codes + length, OTHER_LETTER, MAX_K);
    *fragment = (Fragment){.counts = fragment->counts};
    /* CPUs increment 32 bits twice as fast as 16. */
    uint32_t counts[(1 << (2 * MAX_K)) + FRAME_COLUMNS + LOG_COLUMNS];
    size_t columns = feature_columns(&counter->spec);
    memset(counts, 0, columns * sizeof *counts);
    uint32_t words[2 * MAX_FRAGMENT_BASES];
    WordLookups lookups = {counter->spec.words, words, 0, 0};
    for (size_t start = 0; start < length;) {
        size_t stretch = (size_t)((uint8_t *)rawmemchr(codes + start, OTHER_LETTER) - codes) - start;
        if (stretch >= (size_t)counter->spec.k)
            fragment->kmers += (uint32_t)count_stretch(counter, codes + start, stretch, &lookups, counts);
        start += stretch + 1;
    }
    if (counter->spec.words.id) {
        signature_count(codes, length, counts + columns - SIGNATURE_COLUMNS);
        words_count(lookups, counts + columns - LOG_COLUMNS);
    }
    narrow_counts(counts, columns, fragment->counts);
}

size_t counter_column(const Counter *counter, size_t kmer) {
    return counter->column_of_spelling[spelling(kmer, counter->spec.k)];
}

void counter_column_name(const Counter *counter, size_t column, char name[COLUMN_NAME_BYTES]) {
    if (column >= weighted_columns(&counter->spec) + WORD_GROUPS) {
        signature_column_name(column - weighted_columns(&counter->spec) - WORD_GROUPS, name, COLUMN_NAME_BYTES);
        return;
    }
    if (column >= weighted_columns(&counter->spec)) {
        snprintf(name, COLUMN_NAME_BYTES, "word_group:%zu", column - weighted_columns(&counter->spec));
        return;
    }
    if (column >= kmer_columns(&counter->spec)) {
        frames_column_name(column - kmer_columns(&counter->spec), name, COLUMN_NAME_BYTES);
        return;
    }
    int k = counter->spec.k;
    for (int i = 0; i < k; i++)
        name[i] = "ACGT"[counter->kmer_of_column[column] >> (2 * (k - 1 - i)) & 3];
    name[k] = '\0';
}
