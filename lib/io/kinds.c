#include "lib/io/kinds.h"

#include <stdbool.h>
#include <string.h>

#include "lib/base/memory.h"
#include "lib/io/gfa.h"

static const char SEQUENCES[] = "it holds sequences; classify them first, with `diadem reads` or `diadem contigs`";

static const struct {
    const char *start, *advice;
} KINDS[] = {
    {"read_id\ttaxon\trank\tconfidence", "it holds read calls, which `diadem abundance profile --model MODEL` takes"},
    {"sequence_id\tclass_fst_stage\t", "it holds contig calls, which `diadem abundance profile` takes without --model"},
    {"sequence_id\tlength\t", "it holds one stage's probabilities; `diadem merge STAGE1 STAGE2` makes calls of them"},
    {"taxon\trank\ttaxid\tcalled_reads\t", "it is a profile, which `diadem abundance table` takes"},
    {"class\tcontigs\tbases\t", "it is a summary of contigs, which `diadem abundance table` takes"},
    {"\211DIADEM", "it is a feature stream, which `diadem tfidf apply` or `diadem mlp predict` takes"},
    {"\211DIASEE", "it is an evidence stream, which `diadem seeds call` takes"},
    {"#FASTG", FASTG_ADVICE},
    {"BAM\1", SEQUENCES},
    {">", SEQUENCES},
};

/* safetensors: the length of a JSON header, in eight bytes. */
static bool is_model(const char *start, size_t length) {
    return length >= 10 && memcmp(start + 4, "\0\0\0\0{\"", 6) == 0;
}

/* CAMI's tables and SAM begin with '@' too. */
static bool is_fastq(const char *start, size_t length) {
    static const char *const others[] = {"@Version", "@SampleID", "@@", "@HD\t", "@SQ\t"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (length >= strlen(others[i]) && memcmp(start, others[i], strlen(others[i])) == 0)
            return false;
    return length > 0 && start[0] == '@';
}

static const char *kind_advice(const char *start, size_t length) {
    if (is_model(start, length))
        return "it is a model, which goes after --model";
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        if (length >= strlen(KINDS[i].start) && memcmp(start, KINDS[i].start, strlen(KINDS[i].start)) == 0)
            return KINDS[i].advice;
    return is_fastq(start, length) || is_gfa(start, length) ? SEQUENCES : NULL;
}

int kind_explain(const char *start, size_t length, const char *fallback, Error *error) {
    const char *advice = kind_advice(start, length);
    return advice || fallback ? error_set(error, "%s; %s", error->message, advice ? advice : fallback) : -1;
}
