#include "lib/dna/simulator.h"

#include <stdlib.h>

#include "lib/dna/mutate.h"
#include "lib/io/sequences.h"

enum { BASES_PER_WORD = 32 };

Simulator simulator_create(size_t labels, ReadModel model) {
    return (Simulator){model, allocate(labels, sizeof(Genomes)), labels};
}

void simulator_free(Simulator *simulator) {
    for (size_t label = 0; label < simulator->label_count; label++)
        genomes_free(&simulator->stretches[label]);
    free(simulator->stretches);
}

static int add_stretches(void *stretches, const Sequence *contig, Error *error) {
    (void)error;
    for (size_t start = 0, end = 0; start < contig->length; start = ++end) {
        end += strspn(contig->bases + end, BASE_LETTERS);
        if (end - start >= SIMULATOR_SHORTEST_STRETCH)
            genomes_append_letters(stretches, contig->bases + start, end - start, 0);
    }
    return 0;
}

int64_t simulator_add_file(Simulator *simulator, size_t label, const char *path, ByteRange range, Error *error) {
    Genomes *stretches = &simulator->stretches[label];
    const uint64_t before = genomes_bases(stretches);
    if (sequences_visit_range(path, range, add_stretches, stretches, error) < 0)
        return -1;
    if (genomes_bases(stretches) == before)
        return error_set(error, "%s: the genome has no stretch of %d bases to simulate reads from", path,
                         SIMULATOR_SHORTEST_STRETCH);
    return (int64_t)(genomes_bases(stretches) - before);
}

/* Moves each of the lowest 32 bits to twice its place. */
static uint64_t spaced_bits(uint64_t bits) {
    bits &= UINT32_MAX;
    for (unsigned gap = 16; gap > 0; gap /= 2)
        bits = (bits | bits << gap) & UINT64_MAX / ((UINT64_C(1) << gap) + 1);
    return bits;
}

uint64_t simulator_fingerprint(const Simulator *simulator) {
    uint64_t hash = simulator->label_count;
    for (const Genomes *label = simulator->stretches; label < simulator->stretches + simulator->label_count; label++) {
        for (uint64_t at = 0; at < genomes_bases(label); at += BASES_PER_WORD) {
            BaseBlock block = bases_at(label->blocks, label->starts[0] + at);
            hash = mix64(hash + (spaced_bits(block.keto) << 1 | spaced_bits(block.strong ^ block.keto)));
        }
        for (size_t i = 1; i <= label->count; i++)
            hash = mix64(hash + label->starts[i] - label->starts[0]);
    }
    const ReadModel *model = &simulator->model;
    const double settings[] = {(double)model->min_length, (double)model->max_length, model->max_divergence, 0};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        hash = mix64(hash + (uint64_t)ldexp(settings[i], 32));
    return hash;
}

/* Every base is equally likely to be a read's middle; a read that would overhang its stretch is moved inside. */
size_t simulate_read(const Simulator *simulator, size_t label, Random *random, char *bases) {
    const Genomes *source = &simulator->stretches[label];
    const ReadModel *model = &simulator->model;
    const size_t middle = source->starts[0] + random_below(random, genomes_bases(source));
    const uint64_t *ends = source->starts + genomes_index_at(source, middle);
    const size_t wanted = model->min_length + random_below(random, model->max_length - model->min_length + 1);
    const size_t length = min_size(ends[1] - ends[0], wanted);
    const size_t start = min_size(middle - min_size(middle - ends[0], length / 2), ends[1] - length);
    bases_unpack(source->blocks, start, length, bases);
    if (random_below(random, 2))
        reverse_complement(bases, length);
    mutate_bases(bases, length, model->max_divergence * random_unit(random), 0, random);
    add_sequencing_errors(bases, length, random);
    return length;
}
