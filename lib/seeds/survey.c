#include "lib/seeds/survey.h"

#include <stdlib.h>

#include "lib/math/sort.h"

/* The scores of a whole probe at 80 and at 95% identity. */
enum { SHARED_SCORE = PROBE_BASES * 6 / 10, CLOSE_SCORE = PROBE_BASES * 9 / 10 };
enum { LABEL_TIE = 1, SPECIES_TIE = 2, RESEMBLED = 4 };
static const float LEAST_SHARED = 0.3F;

typedef struct {
    uint32_t genome, label;
    bool is_listed;
    Molecules probes;
    uint8_t *flags; /* for each probe */
    Resemblances found;
} ProbedGenome;

typedef struct {
    const Taxonomy *taxonomy;
    const size_t *probes;
    ProbedGenome *genomes; /* by number */
    size_t count;
    bool lists;
    SeedPart part;
    Matcher **matchers;
} Survey;

/* Evenly spaced, which measures a share better than random places do. */
static void draw_probes(void *context, size_t index, int worker) {
    (void)worker;
    const Survey *survey = context;
    const Genomes *genomes = &survey->part.genomes;
    const uint32_t label = genomes->labels[index], number = survey->part.numbers[index];
    const uint64_t length = genomes_length(genomes, index);
    const size_t count = min_size(survey->probes[label], length / PROBE_BASES);
    ProbedGenome *own = &survey->genomes[number];
    *own = (ProbedGenome){number, label, true, .flags = allocate(count, 1)};
    for (size_t i = 0; i < count; i++) {
        char bases[PROBE_BASES];
        bases_unpack(genomes->blocks, genomes->starts[index] + i * (length / count), PROBE_BASES, bases);
        molecules_add(&own->probes, &(ReadPair){&(Sequence){.bases = bases, .length = PROBE_BASES}, 1, 0});
    }
}

typedef struct {
    const Survey *survey;
    ProbedGenome *genome;
    Buffer hits; /* keys of a label and its score */
} Probing;

static void note_matches(void *context, size_t probe, Match *matches, size_t count) {
    Probing *probing = context;
    const Taxonomy *taxonomy = probing->survey->taxonomy;
    ProbedGenome *own = probing->genome;
    const int species = label_species(taxonomy, own->label);
    for (const Match *match = matches; match < matches + count; match++) {
        const int score = match->counts.score;
        if (match->label == own->label || score < SHARED_SCORE || taxonomy->labels[match->label].host)
            continue;
        const bool is_outside = !taxon_within(taxonomy, taxonomy->labels[match->label].taxon, species);
        own->flags[probe] |= score >= PROBE_BASES ? LABEL_TIE | (is_outside ? SPECIES_TIE : 0) : 0;
        own->flags[probe] |= is_outside && score >= CLOSE_SCORE ? RESEMBLED : 0;
        if (probing->survey->lists)
            buffer_append(&probing->hits, &(uint64_t){(uint64_t)match->label << 32 | (uint32_t)score},
                          sizeof(uint64_t));
    }
}

static void append(Resemblances *list, Resemblance item) {
    list->items = grow(list->items, &list->capacity, list->count + 1, sizeof item);
    list->items[list->count++] = item;
}

static void list_resemblances(ProbedGenome *own, uint64_t *hits, size_t count) {
    const float each = 1 / (float)molecules_count(&own->probes);
    sort_keys(hits, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        Resemblance sum = {own->genome, own->label, .other = (uint32_t)(hits[first] >> 32)};
        for (; end < count && hits[end] >> 32 == sum.other; end++) {
            sum.shared += each;
            sum.close += (uint32_t)hits[end] >= CLOSE_SCORE ? each : 0;
            sum.exact += (uint32_t)hits[end] >= PROBE_BASES ? each : 0;
        }
        if (sum.shared >= LEAST_SHARED)
            append(&own->found, sum);
    }
}

/* Seeds are listed for each part anew, because they take more memory than the probes do. */
static void match_probes(void *context, size_t genome, int worker) {
    const Survey *survey = context;
    Probing probing = {survey, &survey->genomes[genome], {0}};
    Molecules *probes = &probing.genome->probes;
    if (molecules_count(probes) == 0)
        return;
    molecules_find_seeds(probes, survey->part.table.reach);
    match_molecules(survey->matchers[worker],
                    &(MatchJob){&survey->part, survey->taxonomy, probes, false, note_matches, &probing});
    list_resemblances(probing.genome, (uint64_t *)probing.hits.data, probing.hits.length / sizeof(uint64_t));
    buffer_free(&probes->seeds);
    buffer_free(&probing.hits);
}

static void set_overlaps(const Survey *survey, Label *labels) {
    struct {
        size_t probes, label_ties, species_ties, resembled;
    } *sums = allocate(survey->taxonomy->label_count, sizeof *sums);
    for (const ProbedGenome *own = survey->genomes; own < survey->genomes + survey->count; own++)
        for (size_t i = 0; i < molecules_count(&own->probes); i++) {
            sums[own->label].probes++;
            sums[own->label].label_ties += (own->flags[i] & LABEL_TIE) != 0;
            sums[own->label].species_ties += (own->flags[i] & SPECIES_TIE) != 0;
            sums[own->label].resembled += (own->flags[i] & RESEMBLED) != 0;
        }
    for (size_t label = 0; label < survey->taxonomy->label_count; label++) {
        const float probes = (float)sums[label].probes;
        if (probes > 0)
            labels[label].overlap =
                (Overlap){(float)sums[label].label_ties / probes, (float)sums[label].species_ties / probes,
                          (float)sums[label].resembled / probes};
    }
    free(sums);
}

static int most_shared_by_label(const void *left, const void *right) {
    const Resemblance *a = left, *b = right;
    if (a->other != b->other)
        return a->other < b->other ? -1 : 1;
    return (a->close < b->close) - (a->close > b->close);
}

/* A label that is in several parts was found in each, and the closest stands for it. */
static void collect(ProbedGenome *own, Resemblances *found) {
    const Resemblance *items = own->found.items;
    if (own->found.count)
        qsort(own->found.items, own->found.count, sizeof *items, most_shared_by_label);
    for (size_t i = 0; i < own->found.count; i++)
        if (i == 0 || items[i].other != items[i - 1].other)
            append(found, items[i]);
}

static int draw_from_part(const SeedModel *model, size_t index, Survey *survey, Pool *pool, Error *error) {
    int status = seed_part_open_genomes(model, index, &survey->part, error);
    for (size_t i = 0; status == 0 && i < survey->part.genomes.count; i++) {
        const size_t number = survey->part.numbers[i];
        if (number >= survey->count || survey->genomes[number].is_listed)
            status = model_damaged(model->file, error, "its genomes are not numbered in turn");
        else
            survey->genomes[number].is_listed = true;
    }
    if (status == 0)
        parallel_for(pool, survey->part.genomes.count, draw_probes, survey);
    seed_part_close(&survey->part);
    return status;
}

int survey_genomes(const SeedModel *model, const size_t *probes, Pool *pool, Resemblances *found, Error *error) {
    Survey survey = {model->taxonomy, probes, .lists = found != NULL, .matchers = matchers_create(pool)};
    for (size_t p = 0; p < model->part_count; p++)
        survey.count += model->parts[p].genomes;
    survey.genomes = allocate(survey.count, sizeof *survey.genomes);
    int status = 0;
    for (size_t p = 0; p < model->part_count && status == 0; p++)
        status = draw_from_part(model, p, &survey, pool, error);
    for (size_t p = 0; p < model->part_count && status == 0; p++) {
        if ((status = seed_part_open(model, p, &survey.part, error)) == 0)
            parallel_for(pool, survey.count, match_probes, &survey);
        seed_part_close(&survey.part);
    }
    set_overlaps(&survey, model->taxonomy->labels);
    for (ProbedGenome *own = survey.genomes; own < survey.genomes + survey.count; own++) {
        if (found)
            collect(own, found);
        molecules_free(&own->probes);
        free(own->flags);
        free(own->found.items);
    }
    free(survey.genomes);
    matchers_free(survey.matchers);
    return status;
}
