#include "lib/dna/simulator.h"

#include <stdlib.h>

#include "lib/base/memory.h"
#include "lib/dna/base_codes.h"
#include "lib/dna/mutate.h"
#include "lib/io/sequences.h"

enum { BASES_PER_WORD = 32, BATCH_BYTES = 1 << 22 };

/* A label's stretches of plain bases, end to end. */
typedef struct {
    uint64_t *words;
    size_t *stretch_ends;
    size_t bases, stretches, word_capacity, stretch_capacity;
} Label;

struct Simulator {
    Label *labels;
    size_t count;
};

static const char LETTERS[] = "ACGT";

Simulator *simulator_create(size_t labels) {
    Simulator *simulator = allocate(1, sizeof *simulator);
    *simulator = (Simulator){allocate(labels, sizeof(Label)), labels};
    return simulator;
}

void simulator_free(Simulator *simulator) {
    if (!simulator)
        return;
    for (size_t i = 0; i < simulator->count; i++) {
        free(simulator->labels[i].words);
        free(simulator->labels[i].stretch_ends);
    }
    free(simulator->labels);
    free(simulator);
}

static void add_stretch(Label *label, const char *bases, size_t length) {
    size_t at = label->bases;
    label->words = grow(label->words, &label->word_capacity, (at + length) / BASES_PER_WORD + 1, sizeof *label->words);
    uint64_t word = at % BASES_PER_WORD ? label->words[at / BASES_PER_WORD] : 0;
    for (size_t i = 0; i < length; i++, at++) {
        word |= (uint64_t)base_code(bases[i]) << (2 * (at % BASES_PER_WORD));
        if ((at + 1) % BASES_PER_WORD == 0) {
            label->words[at / BASES_PER_WORD] = word;
            word = 0;
        }
    }
    label->words[at / BASES_PER_WORD] = word;
    label->stretch_ends = grow(label->stretch_ends, &label->stretch_capacity, label->stretches + 1, sizeof(size_t));
    label->stretch_ends[label->stretches++] = label->bases = at;
}

void simulator_add(Simulator *simulator, size_t label, const char *bases, size_t length) {
    for (size_t start = 0, end = 0; start < length; start = ++end) {
        while (end < length && base_code(bases[end]) >= 0)
            end++;
        if (end - start >= SIMULATOR_SHORTEST_STRETCH)
            add_stretch(&simulator->labels[label], bases + start, end - start);
    }
}

int simulator_add_file(Simulator *simulator, size_t label, const char *path, Error *error) {
    SequenceReader *reader = sequences_open(path, error);
    if (!reader)
        return -1;
    const size_t before = simulator_label_bases(simulator, label);
    SequenceBatch batch = {0};
    int status = 0;
    while ((status = sequences_read(reader, &batch, BATCH_BYTES, error)) > 0)
        for (size_t i = 0; i < batch.count; i++)
            simulator_add(simulator, label, batch.records[i].bases, batch.records[i].length);
    sequence_batch_free(&batch);
    sequences_close(reader);
    if (status == 0 && simulator_label_bases(simulator, label) == before)
        return error_set(error, "%s: the genome has no stretch of %d bases to simulate reads from", path,
                         SIMULATOR_SHORTEST_STRETCH);
    return status;
}

size_t simulator_label_bases(const Simulator *simulator, size_t label) {
    return simulator->labels[label].bases;
}

size_t simulator_bases(const Simulator *simulator) {
    size_t bases = 0;
    for (size_t i = 0; i < simulator->count; i++)
        bases += simulator->labels[i].bases;
    return bases;
}

uint64_t simulator_fingerprint(const Simulator *simulator) {
    uint64_t hash = simulator->count;
    for (const Label *label = simulator->labels; label < simulator->labels + simulator->count; label++) {
        for (size_t i = 0; i * BASES_PER_WORD < label->bases; i++)
            hash = mix64(hash + label->words[i]);
        for (size_t i = 0; i < label->stretches; i++)
            hash = mix64(hash + label->stretch_ends[i]);
    }
    return hash;
}

static size_t stretch_at(const Label *label, size_t position) {
    size_t low = 0, high = label->stretches - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (label->stretch_ends[middle] <= position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t simulate_read(const Simulator *simulator, size_t label, const ReadModel *model, Random *random, char *bases) {
    const Label *source = &simulator->labels[label];
    const size_t middle = random_below(random, source->bases), stretch = stretch_at(source, middle);
    const size_t first = stretch ? source->stretch_ends[stretch - 1] : 0, end = source->stretch_ends[stretch];
    const size_t length =
        min_size(end - first, model->min_length + random_below(random, model->max_length - model->min_length + 1));
    const size_t start = min_size(middle - min_size(middle - first, length / 2), end - length);
    for (size_t i = 0, at = start; i < length; i++, at++)
        bases[i] = LETTERS[source->words[at / BASES_PER_WORD] >> (2 * (at % BASES_PER_WORD)) & 3];
    if (random_below(random, 2))
        reverse_complement(bases, length);
    mutate_bases(bases, length, model->max_divergence * random_unit(random), model->wobble_share, random);
    add_sequencing_errors(bases, length, random);
    return length;
}
