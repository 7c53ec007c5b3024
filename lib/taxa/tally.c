#include "lib/taxa/tally.h"

#include <stdlib.h>

#include "lib/io/guard.h"
#include "lib/taxa/call_table.h"

static TaxonCalls counts_create(const Taxonomy *taxonomy) {
    return (TaxonCalls){allocate(taxonomy->taxon_count, sizeof(uint64_t)),
                        allocate(taxonomy->label_count, sizeof(LabelTally *))};
}

static void counts_free(TaxonCalls *counts, const Taxonomy *taxonomy) {
    for (size_t label = 0; label < taxonomy->label_count; label++)
        free(counts->labels[label]);
    free((void *)counts->labels);
    free(counts->called);
}

Tally tally_create(const Taxonomy *taxonomy, const GenomeList *genomes, double threshold) {
    return (Tally){taxonomy, genomes, threshold, .counts = counts_create(taxonomy),
                   .coverage = coverage_create(taxonomy, genomes)};
}

void tally_free(Tally *tally) {
    counts_free(&tally->counts, tally->taxonomy);
    coverage_free(tally->coverage);
}

static LabelTally *label_tally(TaxonCalls *counts, size_t label) {
    if (!counts->labels[label])
        counts->labels[label] = allocate(1, sizeof(LabelTally));
    return counts->labels[label];
}

static void grade(Grade *grades, float value) {
    const size_t steps = (size_t)confidence_steps(value);
    Grade *own = &grades[min_size(steps / (size_t)(GRADE_WIDTH * CONFIDENCE_STEPS), GRADES - 1)];
    own->reads++;
    own->steps += steps;
}

typedef struct {
    Tally *tally;
    TaxonCalls *counts; /* for each worker */
} Counting;

static void count_call(void *context, ReadCall *call, int worker) {
    const Counting *counting = context;
    const Tally *tally = counting->tally;
    const ReadPlace *place = &call->place;
    if (tally->threshold > 0)
        read_call_settle(tally->taxonomy, call, tally->threshold);
    counting->counts[worker].called[call->taxon]++;
    if (!place->genome || tally->taxonomy->labels[tally->genomes->labels[place->genome - 1]].host)
        return;
    const Rank rank = tally->taxonomy->taxa[call->taxon].rank;
    const CallDepth depth = rank >= RANK_SPECIES  ? CALLED_SPECIES
                            : rank == RANK_GENUS  ? CALLED_GENUS
                            : rank == RANK_FAMILY ? CALLED_FAMILY
                                                  : CALLED_HIGHER;
    LabelTally *label = label_tally(&counting->counts[worker], tally->genomes->labels[place->genome - 1]);
    label->reads++;
    label->bases += place->length;
    grade(label->grades[BY_DIVERGENCE][depth], place->divergence);
    grade(label->grades[BY_DIFFERENCES][depth], 1 - place->identity);
    coverage_add(tally->coverage, call);
}

static void add_label_tally(LabelTally *sum, const LabelTally *part) {
    sum->reads += part->reads;
    sum->bases += part->bases;
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        for (CallDepth depth = 0; depth < CALL_DEPTH_COUNT; depth++)
            for (size_t i = 0; i < GRADES; i++) {
                sum->grades[measure][depth][i].reads += part->grades[measure][depth][i].reads;
                sum->grades[measure][depth][i].steps += part->grades[measure][depth][i].steps;
            }
}

static void add_counts(TaxonCalls *sum, const TaxonCalls *part, const Taxonomy *taxonomy) {
    for (size_t t = 0; t < taxonomy->taxon_count; t++)
        sum->called[t] += part->called[t];
    for (size_t label = 0; label < taxonomy->label_count; label++)
        if (part->labels[label])
            add_label_tally(label_tally(sum, label), part->labels[label]);
}

int tally_read(Tally *tally, const char *path, Pool *pool, Error *error) {
    CallReader *reader = call_reader_open(path, tally->taxonomy, error);
    if (!reader)
        return -1;
    tally->tables++;
    tally->tables_with_places += call_reader_take_places(reader, tally->genomes);
    const size_t workers = (size_t)pool_size(pool);
    Counting counting = {tally, allocate(workers, sizeof(TaxonCalls))};
    for (size_t i = 0; i < workers; i++)
        counting.counts[i] = counts_create(tally->taxonomy);
    int status = call_reader_visit(reader, pool, count_call, &counting, error);
    for (size_t i = 0; i < workers; i++) {
        add_counts(&tally->counts, &counting.counts[i], tally->taxonomy);
        counts_free(&counting.counts[i], tally->taxonomy);
    }
    free(counting.counts);
    call_reader_close(reader);
    if (status == 0 && tally->tables_with_places % tally->tables != 0)
        return error_set(error, "%s: only some of the sample's tables have the reads' places; classify them all alike",
                         input_display_name(path));
    return status;
}

void tally_clade(const Tally *tally, int clade, LabelTally *sum) {
    const Taxon *taxa = tally->taxonomy->taxa;
    memset(sum, 0, sizeof *sum);
    for (int t = clade; t < taxa[clade].end; t++)
        if (taxa[t].label >= 0 && tally->counts.labels[taxa[t].label])
            add_label_tally(sum, tally->counts.labels[taxa[t].label]);
}
