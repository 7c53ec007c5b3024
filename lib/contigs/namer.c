#include "lib/contigs/namer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/io/spool.h"

enum { QUESTIONS, ANSWERS };

struct Namer {
    const char *model;
    ReadEngine *engine;
    Taxonomy *taxonomy;
    int descriptors[2];
    char *paths[2]; /* of those */
    FILE *questions;
    uint64_t count;
    CallReader *answers;
};

Namer *namer_open(const char *model, ReadEngine *engine, Error *error) {
    Namer *namer = allocate(1, sizeof *namer);
    *namer = (Namer){model, engine, taxonomy_load_path(model, error), .descriptors = {-1, -1}};
    for (int i = QUESTIONS; i <= ANSWERS; i++) {
        if (!namer->taxonomy || (namer->descriptors[i] = temporary_open(NULL, error)) < 0) {
            namer_close(namer);
            return NULL;
        }
        namer->paths[i] = text_printf("/dev/fd/%d", namer->descriptors[i]);
    }
    namer->questions = allocated(fdopen(dup(namer->descriptors[QUESTIONS]), "w"));
    return namer;
}

void namer_close(Namer *namer) {
    if (!namer)
        return;
    call_reader_close(namer->answers);
    if (namer->questions)
        fclose(namer->questions);
    for (int i = QUESTIONS; i <= ANSWERS; i++) {
        if (namer->descriptors[i] >= 0)
            close(namer->descriptors[i]);
        free(namer->paths[i]);
    }
    taxonomy_free(namer->taxonomy);
    free(namer);
}

static int check_questions(const Namer *namer, Error *error) {
    if (!ferror(namer->questions))
        return 0;
    temporary_describe(NULL, error);
    return -1;
}

static int ask(Namer *namer, const char *bases, size_t length, Error *error) {
    fprintf(namer->questions, ">%" PRIu64 "\n", namer->count++);
    fwrite(bases, 1, length, namer->questions);
    fputc('\n', namer->questions);
    return check_questions(namer, error);
}

static bool is_prokaryotic(ContigClass class) {
    return class_within(class, CLASS_PROKARYA);
}

/* Whether the sample or a graph's neighbours can make the contig prokaryotic. */
static bool may_be_named(const ContigCall *call, bool in_graph) {
    return is_prokaryotic(call->first) || call->first == CLASS_UNKNOWN || in_graph;
}

int namer_ask(Namer *namer, const ContigCall *call, const Region *regions, const char *bases, bool in_graph,
              Error *error) {
    if (may_be_named(call, in_graph) && ask(namer, bases, call->length, error) < 0)
        return -1;
    for (uint32_t i = 0; i < call->region_count; i++)
        if (is_prokaryotic(regions[i].class) &&
            ask(namer, bases + regions[i].span.start, span_length(regions[i].span), error) < 0)
            return -1;
    return 0;
}

int namer_run(Namer *namer, double threshold, RunOptions run, Error *error) {
    fflush(namer->questions);
    run.output = namer->paths[ANSWERS];
    const ReadOptions options = {namer->model, {namer->paths[QUESTIONS]}, threshold, .run = run};
    RankCounts counts;
    if (check_questions(namer, error) < 0 || namer->engine(&options, &counts, error) < 0)
        return -1;
    namer->answers = call_reader_open(namer->paths[ANSWERS], namer->taxonomy, error);
    return namer->answers ? 0 : -1;
}

static int answer(Namer *namer, NamedTaxon *named, Error *error) {
    const char *id = NULL;
    ReadCall call;
    const int got = call_reader_next(namer->answers, &id, &call, error);
    if (got <= 0)
        return got < 0 ? -1 : error_set(error, "%s: gave fewer calls than there are contigs", namer->model);
    const Taxon *taxon = &namer->taxonomy->taxa[call.taxon];
    *named =
        (NamedTaxon){taxon->name, RANK_NAMES[taxon->rank], call.taxon == ROOT_TAXON ? 0 : call.confidence[taxon->rank]};
    return 0;
}

int namer_answer(Namer *namer, CalledContigs batch, bool in_graph, Error *error) {
    batch.settled->taxa.length = 0;
    Region *region = batch.regions;
    for (const ContigCall *call = batch.calls; call < batch.calls + batch.count; call++) {
        NamedTaxon taxon = {0};
        if (may_be_named(call, in_graph) && answer(namer, &taxon, error) < 0)
            return -1;
        buffer_append(&batch.settled->taxa, &taxon, sizeof taxon);
        for (uint32_t i = 0; i < call->region_count; i++, region++)
            if (is_prokaryotic(region->class) && answer(namer, &region->taxon, error) < 0)
                return -1;
    }
    return 0;
}
