#include "lib/seeds/trials.h"

#include <stdlib.h>

#include "lib/dna/mutate.h"

enum {
    MAX_FRAGMENTS = 64000,
    BASES_PER_FRAGMENT = 500, /* a small reference has only so many different reads to give */
    FRAGMENT_BASES = 500,
    BATCH_FRAGMENTS = ADVISER_BATCH / 2, /* each is tried as it is and as another strain */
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
    int taxon;
} Read;

typedef struct {
    const SeedModel *model;
    const Adviser *adviser;
    Matcher **matchers; /* one for each worker */
    Trials *batches;
    uint32_t *sources; /* the genomes that are no host */
    size_t source_count;
} Run;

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

static ReadPair sequence_fragment(Read *read, const char *fragment, size_t length, size_t layout, Random *random) {
    size_t bases = min_size(LAYOUTS[layout].length, length);
    for (size_t mate = 0; mate < LAYOUTS[layout].mates; mate++) {
        memcpy(read->letters[mate], fragment + mate * (length - bases), bases);
        if (mate == 1)
            reverse_complement(read->letters[mate], bases);
        add_sequencing_errors(read->letters[mate], bases, random);
        read->mates[mate] = (Sequence){.bases = read->letters[mate], .length = bases};
    }
    return (ReadPair){read->mates, LAYOUTS[layout].mates, 0};
}

/* Makes two reads of one random fragment: as it is, and as another strain would have it. */
static void draw_reads(const Run *run, Read reads[2], ReadPair pairs[2], Random *random) {
    const Genomes *genomes = &run->model->genomes;
    size_t genome = run->sources[random_below(random, run->source_count)];
    size_t layout = random_below(random, COUNT_OF(LAYOUTS));
    char fragment[FRAGMENT_BASES];
    size_t length = genomes_draw(genomes, genome, FRAGMENT_BASES, random, fragment);
    reads[0].taxon = reads[1].taxon = run->model->taxonomy->labels[genomes->labels[genome]].taxon;
    pairs[0] = sequence_fragment(&reads[0], fragment, length, layout, random);
    make_strain(fragment, length, random);
    pairs[1] = sequence_fragment(&reads[1], fragment, length, layout, random);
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

/* One read while it is tried. Each scene leaves out more than the last, so `matches` only shrinks. */
typedef struct {
    const Run *run;
    Trials *trials;
    Random *random;
    int taxon;
    size_t bases;
    const float *probabilities;
    Match *matches;
    size_t match_count;
    bool advised;
} Case;

static void record(const Case *tried, Scene scene, Question question, const Step *step) {
    const Taxonomy *taxonomy = tried->run->model->taxonomy;
    Trials *trials = tried->trials;
    bool answer = taxon_within(taxonomy, tried->taxon, step->taxon);
    trials->items = grow(trials->items, &trials->capacity, trials->count + 1, sizeof *trials->items);
    Trial *trial = &trials->items[trials->count++];
    *trial = (Trial){question, answer, scene, clade_up_to(taxonomy, tried->taxon, RANK_GENUS), tried->advised, {0}};
    if (question == QUESTION_KNOWN)
        trial->answer &= scene == SCENE_STRAIN;
    memcpy(trial->features, step->features, sizeof trial->features);
}

static void try_scene(Case *tried, Scene scene, Rank left_out_rank) {
    const Taxonomy *taxonomy = tried->run->model->taxonomy;
    int left_out = scene == SCENE_STRAIN ? -1 : clade_up_to(taxonomy, tried->taxon, left_out_rank);
    size_t kept = 0;
    for (size_t i = 0; i < tried->match_count; i++)
        if (left_out < 0 || !taxon_within(taxonomy, taxonomy->labels[tried->matches[i].label].taxon, left_out))
            tried->matches[kept++] = tried->matches[i];
    tried->match_count = kept;
    tried->trials->reads[scene]++;

    Evidence evidence;
    evidence_gather(taxonomy, tried->matches, kept, tried->bases, &evidence);
    if (evidence.step_count == 0 || taxonomy->labels[evidence.label].host)
        return;
    tried->advised = adviser_knows(tried->run->adviser, &evidence);
    if (tried->advised)
        evidence_add_network(taxonomy, tried->probabilities, tried->run->adviser->label_count, left_out, &evidence);
    int species = clade_up_to(taxonomy, evidence.steps[0].taxon, RANK_SPECIES);
    Rank higher = (Rank)(RANK_DOMAIN + random_below(tried->random, RANK_GENUS - RANK_DOMAIN)); /* one stands for all */
    for (const Step *step = evidence.steps; step < evidence.steps + evidence.step_count; step++) {
        Rank rank = taxonomy->taxa[step->taxon].rank;
        if (step->taxon == species && scene != SCENE_NEW_HIGHER)
            record(tried, scene, QUESTION_KNOWN, step);
        if (rank == RANK_GENUS && (scene == SCENE_NEW_SPECIES || scene == SCENE_NEW_GENUS))
            record(tried, scene, QUESTION_GENUS, step);
        if (rank == higher && scene != SCENE_STRAIN)
            record(tried, scene, QUESTION_HIGHER, step);
    }
}

static void run_batch(void *context, size_t batch, int worker) {
    const Run *run = context;
    const Taxonomy *taxonomy = run->model->taxonomy;
    Random random = random_stream(0, batch);
    Read *reads = allocate(ADVISER_BATCH, sizeof *reads);
    ReadPair pairs[ADVISER_BATCH];
    for (size_t i = 0; i < ADVISER_BATCH; i += 2)
        draw_reads(run, reads + i, pairs + i, &random);
    const Adviser *adviser = run->adviser;
    const float *probabilities = adviser ? adviser->ask(adviser->context, pairs, ADVISER_BATCH, worker) : NULL;
    for (size_t i = 0; i < ADVISER_BATCH; i++) {
        Case tried = {run, &run->batches[batch], &random, reads[i].taxon, pair_bases(&pairs[i]), NULL, NULL, 0, false};
        tried.probabilities = adviser ? probabilities + i * adviser->label_count : NULL;
        tried.match_count = matcher_run(run->matchers[worker], &pairs[i], &tried.matches);
        if (i % 2) {
            try_scene(&tried, SCENE_STRAIN, RANK_ROOT);
            continue;
        }
        if (has_sister_species(taxonomy, tried.taxon))
            try_scene(&tried, SCENE_NEW_SPECIES, RANK_SPECIES);
        try_scene(&tried, SCENE_NEW_GENUS, RANK_GENUS);
        try_scene(&tried, SCENE_NEW_HIGHER, (Rank)(RANK_DOMAIN + random_below(&random, RANK_GENUS - RANK_DOMAIN)));
    }
    free(reads);
}

static Trials join_batches(Trials *batches, size_t count) {
    Trials all = {0};
    for (Trials *batch = batches; batch < batches + count; batch++) {
        all.items = grow(all.items, &all.capacity, all.count + batch->count + 1, sizeof *all.items);
        for (size_t i = 0; i < batch->count; i++)
            all.items[all.count++] = batch->items[i];
        for (int scene = 0; scene < SCENE_COUNT; scene++)
            all.reads[scene] += batch->reads[scene];
        free(batch->items);
    }
    return all;
}

Trials trials_run(const SeedModel *model, const Adviser *adviser, Pool *pool) {
    const Genomes *genomes = &model->genomes;
    Run run = {.model = model, .adviser = adviser, .sources = allocate(genomes->count, sizeof *run.sources)};
    size_t bases = 0;
    for (size_t genome = 0; genome < genomes->count; genome++) {
        if (model->taxonomy->labels[genomes->labels[genome]].host)
            continue;
        run.sources[run.source_count++] = (uint32_t)genome;
        bases += genomes->starts[genome + 1] - genomes->starts[genome];
    }
    size_t batches = min_size(bases / BASES_PER_FRAGMENT, MAX_FRAGMENTS) / BATCH_FRAGMENTS;
    run.batches = allocate(batches, sizeof *run.batches);
    run.matchers = allocate((size_t)pool_size(pool), sizeof(Matcher *));
    for (int worker = 0; worker < pool_size(pool); worker++)
        run.matchers[worker] = matcher_create(&model->table, genomes, model->taxonomy->label_count);
    parallel_for(pool, batches, run_batch, &run);
    Trials trials = join_batches(run.batches, batches);
    for (int worker = 0; worker < pool_size(pool); worker++)
        matcher_free(run.matchers[worker]);
    free(run.matchers);
    free(run.batches);
    free(run.sources);
    return trials;
}
