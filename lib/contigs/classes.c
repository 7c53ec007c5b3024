#include "lib/contigs/classes.h"

#include "lib/base/names.h"
#include "lib/math/vector.h"

enum { PROBABILITY_DECIMALS = 6 };

static const char *const NAMES[CLASS_COUNT + 1] = {"bacteria", "archaea",   "prokarya", "eukarya", "mitochondrion",
                                                   "plastid",  "organelle", "unknown",  "short",   "virus"};

const char *class_name(ContigClass class) {
    return NAMES[class];
}

int class_named(const char *name) {
    return word_index(name, NAMES);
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

void contig_call_format_classes(const ContigCall *call, Buffer *text) {
    buffer_char(text, '\t');
    buffer_text(text, class_name(call->first));
    buffer_char(text, '\t');
    buffer_text(text, call->first == CLASS_ORGANELLE ? class_name(call->second) : "n/a");
}

static void format_probability(Buffer *text, bool known, const float *probability) {
    buffer_char(text, '\t');
    if (known)
        buffer_fixed(text, *probability, PROBABILITY_DECIMALS);
    else
        buffer_text(text, "n/a");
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
    contig_call_format_classes(&(ContigCall){.first = in_sample, .second = call->second}, text);
    buffer_char(text, '\t');
    buffer_unsigned(text, call->length);
    contig_call_format_probabilities(call, text);
    format_probability(text, call->first != CLASS_SHORT, &call->first_outputs[P_VIRUS]);
    buffer_char(text, '\t');
    buffer_text(text, class_name(final_class(call)));
    buffer_char(text, '\n');
}
