/* The writing half of call_table.h. */
#include "lib/taxa/call_table.h"

#include <stdlib.h>

#include "lib/base/random.h"

enum {
    CELL_BYTES = 8, /* a tab and a confidence, padded so that one move copies it */
    SEED_DIGITS = 8,
    PROBABILITY_DECIMALS = 6,
};

typedef struct {
    char *names; /* "\tname\trank" */
    size_t length;
    unsigned ranks; /* a bit for its own rank and each ancestor's */
} TaxonText;

struct CallWriter {
    const Taxonomy *taxonomy;
    CallColumns last_columns;
    Rank columns[RANK_COUNT];
    size_t column_count;
    TaxonText *taxa;
    size_t taxon_count;
    char cells[CONFIDENCE_STEPS + 1][CELL_BYTES];
};

CallWriter *call_writer_create(const Taxonomy *taxonomy, CallColumns last_columns) {
    CallWriter *writer = allocate(1, sizeof *writer);
    writer->taxonomy = taxonomy;
    writer->last_columns = last_columns;
    bool below = false;
    for (Rank rank = RANK_STRAIN; rank > RANK_ROOT; rank--) {
        if (below && taxonomy->has_rank[rank])
            writer->columns[writer->column_count++] = rank;
        below |= taxonomy->has_rank[rank];
    }
    writer->taxon_count = taxonomy->taxon_count;
    writer->taxa = allocate(taxonomy->taxon_count, sizeof *writer->taxa);
    for (size_t t = 0; t < taxonomy->taxon_count; t++) {
        const Taxon *taxon = &taxonomy->taxa[t];
        char *names = text_printf("\t%s\t%s", taxon->name, RANK_NAMES[taxon->rank]);
        unsigned ranks = t == ROOT_TAXON ? 0 : writer->taxa[taxon->parent].ranks | 1U << taxon->rank;
        writer->taxa[t] = (TaxonText){names, strlen(names), ranks};
    }
    Buffer cell = {0};
    for (int steps = 0; steps <= CONFIDENCE_STEPS; steps++, cell.length = 0) {
        buffer_char(&cell, '\t');
        buffer_fixed(&cell, (double)steps / CONFIDENCE_STEPS, CONFIDENCE_WIDTH - 2);
        memcpy(writer->cells[steps], cell.data, cell.length);
    }
    buffer_free(&cell);
    return writer;
}

void call_writer_free(CallWriter *writer) {
    if (!writer)
        return;
    for (size_t t = 0; t < writer->taxon_count; t++)
        free(writer->taxa[t].names);
    free(writer->taxa);
    free(writer);
}

const char *const PLACE_HEADINGS[PLACE_COUNT] = {"genome", "position", "identity", "divergence", "aligned", "length"};

void call_writer_header(const CallWriter *writer, Buffer *text) {
    buffer_text(text, "read_id\ttaxon\trank\tconfidence");
    for (size_t i = 0; i < writer->column_count; i++)
        buffer_format(text, "\t%s_confidence", RANK_NAMES[writer->columns[i]]);
    buffer_text(text, "\tseed");
    for (size_t i = 0; writer->last_columns == WITH_PLACES && i < PLACE_COUNT; i++)
        buffer_format(text, "\t%s", PLACE_HEADINGS[i]);
    for (size_t i = 0; writer->last_columns == WITH_PROBABILITIES && i < writer->taxonomy->label_count; i++)
        buffer_format(text, "\t%s", writer->taxonomy->labels[i].name);
    buffer_char(text, '\n');
}

static char *put_confidence(const CallWriter *writer, char *out, float confidence) {
    memcpy(out, writer->cells[confidence_steps(confidence)], CELL_BYTES);
    return out + 1 + CONFIDENCE_WIDTH;
}

static void put_place(const CallWriter *writer, ReadPlace place, Buffer *text) {
    if (!place.genome) {
        buffer_text(text, "\t\t\t\t\t\t");
        return;
    }
    buffer_char(text, '\t');
    buffer_unsigned(text, place.genome);
    buffer_char(text, '\t');
    buffer_unsigned(text, place.position);
    const float shares[] = {place.identity, place.divergence, place.aligned};
    for (size_t i = 0; i < COUNT_OF(shares); i++)
        buffer_append(text, writer->cells[confidence_steps(shares[i])], 1 + CONFIDENCE_WIDTH);
    buffer_char(text, '\t');
    buffer_unsigned(text, place.length);
}

void call_writer_row(const CallWriter *writer, const char *id, size_t id_length, const ReadCall *call,
                     const float *probabilities, Buffer *text) {
    const TaxonText *taxon = &writer->taxa[call->taxon];
    bool classified = call->taxon != ROOT_TAXON;
    char *out = buffer_reserve(text, id_length + taxon->length + (size_t)RANK_COUNT * CELL_BYTES + 1 + SEED_DIGITS);
    out = mempcpy(out, id, id_length);
    out = mempcpy(out, taxon->names, taxon->length);
    out = put_confidence(writer, out, classified ? call->confidence[writer->taxonomy->taxa[call->taxon].rank] : 0);
    for (size_t i = 0; i < writer->column_count; i++)
        if (taxon->ranks >> writer->columns[i] & 1)
            out = put_confidence(writer, out, call->confidence[writer->columns[i]]);
        else
            *out++ = '\t';
    *out++ = '\t';
    if (classified && call->seed) {
        uint64_t hash = mix64(call->seed);
        for (int i = 0; i < SEED_DIGITS; i++, hash >>= 4)
            *out++ = "0123456789abcdef"[hash & 15];
    }
    text->length = (size_t)(out - text->data);
    if (writer->last_columns == WITH_PLACES)
        put_place(writer, call->place, text);
    for (size_t i = 0; writer->last_columns == WITH_PROBABILITIES && i < writer->taxonomy->label_count; i++) {
        buffer_char(text, '\t');
        buffer_fixed(text, probabilities[i] > 0 ? probabilities[i] : 0, PROBABILITY_DECIMALS);
    }
    buffer_char(text, '\n');
}
