/* The bounds here are choices, made on `make bench BENCH=abundance ONLY=development`, which holds no query genome. */
#include "lib/taxa/presence.h"

#include <math.h>
#include <stdlib.h>

/* A few reads of a plasmid or a transposon hardly meet, but lie in few regions. */
enum { REGION_BASES = 30000 };
enum { FEWEST_SHORT_LOCI = 8, FEWEST_LONG_LOCI = 4 };
/* The share of a genome's distinctive part that any strain has, and has closely. */
static const double LEAST_BREADTH = 0.3;
/* No other species matches so much of a genome exactly, however deep it is. */
static const double EXACT_BREADTH = 0.7;
/* Another species of the genus lends a genome so many loci for each of its own: by what they exchange, and more by
 * what resembles the genome anyway. An unknown one lends the first. */
static const double LENT_LOCI = 0.015, LENT_PER_RESEMBLANCE = 0.3;
/* A strain's reads diverge by up to so many times their median, and so much more. */
static const double CUTOFF_PER_MEDIAN = 2.5, LEAST_CUTOFF = 0.04;

enum { FEWEST_AMPLICONS = 3, AMPLICONS_TO_TELL_ERRORS = 10, FEWEST_IN_AMPLICON_SAMPLE = 20 };
static const double AMPLICON_SHARE = 0.5;
/* As shares of the error rate: how many more one species' gene may draw than another's, and one read than most. */
static const double ERRORS_BY_GENE = 0.4, ERRORS_BY_READ = 0.75;

double amplicon_species_bound(const Profile *profile) {
    const double in_16s_genes = 0.013;
    return (1 + ERRORS_BY_GENE) * profile->error_rate + in_16s_genes;
}

double fewest_loci(double read_length) {
    return read_length < LONG_READ_BASES ? FEWEST_SHORT_LOCI : FEWEST_LONG_LOCI;
}

Overlap clade_overlap(const Taxonomy *taxonomy, int clade) {
    Overlap sum = {0};
    float labels = 0;
    for (int t = clade; t < taxonomy->taxa[clade].end; t++) {
        if (taxonomy->taxa[t].label < 0)
            continue;
        const Overlap *own = &taxonomy->labels[taxonomy->taxa[t].label].overlap;
        sum = (Overlap){sum.label_ties + own->label_ties, sum.species_ties + own->species_ties,
                        sum.resemblance + own->resemblance};
        labels++;
    }
    return (Overlap){sum.label_ties / labels, sum.species_ties / labels, sum.resemblance / labels};
}

double tied_share(double of_probes, double read_length) {
    const double most = 0.999;
    return fmin(most, pow(of_probes, fmax(1, read_length) / PROBE_BASES));
}

/* The reads below a cutoff, of calls that are at least so deep. */
static Grade reads_below(const Grade grades[][GRADES], CallDepth shallowest, double cutoff) {
    Grade sum = {0};
    for (CallDepth depth = 0; depth <= shallowest; depth++)
        for (size_t i = 0; i < GRADES && (double)i * GRADE_WIDTH < cutoff; i++) {
            sum.reads += grades[depth][i].reads;
            sum.steps += grades[depth][i].steps;
        }
    return sum;
}

static double mean_of(Grade sum) {
    return sum.reads ? (double)sum.steps / CONFIDENCE_STEPS / (double)sum.reads : 0;
}

/* The mean of the grade that holds the median of the reads below a cutoff. */
static double median_below(const Grade grades[][GRADES], double cutoff) {
    const uint64_t reads = reads_below(grades, CALLED_HIGHER, cutoff).reads;
    Grade before = {0}, so_far = {0};
    for (size_t i = 0; 2 * so_far.reads < reads; i++) {
        before = so_far;
        so_far = reads_below(grades, CALLED_HIGHER, ((double)i + 0.5) * GRADE_WIDTH);
    }
    return mean_of((Grade){so_far.reads - before.reads, so_far.steps - before.steps});
}

/* A relative's reads grow fewer towards identity, in its conserved genes too. A strain's stand out from that slope: as
 * a whole or, beside a deeper relative, among the most exact. */
static bool is_close_enough(const Spread *spread) {
    const double exact = spread->likeness[LIKE_EXACT], close = spread->likeness[LIKE_CLOSE];
    const double near = spread->likeness[LIKE_NEAR];
    return exact + close > near + sqrt(exact + close + near) || exact > close + 2 * sqrt(exact + close) ||
           spread->with_exact > EXACT_BREADTH * spread->loci;
}

static bool is_few(const Spread *spread, double read_length) {
    return spread->occupied < fmin(fewest_loci(read_length), LEAST_BREADTH * spread->loci);
}

typedef struct {
    Spread spread, regions;
    double read_length;
} SpeciesReads;

/* `other` is the most loci of another species of the genus, and `kin` those of its unknown ones. */
static Presence judge_shotgun(const Taxonomy *taxonomy, int species, const SpeciesReads *own, double other,
                              double kin) {
    const Overlap overlap = clade_overlap(taxonomy, species);
    const Spread *spread = &own->spread;
    const double share = LEAST_BREADTH * (1 - tied_share(overlap.species_ties, own->read_length));
    if (!spread_is_even(spread, share) || !spread_is_even(&own->regions, 2 * share))
        return VERDICT_LOW_BREADTH;
    if (spread->likeness[LIKE_NEAR] >= fewest_loci(own->read_length) && !is_close_enough(spread))
        return VERDICT_LOW_IDENTITY;
    if (is_few(spread, own->read_length) || is_few(&own->regions, own->read_length))
        return VERDICT_FEW_READS;
    if (!is_close_enough(spread) && spread->likeness[LIKE_NEAR] > 0)
        return VERDICT_LOW_IDENTITY;
    /* A long read spans many genes, and so seldom resembles another species all along. */
    const double resemblance = pow(overlap.resemblance, sqrt(own->read_length / PROBE_BASES));
    const double lent = (LENT_LOCI + LENT_PER_RESEMBLANCE * resemblance) * fmin(other, spread->loci) +
                        LENT_LOCI * fmin(kin, spread->loci);
    return spread->occupied < fmin(lent, LEAST_BREADTH * spread->loci) ? VERDICT_OVERSHADOWED : VERDICT_PRESENT;
}

/* All reads have about the same errors, so a species' own differ from it about as little as the best species' do. */
static Presence judge_amplicons(const Profile *profile, int species, const LabelTally *sum) {
    if (median_below(sum->grades[BY_DIFFERENCES], 1) > amplicon_species_bound(profile))
        return VERDICT_LOW_IDENTITY;
    return profile->taxa[species].called < FEWEST_AMPLICONS ? VERDICT_FEW_READS : VERDICT_PRESENT;
}

/* The differences of the species whose reads have the fewest, among those with enough reads to tell. */
static double amplicon_error_rate(const Profile *profile, const Tally *tally, LabelTally *sum) {
    double lowest = INFINITY;
    for (int t = 1; t < (int)profile->taxonomy->taxon_count; t++) {
        if (!is_called_species(profile, t) || profile->taxa[t].called < AMPLICONS_TO_TELL_ERRORS)
            continue;
        tally_clade(tally, t, sum);
        lowest = fmin(lowest, median_below(sum->grades[BY_DIFFERENCES], 1));
    }
    return isinf(lowest) ? 0 : lowest;
}

static Library library_of(const Profile *profile, const Tally *tally) {
    const uint64_t reads = profile_guest_reads(profile);
    const uint64_t on_spots = coverage_reads_on_spots(tally->coverage);
    const bool is_amplicon = on_spots >= FEWEST_IN_AMPLICON_SAMPLE && (double)on_spots > AMPLICON_SHARE * (double)reads;
    return is_amplicon ? LIBRARY_AMPLICON : LIBRARY_SHOTGUN;
}

/* Sets the cutoff and the footprint. A species that fails is described by all its called reads. */
static void describe_species(Profile *profile, int species, const LabelTally *sum, const Spread *spread) {
    Abundance *own = &profile->taxa[species];
    const Grade(*grades)[GRADES] = sum->grades[profile_measure(profile)];
    own->read_length = mean_length(sum);
    own->cutoff = 1;
    if (own->verdict == VERDICT_PRESENT && profile->library == LIBRARY_AMPLICON)
        own->cutoff = amplicon_species_bound(profile) + ERRORS_BY_READ * profile->error_rate;
    else if (own->verdict == VERDICT_PRESENT)
        own->cutoff = LEAST_CUTOFF + CUTOFF_PER_MEDIAN * median_below(grades, 2 * LEAST_CUTOFF);
    const Grade reads = reads_below(grades, CALLED_SPECIES, own->cutoff);
    const double depth = (double)reads.reads * mean_length(sum) / own->genome_size;
    own->footprint = (Footprint){reads.reads > 0, depth, spread_breadth(spread, depth),
                                 fmin(1, 1 - mean_of(reads) + profile->error_rate)};
}

/* `genus` may be a species that has none. */
static void judge_genus(Profile *profile, const Tally *tally, int genus, LabelTally *sum) {
    const int end = profile->taxonomy->taxa[genus].end;
    SpeciesReads *species = allocate((size_t)(end - genus), sizeof *species);
    double most = 0, second = 0;
    for (int t = genus; t < end; t++) {
        if (!is_called_species(profile, t))
            continue;
        tally_clade(tally, t, sum);
        SpeciesReads *own = &species[t - genus];
        *own = (SpeciesReads){coverage_spread(tally->coverage, t, FOR_SPECIES, mean_length(sum) / 2),
                              coverage_spread(tally->coverage, t, FOR_SPECIES, REGION_BASES), mean_length(sum)};
        second = fmax(second, fmin(most, own->spread.occupied));
        most = fmax(most, own->spread.occupied);
    }
    tally_clade(tally, genus, sum);
    const double kin = coverage_spread(tally->coverage, genus, FOR_GENUS, mean_length(sum) / 2).occupied;
    for (int t = genus; t < end; t++) {
        if (!is_called_species(profile, t))
            continue;
        const SpeciesReads *own = &species[t - genus];
        tally_clade(tally, t, sum);
        if (profile->library == LIBRARY_AMPLICON)
            profile->taxa[t].verdict = judge_amplicons(profile, t, sum);
        else if (profile->library == LIBRARY_SHOTGUN)
            profile->taxa[t].verdict =
                judge_shotgun(profile->taxonomy, t, own, own->spread.occupied == most ? second : most, kin);
        describe_species(profile, t, sum, &own->spread);
    }
    free(species);
}

void judge_presence(Profile *profile, const Tally *tally, bool test) {
    const Taxon *taxa = profile->taxonomy->taxa;
    LabelTally *sum = allocate(1, sizeof *sum);
    profile->library = test && tally->tables_with_places ? library_of(profile, tally) : LIBRARY_UNTESTED;
    if (profile->library == LIBRARY_AMPLICON)
        profile->error_rate = amplicon_error_rate(profile, tally, sum);
    for (int t = 1; t < (int)profile->taxonomy->taxon_count; t = taxa[t].rank >= RANK_GENUS ? taxa[t].end : t + 1)
        if (taxa[t].rank >= RANK_GENUS && taxa[t].rank <= RANK_SPECIES && profile->taxa[t].called)
            judge_genus(profile, tally, t, sum);
    free(sum);
}
