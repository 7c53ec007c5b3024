#include "lib/contigs/classes.h"

#include "lib/base/names.h"
#include "lib/math/vector.h"

enum { PROBABILITY_DECIMALS = 6, CONFIDENCE_DECIMALS = 4 };

const char *const CLASS_NAMES[CLASS_COUNT + 1] = {"bacteria", "archaea",   "prokarya", "eukarya", "mitochondrion",
                                                  "plastid",  "organelle", "unknown",  "short",   "virus"};

const char *const ORGANISM_NAMES[] = {"bacteria", "archaea",   "prokarya", "eukarya", "mitochondrion",
                                      "plastid",  "organelle", "virus",    NULL};

const char *const MIXING_NAMES[] = {NOT_APPLICABLE, "no", "yes", NULL};

const char *class_name(ContigClass class) {
    return CLASS_NAMES[class];
}

int class_named(const char *name) {
    return word_index(name, CLASS_NAMES);
}

/* From Okabe and Ito's and Paul Tol's palettes, which stay apart for readers who are colour-blind. */
const char *class_colour(ContigClass class) {
    static const char *const colours[CLASS_COUNT] = {"#0072b2", "#cc79a7", "#56b4e9", "#e69f00", "#d55e00",
                                                     "#009e73", "#999933", "#777777", "#c8c8c8", "#332288"};
    return colours[class];
}

ClassSet class_members(ContigClass group) {
    if (group == CLASS_PROKARYA)
        return class_bit(group) | class_bit(CLASS_BACTERIA) | class_bit(CLASS_ARCHAEA);
    if (group == CLASS_ORGANELLE)
        return class_bit(group) | class_bit(CLASS_MITOCHONDRION) | class_bit(CLASS_PLASTID);
    return class_bit(group);
}

bool is_foreign_to(ContigClass class, ContigClass organism) {
    if (organism == CLASS_EUKARYA && class_within(class, CLASS_ORGANELLE))
        return false;
    return is_definite(class) && is_definite(organism) && !(class_members(class) & class_members(organism));
}

size_t stage_output_count(int stage) {
    return stage == 1 ? FIRST_OUTPUTS : SECOND_OUTPUTS;
}

ContigClass stage_output_class(int stage, size_t output) {
    static const ContigClass classes[2][FIRST_OUTPUTS] = {
        {CLASS_ORGANELLE, CLASS_BACTERIA, CLASS_UNKNOWN, CLASS_ARCHAEA, CLASS_EUKARYA, CLASS_VIRUS},
        {CLASS_PLASTID, CLASS_UNKNOWN, CLASS_MITOCHONDRION}};
    return classes[stage - 1][output];
}

ContigClass stage_call(int stage, const float *probabilities, double cutoff) {
    size_t top = vector_argmax(probabilities, stage_output_count(stage));
    if (probabilities[top] > cutoff)
        return stage_output_class(stage, top);
    return stage == 1 && probabilities[P_BACTERIA] + probabilities[P_ARCHAEA] > cutoff ? CLASS_PROKARYA : CLASS_UNKNOWN;
}

ContigClass final_class(const ContigCall *call) {
    return call->first == CLASS_ORGANELLE && call->second != CLASS_UNKNOWN ? call->second : call->first;
}

float stage_probability(const float *probabilities, ContigClass class) {
    for (size_t output = 0; output < FIRST_OUTPUTS; output++)
        if (stage_output_class(1, output) == class)
            return probabilities[output];
    return class == CLASS_PROKARYA ? probabilities[P_BACTERIA] + probabilities[P_ARCHAEA] : 0;
}

float final_probability(const ContigCall *call) {
    float first = stage_probability(call->first_outputs, call->first);
    return final_class(call) == call->first
               ? first
               : first * call->second_outputs[vector_argmax(call->second_outputs, SECOND_OUTPUTS)];
}

void contig_class_format(ContigClass final, Buffer *text) {
    const bool is_organelle = class_within(final, CLASS_ORGANELLE);
    buffer_char(text, '\t');
    buffer_text(text, class_name(is_organelle ? CLASS_ORGANELLE : final));
    buffer_char(text, '\t');
    buffer_text(text, is_organelle ? class_name(final == CLASS_ORGANELLE ? CLASS_UNKNOWN : final) : NOT_APPLICABLE);
}

void named_taxon_format(NamedTaxon taxon, Buffer *text) {
    if (!taxon.name) {
        buffer_text(text, "\t" NOT_APPLICABLE "\t" NOT_APPLICABLE "\t" NOT_APPLICABLE);
        return;
    }
    buffer_format(text, "\t%s\t%s\t", taxon.name, taxon.rank);
    buffer_fixed(text, taxon.confidence, CONFIDENCE_DECIMALS);
}

static void format_probability(Buffer *text, bool known, const float *probability) {
    buffer_char(text, '\t');
    if (known)
        buffer_fixed(text, *probability, PROBABILITY_DECIMALS);
    else
        buffer_text(text, NOT_APPLICABLE);
}

void contig_call_format_probabilities(const ContigCall *call, Buffer *text) {
    static const int column_order[] = {P_ORGANELLE, P_BACTERIA, P_ARCHAEA, P_EUKARYA, P_UNKNOWN};
    for (size_t i = 0; i < COUNT_OF(column_order); i++)
        format_probability(text, call->first != CLASS_SHORT, &call->first_outputs[column_order[i]]);
    for (int i = 0; i < SECOND_OUTPUTS; i++)
        format_probability(text, call->first == CLASS_ORGANELLE, &call->second_outputs[i]);
}

void contig_call_format(const ContigCall *call, ContigClass in_sample, Buffer *text) {
    buffer_append(text, call->id, call->id_length);
    contig_class_format(in_sample, text);
    buffer_char(text, '\t');
    buffer_unsigned(text, call->length);
    contig_call_format_probabilities(call, text);
    format_probability(text, call->first != CLASS_SHORT, &call->first_outputs[P_VIRUS]);
    buffer_char(text, '\t');
    buffer_text(text, class_name(final_class(call)));
    buffer_char(text, '\t');
    buffer_text(text, MIXING_NAMES[call->mixing]);
}
