#include "lib/taxa/profile.h"

#include <math.h>
#include <stdlib.h>

#include "lib/taxa/claims.h"
#include "lib/taxa/matrix.h"
#include "lib/taxa/presence.h"
#include "lib/taxa/strains.h"

const char *const LIBRARY_NAMES[LIBRARY_COUNT] = {"shotgun", "amplicon", "untested"};
const char *const VERDICT_NAMES[VERDICT_COUNT] = {
    "", "present", "unknown", "few_reads", "low_breadth", "low_identity", "overshadowed", "unresolved"};

static void find_genome_sizes(Profile *profile) {
    const Taxonomy *taxonomy = profile->taxonomy;
    Abundance *taxa = profile->taxa;
    size_t *sized = allocate(taxonomy->taxon_count, sizeof *sized);
    for (size_t i = 0; i < taxonomy->label_count; i++) {
        const Label *label = &taxonomy->labels[i];
        if (label->host || !label->genomes || !label->bases)
            continue;
        for (int t = label->taxon; t >= 0; t = taxonomy->taxa[t].parent) {
            taxa[t].genome_size += (double)label->bases / (double)label->genomes;
            sized[t]++;
        }
    }
    profile->has_sizes = sized[ROOT_TAXON] > 0;
    for (size_t t = 0; profile->has_sizes && t < taxonomy->taxon_count; t++)
        taxa[t].genome_size =
            sized[t] ? taxa[t].genome_size / (double)sized[t] : taxa[taxonomy->taxa[t].parent].genome_size;
    free(sized);
}

static void count_calls(Profile *profile, const Tally *tally) {
    Abundance *taxa = profile->taxa;
    taxa[ROOT_TAXON].direct = tally->counts.called[ROOT_TAXON];
    for (size_t t = profile->taxonomy->taxon_count - 1; t > ROOT_TAXON; t--) {
        taxa[t].direct = tally->counts.called[t];
        taxa[t].called += taxa[t].direct;
        taxa[profile->taxonomy->taxa[t].parent].called += taxa[t].called;
    }
}

/* Takes what each taxon demands from its direct reads, then from its ancestors', and last from the unclassified ones.
 * Where there are too few, all who ask get the same share. Turns each demand into the share of it that was met. */
static void meet_demands(Profile *profile, double *demands) {
    const Taxon *taxa = profile->taxonomy->taxa;
    for (size_t t = profile->taxonomy->taxon_count; t-- > 0;) {
        const double met = fmin(demands[t], profile->taxa[t].direct_reads);
        profile->taxa[t].direct_reads -= met;
        if (t != ROOT_TAXON)
            demands[taxa[t].parent] += demands[t] - met;
        demands[t] = demands[t] > 0 ? met / demands[t] : 1;
    }
    for (size_t t = 1; t < profile->taxonomy->taxon_count; t++)
        demands[t] += (1 - demands[t]) * demands[taxa[t].parent];
}

/* Species give their called reads to the taxon above, and get their claims from it, before the unknown ones do. */
static void share_reads(Profile *profile, const Tally *tally) {
    const Taxonomy *taxonomy = profile->taxonomy;
    const int count = (int)taxonomy->taxon_count;
    Abundance *taxa = profile->taxa;
    double *claims = allocate(3 * taxonomy->taxon_count, sizeof *claims), *known = claims + count;
    double *unknown = known + count;
    find_claims(profile, tally, claims);
    for (int t = 0; t < count; t++) {
        const Taxon *taxon = &taxonomy->taxa[t];
        if (taxon->rank == RANK_SPECIES) {
            taxa[taxon->parent].direct_reads += (double)taxa[t].called;
            known[taxon->parent] += claims[t];
        } else if (taxon->rank != RANK_STRAIN || taxonomy->taxa[taxon->parent].rank != RANK_SPECIES) {
            taxa[t].direct_reads += (double)taxa[t].direct;
        }
        unknown[unknown_species_parent(taxonomy, t)] += taxa[t].unknown.reads;
    }
    meet_demands(profile, known);
    for (int t = 1; t < count; t++)
        if (taxonomy->taxa[t].rank == RANK_GENUS && has_failed(&taxa[t])) {
            taxa[taxonomy->taxa[t].parent].direct_reads += taxa[t].direct_reads;
            taxa[t].direct_reads = 0;
        }
    meet_demands(profile, unknown);
    for (int t = 1; t < count; t++) {
        taxa[t].unknown.reads *= unknown[unknown_species_parent(taxonomy, t)];
        if (!is_called_species(profile, t))
            continue;
        taxa[t].direct_reads = claims[t] * known[taxonomy->taxa[t].parent];
        if (!has_failed(&taxa[t]))
            taxa[t].footprint.depth = taxa[t].direct_reads * taxa[t].read_length / taxa[t].genome_size;
        share_among_strains(profile, t);
    }
    free(claims);
}

/* An amplicon's copies do not depend on the size of its genome. */
static double copies_of(const Profile *profile, double reads, int taxon) {
    if (!profile->has_sizes || profile->taxonomy->taxa[taxon].rank == RANK_HOST)
        return 0;
    return profile->library == LIBRARY_AMPLICON ? reads : reads / profile->taxa[taxon].genome_size;
}

static void sum_clades(Profile *profile) {
    const Taxonomy *taxonomy = profile->taxonomy;
    profile->taxa[ROOT_TAXON].upheld_direct = profile->taxa[ROOT_TAXON].direct;
    for (int t = (int)taxonomy->taxon_count - 1; t > ROOT_TAXON; t--) {
        Abundance *own = &profile->taxa[t], *parent = &profile->taxa[taxonomy->taxa[t].parent];
        Abundance *holder = &profile->taxa[unknown_species_parent(taxonomy, t)];
        if (own->unknown.reads > 0) {
            own->unknown.copies = copies_of(profile, own->unknown.reads, taxonomy->labels[own->unknown.nearest].taxon);
            holder->reads += own->unknown.reads;
            holder->copies += own->unknown.copies;
        }
        parent->reads += own->reads += own->direct_reads;
        parent->copies += own->copies += copies_of(profile, own->direct_reads, t);
        own->upheld_direct += own->direct;
        if (is_overruled(profile, t)) {
            parent->upheld_direct += own->upheld_direct;
            own->upheld_direct = 0;
        }
        parent->upheld += own->upheld += own->upheld_direct;
    }
}

static void assign_taxids(Profile *profile) {
    TaxonIds *ids = taxids_assign(profile->taxonomy);
    for (size_t t = 0; t < profile->taxonomy->taxon_count; t++) {
        profile->taxa[t].taxid = ids[t].own;
        profile->taxa[t].unknown.taxid = ids[t].unknown;
    }
    free(ids);
}

static int larger_first(const void *left, const void *right, void *context) {
    const Profile *profile = context;
    int a = *(const int *)left;
    int b = *(const int *)right;
    if (profile->taxa[a].reads != profile->taxa[b].reads)
        return profile->taxa[a].reads > profile->taxa[b].reads ? -1 : 1;
    if (profile->taxa[a].called != profile->taxa[b].called)
        return profile->taxa[a].called > profile->taxa[b].called ? -1 : 1;
    return strcmp(profile->taxonomy->taxa[a].name, profile->taxonomy->taxa[b].name);
}

static void order_clade(Profile *profile, int taxon) {
    const Taxon *taxa = profile->taxonomy->taxa;
    profile->order[profile->count++] = taxon;
    int *children = allocate((size_t)(taxa[taxon].end - taxon), sizeof *children);
    size_t count = 0;
    for (int child = taxon + 1; child < taxa[taxon].end; child = taxa[child].end)
        if (profile->taxa[child].called)
            children[count++] = child;
    qsort_r(children, count, sizeof *children, larger_first, profile);
    for (size_t i = 0; i < count; i++)
        order_clade(profile, children[i]);
    free(children);
}

Profile profile_estimate(const Tally *tally, const char *sample, bool test_presence) {
    size_t count = tally->taxonomy->taxon_count;
    Profile profile = {.taxonomy = tally->taxonomy,
                       .sample = sample,
                       .taxa = allocate(count, sizeof(Abundance)),
                       .order = allocate(count, sizeof(int))};
    find_genome_sizes(&profile);
    count_calls(&profile, tally);
    judge_presence(&profile, tally, test_presence);
    share_reads(&profile, tally);
    sum_clades(&profile);
    assign_taxids(&profile);
    order_clade(&profile, ROOT_TAXON);
    return profile;
}

void profile_free(Profile *profile) {
    free(profile->taxa);
    free(profile->order);
    *profile = (Profile){0};
}

uint64_t profile_guest_reads(const Profile *profile) {
    uint64_t reads = profile->taxa[ROOT_TAXON].called + profile->taxa[ROOT_TAXON].direct;
    for (size_t t = 1; t < profile->taxonomy->taxon_count; t++)
        reads -= profile->taxonomy->taxa[t].rank == RANK_HOST ? profile->taxa[t].called : 0;
    return reads;
}

Explained profile_explained(const Profile *profile) {
    double known = 0, unknown = 0;
    for (const int *t = profile->order; t < profile->order + profile->count; t++) {
        known += profile->taxonomy->taxa[*t].rank == RANK_SPECIES ? profile->taxa[*t].reads : 0;
        unknown += profile->taxa[*t].unknown.reads;
    }
    const double reads = (double)profile_guest_reads(profile);
    return (Explained){percent(known, reads), percent(unknown, reads)};
}
