#include "lib/seeds/leave_out.h"

#include <stdlib.h>

#include "lib/seeds/rrna.h"
#include "lib/seeds/simulate.h"

enum { BATCH_FRAGMENTS = 64 };

typedef struct {
    size_t genome; /* within its part */
    Random random;
    int taxon;
    float errors;
    int left_out[NOVELTY_COUNT]; /* a clade for each; -1 where a simulated strain stands in for a real one */
} TriedFragment;

/* Fragment i gave the molecules 2 i and, as another strain, 2 i + 1. */
typedef struct {
    TriedFragment fragments[BATCH_FRAGMENTS];
    size_t count;
    Molecules molecules;
    Findings findings[BATCH_FRAGMENTS][NOVELTY_COUNT];
    Buffer scratch;
    const Taxonomy *taxonomy;
    Observations observations;
} TriedBatch;

typedef struct {
    const SeedModel *model;
    double *shares; /* for each taxon: the fragments to draw from each genome of its label */
    TriedBatch **batches;
    size_t batch_count, batch_capacity, first_new;
    SeedPart part;
    uint64_t *rrna_genes; /* of its genomes that give fragments; first 1 for each of those */
    Matcher **matchers;
} LeaveOut;

/* A genus gets fragments by the root of its number of genomes, or the well-sequenced ones would decide everything. */
static double *share_out(const Taxonomy *taxonomy, size_t fragments) {
    double *genomes = allocate(taxonomy->taxon_count, sizeof *genomes), total = 0;
    double *shares = allocate(taxonomy->taxon_count, sizeof *shares);
    const Label *end = taxonomy->labels + taxonomy->label_count;
    for (const Label *label = taxonomy->labels; label < end; label++)
        genomes[taxon_up_to(taxonomy, label->taxon, RANK_GENUS)] += (double)label->genomes;
    for (const Label *label = taxonomy->labels; label < end; label++) {
        shares[label->taxon] =
            label->host ? 0 : 1 / sqrt(fmax(1, genomes[taxon_up_to(taxonomy, label->taxon, RANK_GENUS)]));
        total += shares[label->taxon] * (double)label->genomes;
    }
    for (size_t t = 0; t < taxonomy->taxon_count; t++)
        shares[t] *= (double)fragments / fmax(1, total);
    free(genomes);
    return shares;
}

static Rank higher_rank(Random *random) {
    return (Rank)(RANK_DOMAIN + random_below(random, RANK_GENUS - RANK_DOMAIN));
}

static void add_fragment(LeaveOut *run, TriedFragment fragment) {
    if (run->batch_count == run->first_new || run->batches[run->batch_count - 1]->count == BATCH_FRAGMENTS) {
        run->batches = grow(run->batches, &run->batch_capacity, run->batch_count + 1, sizeof(TriedBatch *));
        run->batches[run->batch_count] = allocate(1, sizeof(TriedBatch));
        run->batches[run->batch_count++]->taxonomy = run->model->taxonomy;
    }
    TriedBatch *batch = run->batches[run->batch_count - 1];
    const Taxonomy *taxonomy = run->model->taxonomy;
    const int species = fragment.left_out[NEW_SPECIES] = taxon_up_to(taxonomy, fragment.taxon, RANK_SPECIES);
    const bool has_sister_strain = fragment.taxon != species && taxonomy->taxa[species].end > species + 2;
    /* Half are simulated even then, for the strains of a reference may be clones. */
    fragment.left_out[NEW_STRAIN] = has_sister_strain && random_below(&fragment.random, 2) ? fragment.taxon : -1;
    fragment.left_out[NEW_GENUS] = taxon_up_to(taxonomy, fragment.taxon, RANK_GENUS);
    fragment.left_out[NEW_HIGHER] = taxon_up_to(taxonomy, fragment.taxon, higher_rank(&fragment.random));
    batch->fragments[batch->count++] = fragment;
}

static void find_gene(void *context, size_t genome, int worker) {
    (void)worker;
    const LeaveOut *run = context;
    if (run->rrna_genes[genome])
        run->rrna_genes[genome] = find_rrna_gene(&run->part.genomes, genome);
}

static void simulate_batch(void *context, size_t item, int worker) {
    (void)worker;
    const LeaveOut *run = context;
    TriedBatch *batch = run->batches[run->first_new + item];
    for (TriedFragment *fragment = batch->fragments; fragment < batch->fragments + batch->count; fragment++)
        fragment->errors = simulate_molecules(&batch->molecules, &run->part.genomes, fragment->genome,
                                              run->rrna_genes[fragment->genome], &fragment->random);
    molecules_find_seeds(&batch->molecules, run->model->settings.reach);
}

/* A genome's fragments follow from its number, and so not from the part that it is in. */
static void draw_from_part(LeaveOut *run, Pool *pool) {
    const Genomes *genomes = &run->part.genomes;
    run->first_new = run->batch_count;
    run->rrna_genes = allocate(genomes->count, sizeof *run->rrna_genes);
    for (size_t genome = 0; genome < genomes->count; genome++) {
        const int taxon = run->model->taxonomy->labels[genomes->labels[genome]].taxon;
        Random random = random_stream(1, run->part.numbers[genome]);
        size_t left = (size_t)(run->shares[taxon] + random_unit(&random));
        for (run->rrna_genes[genome] = left > 0; left; left--)
            add_fragment(run, (TriedFragment){genome, random_stream(random_next(&random), 0), taxon, 0, {0}});
    }
    parallel_for(pool, genomes->count, find_gene, run);
    parallel_for(pool, run->batch_count - run->first_new, simulate_batch, run);
    free(run->rrna_genes);
}

/* Each novelty leaves out more than the last, so the matches only shrink. */
static void add_matches(void *context, size_t molecule, Match *matches, size_t count) {
    TriedBatch *batch = context;
    const Taxonomy *taxonomy = batch->taxonomy;
    const TriedFragment *fragment = &batch->fragments[molecule / 2];
    Findings *findings = batch->findings[molecule / 2];
    const bool is_simulated = fragment->left_out[NEW_STRAIN] < 0;
    if (molecule % 2 && is_simulated)
        findings_add(&findings[NEW_STRAIN], taxonomy, matches, count, &batch->scratch);
    for (Novelty novelty = is_simulated ? NEW_SPECIES : NEW_STRAIN; molecule % 2 == 0 && novelty < NOVELTY_COUNT;
         novelty++) {
        size_t kept = 0;
        for (size_t i = 0; i < count; i++)
            if (!taxon_within(taxonomy, taxonomy->labels[matches[i].label].taxon, fragment->left_out[novelty]))
                matches[kept++] = matches[i];
        findings_add(&findings[novelty], taxonomy, matches, count = kept, &batch->scratch);
    }
}

static void match_batch(void *context, size_t item, int worker) {
    const LeaveOut *run = context;
    TriedBatch *batch = run->batches[item];
    match_molecules(run->matchers[worker],
                    &(MatchJob){&run->part, batch->taxonomy, &batch->molecules, true, add_matches, batch});
}

static void record(const Taxonomy *taxonomy, const TriedFragment *fragment, Observation observed, const Step *step,
                   Observations *observations) {
    const Taxon *taxon = &taxonomy->taxa[step->taxon];
    const bool inside = taxon_within(taxonomy, fragment->taxon, step->taxon);
    /* A lineage that has a gap at this rank may belong here all the same. */
    const int source = taxon_up_to(taxonomy, fragment->taxon, taxon->rank);
    if (!inside && taxonomy->taxa[source].rank != taxon->rank &&
        taxon_within(taxonomy, step->taxon, taxonomy->taxa[source].parent))
        return;
    observed.answer = inside && (observed.question != QUESTION_KNOWN || observed.novelty == NEW_STRAIN);
    memcpy(observed.features, step->features, sizeof observed.features);
    observations->items = grow(observations->items, &observations->capacity, observations->count + 1, sizeof observed);
    observations->items[observations->count++] = observed;
}

static void observe(const SeedModel *model, TriedFragment *fragment, Novelty novelty, const Findings *findings,
                    Observations *observations) {
    const Taxonomy *taxonomy = model->taxonomy;
    Evidence evidence;
    observations->reads[novelty]++;
    evidence_gather(taxonomy, findings, chance_score(model->bases), &evidence);
    if (evidence.step_count == 0 || evidence.match == &findings->host)
        return;
    const int species = taxon_up_to(taxonomy, evidence.steps[0].taxon, RANK_SPECIES);
    const Rank higher = higher_rank(&fragment->random); /* one stands for all */
    Observation observed = {.novelty = novelty,
                            .source = fragment->left_out[NEW_GENUS],
                            .position = knot_position(evidence.match->bases),
                            .errors = fragment->errors};
    for (const Step *step = evidence.steps; step < evidence.steps + evidence.step_count; step++) {
        const Rank rank = taxonomy->taxa[step->taxon].rank;
        const bool asked[] = {[QUESTION_KNOWN] = step->taxon == species && novelty != NEW_HIGHER,
                              [QUESTION_GENUS] = rank == RANK_GENUS && (novelty == NEW_SPECIES || novelty == NEW_GENUS),
                              [QUESTION_HIGHER] = rank == higher && novelty != NEW_STRAIN};
        for (observed.question = 0; observed.question < QUESTION_COUNT; observed.question++)
            if (asked[observed.question])
                record(taxonomy, fragment, observed, step, observations);
    }
}

static void observe_batch(void *context, size_t item, int worker) {
    (void)worker;
    const LeaveOut *run = context;
    TriedBatch *batch = run->batches[item];
    for (size_t i = 0; i < batch->count; i++)
        for (Novelty novelty = 0; novelty < NOVELTY_COUNT; novelty++)
            if (novelty != NEW_SPECIES || has_sister_species(batch->taxonomy, batch->fragments[i].taxon))
                observe(run->model, &batch->fragments[i], novelty, &batch->findings[i][novelty], &batch->observations);
    molecules_free(&batch->molecules);
    buffer_free(&batch->scratch);
}

static void take_observations(Observations *all, Observations *more) {
    all->items = grow(all->items, &all->capacity, all->count + more->count, sizeof *all->items);
    for (size_t i = 0; i < more->count; i++)
        all->items[all->count++] = more->items[i];
    for (Novelty novelty = 0; novelty < NOVELTY_COUNT; novelty++)
        all->reads[novelty] += more->reads[novelty];
    free(more->items);
}

int leave_out_observe(const SeedModel *model, size_t fragments, Pool *pool, Observations *observations, Error *error) {
    LeaveOut run = {model, share_out(model->taxonomy, fragments), .matchers = matchers_create(pool)};
    int status = 0;
    for (size_t p = 0; p < model->part_count && status == 0; p++) {
        if ((status = seed_part_open_genomes(model, p, &run.part, error)) == 0)
            draw_from_part(&run, pool);
        seed_part_close(&run.part);
    }
    for (size_t p = 0; p < model->part_count && status == 0; p++) {
        if ((status = seed_part_open(model, p, &run.part, error)) == 0)
            parallel_for(pool, run.batch_count, match_batch, &run);
        seed_part_close(&run.part);
    }
    *observations = (Observations){0};
    parallel_for(pool, run.batch_count, observe_batch, &run);
    for (size_t b = 0; b < run.batch_count; b++) {
        take_observations(observations, &run.batches[b]->observations);
        free(run.batches[b]);
    }
    matchers_free(run.matchers);
    free((void *)run.batches);
    free(run.shares);
    return status;
}
