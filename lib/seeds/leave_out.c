#include "lib/seeds/leave_out.h"

#include <stdlib.h>

#include "lib/dna/mutate.h"

enum {
    MAX_FRAGMENTS = 64000,
    BASES_PER_FRAGMENT = 500, /* a small reference has only so many different reads to give */
    FRAGMENT_BASES = 500,
    BATCH_FRAGMENTS = 32, /* each is tried as it is and as another strain */
};

/* Mostly the commonest layout, with enough of the others to fit the effect of length. */
static const struct {
    size_t length, mates;
} LAYOUTS[] = {{150, 2}, {150, 2}, {150, 2}, {150, 2}, {250, 2}, {100, 2}, {150, 1}, {75, 1}};

/* Most genes of another strain differ by a few percent at most. Some reads run into a gene that was swapped for a
 * distant version, and some out of what the strains share, or into an adapter. */
static const double STRAIN_MEAN_DIVERGENCE = 0.02, SWAPPED_SHARE = 0.15, SWAPPED_MAX_DIVERGENCE = 0.2;
static const double PARTIAL_SHARE = 0.1, WOBBLE_SHARE = 0.5;

typedef struct {
    char letters[2][FRAGMENT_BASES];
    Sequence mates[2];
    ReadPair pair;
    int taxon;
} SimulatedPair;

typedef struct {
    const SeedModel *model;
    Matchers *matchers;
    Observations *batches;
    uint32_t *sources; /* the genomes that are no host */
    size_t source_count;
} LeaveOut;

static void make_strain(char *fragment, size_t length, Random *random) {
    mutate_bases(fragment, length, -STRAIN_MEAN_DIVERGENCE * log(1.0 - random_unit(random)), WOBBLE_SHARE, random);
    if (random_unit(random) < SWAPPED_SHARE) {
        size_t kept = random_below(random, length);
        mutate_bases(fragment + kept, length - kept, SWAPPED_MAX_DIVERGENCE * random_unit(random), WOBBLE_SHARE,
                     random);
    }
    if (random_unit(random) < PARTIAL_SHARE)
        for (size_t i = random_below(random, length); i < length; i++)
            fragment[i] = "ACGT"[random_below(random, 4)];
}

static void sequence_fragment(SimulatedPair *read, const char *fragment, size_t length, size_t layout, Random *random) {
    size_t bases = min_size(LAYOUTS[layout].length, length);
    for (size_t mate = 0; mate < LAYOUTS[layout].mates; mate++) {
        memcpy(read->letters[mate], fragment + mate * (length - bases), bases);
        if (mate == 1)
            reverse_complement(read->letters[mate], bases);
        add_sequencing_errors(read->letters[mate], bases, random);
        read->mates[mate] = (Sequence){.bases = read->letters[mate], .length = bases};
    }
    read->pair = (ReadPair){read->mates, LAYOUTS[layout].mates, 0};
}

/* Makes two reads of one random fragment: as it is, and as another strain would have it. */
static void draw_reads(const LeaveOut *run, SimulatedPair reads[2], Random *random) {
    const Genomes *genomes = &run->model->genomes;
    size_t genome = run->sources[random_below(random, run->source_count)];
    size_t layout = random_below(random, COUNT_OF(LAYOUTS));
    char fragment[FRAGMENT_BASES];
    size_t length = genomes_draw(genomes, genome, FRAGMENT_BASES, random, fragment);
    reads[0].taxon = reads[1].taxon = run->model->taxonomy->labels[genomes->labels[genome]].taxon;
    sequence_fragment(&reads[0], fragment, length, layout, random);
    make_strain(fragment, length, random);
    sequence_fragment(&reads[1], fragment, length, layout, random);
}

/* The highest taxon above this one, or itself, whose rank is `rank` or lower. */
static int clade_up_to(const Taxonomy *taxonomy, int taxon, Rank rank) {
    while (taxonomy->taxa[taxonomy->taxa[taxon].parent].rank >= rank)
        taxon = taxonomy->taxa[taxon].parent;
    return taxon;
}

/* Whether the taxon's genus holds more than the taxon's species. */
static bool has_sister_species(const Taxonomy *taxonomy, int taxon) {
    int species = clade_up_to(taxonomy, taxon, RANK_SPECIES), genus = clade_up_to(taxonomy, taxon, RANK_GENUS);
    return taxonomy->taxa[genus].end - genus > taxonomy->taxa[species].end - species + 1;
}

/* One read while it is tried. Each novelty leaves out more than the last, so `matches` only shrinks. */
typedef struct {
    const LeaveOut *run;
    Observations *observations;
    Random *random;
    int taxon;
    size_t bases;
    Match *matches;
    size_t match_count;
} ObservedRead;

static void record(const ObservedRead *tried, Novelty novelty, Question question, const Step *step) {
    const Taxonomy *taxonomy = tried->run->model->taxonomy;
    Observations *observations = tried->observations;
    bool answer = taxon_within(taxonomy, tried->taxon, step->taxon);
    observations->items =
        grow(observations->items, &observations->capacity, observations->count + 1, sizeof *observations->items);
    Observation *observed = &observations->items[observations->count++];
    *observed = (Observation){question, answer, novelty, clade_up_to(taxonomy, tried->taxon, RANK_GENUS), {0}};
    if (question == QUESTION_KNOWN)
        observed->answer &= novelty == NEW_STRAIN;
    memcpy(observed->features, step->features, sizeof observed->features);
}

static void try_novelty(ObservedRead *tried, Novelty novelty, Rank left_out_rank) {
    const Taxonomy *taxonomy = tried->run->model->taxonomy;
    int left_out = novelty == NEW_STRAIN ? -1 : clade_up_to(taxonomy, tried->taxon, left_out_rank);
    size_t kept = 0;
    for (size_t i = 0; i < tried->match_count; i++)
        if (left_out < 0 || !taxon_within(taxonomy, taxonomy->labels[tried->matches[i].label].taxon, left_out))
            tried->matches[kept++] = tried->matches[i];
    tried->match_count = kept;
    tried->observations->reads[novelty]++;

    Evidence evidence;
    evidence_gather(taxonomy, tried->matches, kept, tried->bases, &evidence);
    if (evidence.step_count == 0 || taxonomy->labels[evidence.label].host)
        return;
    int species = clade_up_to(taxonomy, evidence.steps[0].taxon, RANK_SPECIES);
    Rank higher = (Rank)(RANK_DOMAIN + random_below(tried->random, RANK_GENUS - RANK_DOMAIN)); /* one stands for all */
    for (const Step *step = evidence.steps; step < evidence.steps + evidence.step_count; step++) {
        Rank rank = taxonomy->taxa[step->taxon].rank;
        if (step->taxon == species && novelty != NEW_HIGHER)
            record(tried, novelty, QUESTION_KNOWN, step);
        if (rank == RANK_GENUS && (novelty == NEW_SPECIES || novelty == NEW_GENUS))
            record(tried, novelty, QUESTION_GENUS, step);
        if (rank == higher && novelty != NEW_STRAIN)
            record(tried, novelty, QUESTION_HIGHER, step);
    }
}

static void run_batch(void *context, size_t batch, int worker) {
    const LeaveOut *run = context;
    const Taxonomy *taxonomy = run->model->taxonomy;
    Random random = random_stream(0, batch);
    SimulatedPair reads[2 * BATCH_FRAGMENTS];
    for (size_t i = 0; i < COUNT_OF(reads); i += 2)
        draw_reads(run, reads + i, &random);
    for (size_t i = 0; i < COUNT_OF(reads); i++) {
        ObservedRead tried = {run, &run->batches[batch], &random, reads[i].taxon, .bases = pair_bases(&reads[i].pair)};
        tried.match_count = match_read(run->matchers, worker, &reads[i].pair, &tried.matches);
        if (i % 2) {
            try_novelty(&tried, NEW_STRAIN, RANK_ROOT);
            continue;
        }
        if (has_sister_species(taxonomy, tried.taxon))
            try_novelty(&tried, NEW_SPECIES, RANK_SPECIES);
        try_novelty(&tried, NEW_GENUS, RANK_GENUS);
        try_novelty(&tried, NEW_HIGHER, (Rank)(RANK_DOMAIN + random_below(&random, RANK_GENUS - RANK_DOMAIN)));
    }
}

static Observations join_batches(Observations *batches, size_t count) {
    Observations all = {0};
    for (Observations *batch = batches; batch < batches + count; batch++) {
        all.items = grow(all.items, &all.capacity, all.count + batch->count + 1, sizeof *all.items);
        for (size_t i = 0; i < batch->count; i++)
            all.items[all.count++] = batch->items[i];
        for (int novelty = 0; novelty < NOVELTY_COUNT; novelty++)
            all.reads[novelty] += batch->reads[novelty];
        free(batch->items);
    }
    return all;
}

Observations leave_out_observe(const SeedModel *model, Pool *pool) {
    const Genomes *genomes = &model->genomes;
    LeaveOut run = {.model = model, .sources = allocate(genomes->count, sizeof *run.sources)};
    size_t bases = 0;
    for (size_t genome = 0; genome < genomes->count; genome++) {
        if (model->taxonomy->labels[genomes->labels[genome]].host)
            continue;
        run.sources[run.source_count++] = (uint32_t)genome;
        bases += genomes_length(genomes, genome);
    }
    size_t batches = min_size(bases / BASES_PER_FRAGMENT, MAX_FRAGMENTS) / BATCH_FRAGMENTS;
    run.batches = allocate(batches, sizeof *run.batches);
    run.matchers = matchers_create(&model->table, genomes, model->taxonomy->label_count, pool);
    parallel_for(pool, batches, run_batch, &run);
    Observations observations = join_batches(run.batches, batches);
    matchers_free(run.matchers);
    free(run.batches);
    free(run.sources);
    return observations;
}
