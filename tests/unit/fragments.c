/* Seeded properties of contig features: covering, strand symmetry, and drift that keeps the proteins. */
#include <string.h>

#include "lib/base/memory.h"
#include "lib/contigs/frames.h"
#include "lib/contigs/train/drift.h"
#include "lib/dna/bases.h"
#include "lib/dna/mutate.h"
#include "tests/unit/check.h"

enum { ROUNDS = 200, LONGEST = 3000 };

static void test_fragments_cover_and_mirror(Random *random) {
    FeatureSpec spec = {.fragment = MIN_FRAGMENT + (int)random_below(random, MAX_FRAGMENT - MIN_FRAGMENT),
                        .covers_ends = true};
    size_t length = random_below(random, (size_t)spec.fragment * 12);
    size_t count = fragment_count(&spec, length);
    size_t covered = 0;
    for (size_t i = 0; i < count; i++) {
        Span span = fragment_span(&spec, length, i);
        Span mirrored = fragment_span(&spec, length, count - 1 - i);
        CHECK(span.start <= covered && covered <= span.start + 1 && span.end - span.start <= MAX_FRAGMENT_BASES);
        CHECK(span.start == length - mirrored.end && span.end == length - mirrored.start);
        covered = span.end;
    }
    CHECK(covered == length);
}

static void random_bases(char *bases, size_t length, Random *random) {
    float gc = random_unit(random);
    for (size_t i = 0; i < length; i++)
        bases[i] = (random_unit(random) < gc ? "GC" : "AT")[random_next(random) & 1];
}

static void test_strands_count_alike(Random *random) {
    FeatureSpec spec = {.k = 1 + (int)random_below(random, MAX_K), .canonical = true, .frames = true};
    size_t columns = feature_columns(&spec);
    size_t length = random_below(random, LONGEST);
    char bases[LONGEST];
    random_bases(bases, length, random);
    Counter *counter = counter_create(&spec);
    Fragment strands[2];
    for (int strand = 0; strand < 2; strand++) {
        strands[strand].counts = allocate(columns, sizeof(uint16_t));
        counter_count(counter, bases, length, &strands[strand]);
        reverse_complement(bases, length);
    }
    CHECK(strands[0].kmers == (length < (size_t)spec.k ? 0 : length + 1 - (size_t)spec.k));
    CHECK(memcmp(strands[0].counts, strands[1].counts, columns * sizeof(uint16_t)) == 0);
    free(strands[0].counts);
    free(strands[1].counts);
    counter_free(counter);
}

static int amino_acid_at(const char *bases) {
    uint8_t codes[3];
    bases_encode(bases, 3, codes);
    return amino_acid((unsigned)(codes[0] << 4 | codes[1] << 2 | codes[2]));
}

static void test_drift_keeps_the_protein(Random *random) {
    char gene[LONGEST];
    for (size_t i = 0; i < LONGEST; i += 3)
        do
            for (size_t base = i; base < i + 3; base++)
                gene[base] = "ACGT"[random_below(random, 4)];
        while (amino_acid_at(gene + i) == AMINO_ACIDS);
    char drifted[LONGEST];
    memcpy(drifted, gene, LONGEST);
    bool reversed = random_next(random) & 1;
    if (reversed)
        reverse_complement(drifted, LONGEST);
    drift(drifted, LONGEST, 1, random);
    if (reversed)
        reverse_complement(drifted, LONGEST);
    size_t new_codons = 0;
    size_t new_amino_acids = 0;
    for (size_t i = 0; i < LONGEST; i += 3) {
        new_codons += memcmp(gene + i, drifted + i, 3) != 0;
        new_amino_acids += amino_acid_at(gene + i) != amino_acid_at(drifted + i);
    }
    CHECK(new_codons > LONGEST / 3 / 5 && new_amino_acids == 0);
}

int main(void) {
    Random random = test_random();
    for (int round = 0; round < ROUNDS; round++) {
        test_fragments_cover_and_mirror(&random);
        test_strands_count_alike(&random);
        test_drift_keeps_the_protein(&random);
    }
    return 0;
}
