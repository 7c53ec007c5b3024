/* The numbers here are choices, made as those of presence.c were. */
#include "lib/taxa/claims.h"

#include <math.h>
#include <stdlib.h>

#include "lib/taxa/presence.h"

/* For each read of its own, a species may take so many close ones that went to its genus or its sisters: some always,
 * and more by what ties with them or resembles them. */
static const double STRAYS = 0.03, STRAYS_PER_TIE = 2, STRAYS_PER_RESEMBLANCE = 0.5;
/* It also leaves distant reads in its genus, the more the further it is from its genome. Any organism leaves some in
 * its family. */
static const double TRAIL = 0.04, TRAIL_PER_DIVERGENCE = 4, TRAIL_IN_FAMILY = 0.05;
/* Of an unknown species' reads that align to a clade, at least so many are called to it, over so much of a genome. */
static const double LEAST_SHORT_CALLED = 0.1, LEAST_LONG_CALLED = 0.18, LEAST_KIN_BREADTH = 0.15;
/* With so many called, it is of the genus for sure. */
static const double SURELY_CALLED = 0.35;
/* The share of its reads that align there at all: the first if none are called, and the second more if all are. */
static const double ALIGNED_OF_DISTANT = 0.4, ALIGNED_PER_CALLED = 0.5;
/* Reads that are closer are a known species' that cannot be told from its twin. */
static const double TWIN_DIVERGENCE = 0.025;
enum { KIN_LOCI_PER_SPECIES_LOCUS = 2 };

/* The reads in a clade that no species has taken. */
typedef struct {
    double called; /* to the genus or below */
    double close;  /* those of them that a species could take */
    double piled;  /* those of them that a species has in too few places */
    double called_to_family, aligned;
    double explained; /* the reads of the clade's organisms */
    Spread spread;    /* for a family: of its genera that have no organism */
    /* The label that has most of them: */
    int nearest;
    double nearest_reads, nearest_divergence;
    double all_reads, all_bases; /* taken or not */
} Leftover;

typedef struct {
    Profile *profile;
    const Tally *tally;
    double *claims;
} Claiming;

static bool passes(const Profile *profile, int taxon) {
    return is_called_species(profile, taxon) && !has_failed(&profile->taxa[taxon]);
}

static void add_leftover(Leftover *sum, const Leftover *part) {
    if (part->nearest_reads > sum->nearest_reads) {
        sum->nearest = part->nearest;
        sum->nearest_reads = part->nearest_reads;
        sum->nearest_divergence = part->nearest_divergence;
    }
    sum->called += part->called;
    sum->close += part->close;
    sum->piled += part->piled;
    sum->called_to_family += part->called_to_family;
    sum->aligned += part->aligned;
    sum->explained += part->explained;
    sum->spread.loci = fmax(sum->spread.loci, part->spread.loci);
    sum->spread.occupied += part->spread.occupied;
    sum->spread.repeated += part->spread.repeated;
    sum->all_reads += part->all_reads;
    sum->all_bases += part->all_bases;
}

/* Adds a label's own reads to its species' claim, unless that is NULL. An amplicon is its best label's, however it was
 * called. `taken` is the share of the close ones that species take. */
static Leftover label_leftover(const Profile *profile, int label, const LabelTally *reads, double taken,
                               double *claim) {
    const int species = label_species(profile->taxonomy, label);
    const double cutoff = passes(profile, species) ? profile->taxa[species].cutoff : 0;
    const bool is_amplicon = profile->library == LIBRARY_AMPLICON;
    Leftover left = {.nearest = label, .all_reads = (double)reads->reads, .all_bases = (double)reads->bases};
    double divergence = 0;
    for (CallDepth depth = 0; depth < CALL_DEPTH_COUNT; depth++)
        for (size_t i = 0; i < GRADES; i++) {
            const Grade *grade = &reads->grades[profile_measure(profile)][depth][i];
            const double lowest = (double)i * GRADE_WIDTH, count = (double)grade->reads;
            if (lowest < cutoff && (depth == CALLED_SPECIES || is_amplicon)) {
                if (claim)
                    *claim += count;
                continue;
            }
            const bool is_close = depth <= CALLED_GENUS && likeness_of(lowest + GRADE_WIDTH / 2) <= LIKE_CLOSE;
            const double share = is_close ? 1 - taken : 1;
            left.close += is_close ? share * count : 0;
            left.called += depth <= CALLED_GENUS ? share * count : 0;
            left.called_to_family += depth == CALLED_FAMILY ? count : 0;
            left.aligned += share * count;
            divergence += share * (double)grade->steps / CONFIDENCE_STEPS;
        }
    left.piled = profile->taxa[species].verdict == VERDICT_LOW_BREADTH ? left.close : 0;
    left.nearest_reads = left.aligned;
    left.nearest_divergence = left.aligned > 0 ? divergence / left.aligned : 0;
    return left;
}

static Leftover genus_leftover(const Claiming *work, int genus, double taken, bool claiming) {
    const Taxonomy *taxonomy = work->profile->taxonomy;
    Leftover sum = {0};
    for (int t = genus; t < taxonomy->taxa[genus].end; t++) {
        const int label = taxonomy->taxa[t].label;
        if (label < 0 || !work->tally->counts.labels[label])
            continue;
        double *claim = claiming ? &work->claims[taxon_up_to(taxonomy, t, RANK_SPECIES)] : NULL;
        const Leftover own = label_leftover(work->profile, label, work->tally->counts.labels[label], taken, claim);
        add_leftover(&sum, &own);
    }
    return sum;
}

static double read_length(const Leftover *left) {
    return left->all_reads > 0 ? left->all_bases / left->all_reads : 0;
}

static double strays_per_read(const Profile *profile, int species, double length) {
    const Overlap overlap = clade_overlap(profile->taxonomy, species);
    const double tied = tied_share(overlap.species_ties, length);
    return STRAYS + STRAYS_PER_TIE * tied / (1 - tied) + STRAYS_PER_RESEMBLANCE * overlap.resemblance;
}

static double trail_per_read(const Profile *profile, int species, double length) {
    (void)length;
    return TRAIL + TRAIL_PER_DIVERGENCE * (1 - profile->taxa[species].footprint.identity);
}

typedef double Allowance(const Profile *profile, int species, double length);

static double allowed_reads(const Claiming *work, int genus, Allowance *allowance, double length) {
    double reads = 0;
    for (int t = genus; t < work->profile->taxonomy->taxa[genus].end; t++)
        reads += passes(work->profile, t) ? work->claims[t] * allowance(work->profile, t, length) : 0;
    return reads;
}

/* Shares up to `reads` among the genus's species by their allowances, and returns how many. */
static double share_out(const Claiming *work, int genus, Allowance *allowance, double length, double reads) {
    const double allowed = allowed_reads(work, genus, allowance, length);
    for (int t = genus; allowed > 0 && t < work->profile->taxonomy->taxa[genus].end; t++)
        if (passes(work->profile, t))
            work->claims[t] *= 1 + allowance(work->profile, t, length) * fmin(1, reads / allowed);
    return fmin(reads, allowed);
}

/* Whether the reads that are called to a clade, beyond the trail of its known organisms, stand for another. */
static bool is_organism(const Profile *profile, const Leftover *left, double called, double trail) {
    const double fewest = KIN_LOCI_PER_SPECIES_LOCUS * fewest_loci(read_length(left));
    const double least_called = read_length(left) < LONG_READ_BASES ? LEAST_SHORT_CALLED : LEAST_LONG_CALLED;
    if (called - trail < fewest || called - trail < least_called * (left->aligned - trail) || 2 * left->piled > called)
        return false;
    return profile->library == LIBRARY_AMPLICON ||
           (left->spread.occupied >= fmin(fewest, LEAST_KIN_BREADTH * left->spread.loci) &&
            spread_is_even(&left->spread, LEAST_KIN_BREADTH));
}

static void claim_unknown(Profile *profile, int clade, const Leftover *left, double called, double trail) {
    const double aligned = left->aligned - trail;
    const double found = ALIGNED_OF_DISTANT + ALIGNED_PER_CALLED * (called - trail) / aligned;
    const double reads = profile->library == LIBRARY_AMPLICON ? called - trail : aligned / found;
    const double size = profile->taxa[profile->taxonomy->labels[left->nearest].taxon].genome_size;
    const double depth = reads * read_length(left) / size;
    const double breadth = spread_breadth(&left->spread, depth * called / reads);
    profile->taxa[clade].unknown =
        (UnknownSpecies){reads, .footprint = {true, depth, breadth, 1 - left->nearest_divergence + profile->error_rate},
                         .nearest = left->nearest};
}

/* A genus, or a species that has none, once its species have taken their own reads and their strays. */
typedef struct {
    Leftover left;
    double trail;
    bool has_other; /* another organism */
    bool is_sure;   /* whatever the other genera hold */
} GenusCase;

static GenusCase weigh_genus(const Claiming *work, int genus) {
    const Leftover whole = genus_leftover(work, genus, 0, true);
    const double length = read_length(&whole), strays = share_out(work, genus, strays_per_read, length, whole.close);
    GenusCase own = {.left = genus_leftover(work, genus, strays > 0 ? strays / whole.close : 0, false),
                     .trail = allowed_reads(work, genus, trail_per_read, length)};
    own.left.spread = coverage_spread(work->tally->coverage, genus, FOR_GENUS, length / 2);
    own.has_other =
        work->profile->library != LIBRARY_UNTESTED && is_organism(work->profile, &own.left, own.left.called, own.trail);
    own.is_sure = own.has_other && own.left.called - own.trail >= SURELY_CALLED * (own.left.aligned - own.trail);
    return own;
}

/* Returns what is left for the family. */
static Leftover settle_genus(const Claiming *work, int genus, GenusCase own) {
    Profile *profile = work->profile;
    Abundance *taxon = &profile->taxa[genus];
    const double length = read_length(&own.left);
    const double twins = profile->library == LIBRARY_AMPLICON ? amplicon_species_bound(profile) : TWIN_DIVERGENCE;
    if (!own.has_other)
        share_out(work, genus, trail_per_read, length, own.left.called);
    else if (own.left.nearest_divergence > twins)
        claim_unknown(profile, genus, &own.left, own.left.called, own.trail);
    double explained = own.has_other ? fmax(taxon->unknown.reads, own.left.called) : 0;
    for (int t = genus; t < profile->taxonomy->taxa[genus].end; t++)
        explained += work->claims[t];
    if (profile->library == LIBRARY_SHOTGUN && profile->taxonomy->taxa[genus].rank == RANK_GENUS)
        taxon->verdict = explained > 0 ? VERDICT_PRESENT : VERDICT_UNRESOLVED;
    if (explained > 0)
        return (Leftover){.explained = explained};
    own.left.spread = coverage_spread(work->tally->coverage, genus, FOR_FAMILY, length / 2);
    return own.left;
}

static bool is_genus_or_lower(const Taxon *taxon) {
    return taxon->rank >= RANK_GENUS && taxon->rank != RANK_HOST;
}

/* An organism between a family's genera has reads in each. So a genus that is not sure of one gets it only if it has
 * most of the family's doubtful reads. */
static Leftover claim_genera(const Claiming *work, int clade) {
    const Taxon *taxa = work->profile->taxonomy->taxa;
    GenusCase *cases = NULL;
    size_t count = 0, capacity = 0;
    double doubtful = 0;
    for (int child = clade + 1; child < taxa[clade].end; child = taxa[child].end)
        if (is_genus_or_lower(&taxa[child])) {
            cases = grow(cases, &capacity, count + 1, sizeof *cases);
            const GenusCase own = cases[count++] = weigh_genus(work, child);
            doubtful += own.is_sure ? 0 : fmax(0, own.left.aligned - own.trail);
        }
    Leftover left = {0};
    for (int child = clade + 1, i = 0; (size_t)i < count; child = taxa[child].end)
        if (is_genus_or_lower(&taxa[child])) {
            GenusCase own = cases[i++];
            own.has_other &=
                own.is_sure || taxa[clade].rank != RANK_FAMILY || 2 * (own.left.aligned - own.trail) >= doubtful;
            const Leftover below = settle_genus(work, child, own);
            add_leftover(&left, &below);
        }
    free(cases);
    return left;
}

static void claim_clade(const Claiming *work, int clade) {
    Profile *profile = work->profile;
    const Leftover left = claim_genera(work, clade);
    const double called = left.called + left.called_to_family, trail = TRAIL_IN_FAMILY * left.explained;
    if (profile->taxonomy->taxa[clade].rank == RANK_FAMILY && profile->library == LIBRARY_SHOTGUN &&
        left.nearest_divergence > TWIN_DIVERGENCE && is_organism(profile, &left, called, trail))
        claim_unknown(profile, clade, &left, called, trail);
}

/* Without places, nothing tells a genus's ties from an unknown species' reads. Its species get all of them if they have
 * as many of their own, and otherwise the fewer, the more there are. */
static double claim_without_places(const Profile *profile, int species) {
    const int parent = profile->taxonomy->taxa[species].parent;
    const double vague = (double)profile->taxa[parent].direct, sure = (double)profile->taxa[parent].called - vague;
    const Taxon *above = &profile->taxonomy->taxa[parent];
    const double share =
        above->rank == RANK_GENUS && above->label < 0 && vague > 0 ? fmin(vague / sure, sure / vague) : 0;
    return (double)profile->taxa[species].called * (1 + share);
}

void find_claims(Profile *profile, const Tally *tally, double *claims) {
    for (int t = 0; t < (int)profile->taxonomy->taxon_count; t++)
        if (tally->tables_with_places && profile->taxonomy->taxa[t].rank < RANK_GENUS && profile->taxa[t].called)
            claim_clade(&(Claiming){profile, tally, claims}, t);
        else if (!tally->tables_with_places && passes(profile, t))
            claims[t] = claim_without_places(profile, t);
}
