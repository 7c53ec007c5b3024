#include "lib/taxa/profile.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/base/random.h"

/* Made-up taxids lie in [1e9, 2e9): far above NCBI's, and within a signed 32-bit integer. */
enum { MADE_UP_TAXIDS = 1000000000, ROOT_TAXID = 1 };

/* Chosen on mock communities of genomes that are in neither the benchmark's reference nor its queries. Halving or
 * doubling the first or last moves the mean error by under a tenth. */
static const double VAGUE_CALLS_PER_CALL = 3;
static const double DOUBT_OF_A_SURE_CALL = 0.005;
static const double MISSED_READS_PER_DOUBT = 4;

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

static void add_doubt(Profile *profile, const TaxonTally *counts, int taxon) {
    for (int t = taxon; t != ROOT_TAXON; t = profile->taxonomy->taxa[t].parent) {
        Rank rank = profile->taxonomy->taxa[t].rank;
        if (rank <= RANK_SPECIES)
            profile->taxa[t].doubt +=
                (double)(counts->reads * CONFIDENCE_STEPS - counts->confidence[rank]) / CONFIDENCE_STEPS;
    }
}

static void count_calls(Profile *profile, const Tally *tally) {
    Abundance *taxa = profile->taxa;
    taxa[ROOT_TAXON].direct = tally->taxa[ROOT_TAXON].reads;
    for (int t = (int)profile->taxonomy->taxon_count - 1; t > ROOT_TAXON; t--) {
        const Taxon *taxon = &profile->taxonomy->taxa[t];
        if (taxon->rank != RANK_HOST && tally_is_pile(tally, t, taxa[t].genome_size))
            taxa[t].piled = tally->taxa[t].reads;
        else
            add_doubt(profile, &tally->taxa[t], t);
        taxa[ROOT_TAXON].direct += taxa[t].piled;
        taxa[t].direct = tally->taxa[t].reads - taxa[t].piled;
        taxa[t].called += taxa[t].direct;
        taxa[taxon->parent].called += taxa[t].called;
    }
}

/* How many of a taxon's direct reads belong to the taxa below it. More than their calls explain point to an organism
 * that the model lacks, and the greater the excess, the fewer they get. A species' own reads stay with it, as do those
 * of any label. */
static double explained_below(const Taxon *taxon, const Abundance *own) {
    if (taxon->rank >= RANK_SPECIES || taxon->label >= 0)
        return 0;
    double direct = (double)own->direct;
    double explained = (double)(own->called - own->direct) * (taxon->rank == RANK_GENUS ? 1 : VAGUE_CALLS_PER_CALL);
    return direct <= explained ? direct : explained * explained / direct;
}

/* A child's claim on its parent's reads. Calls above genus come mostly from organisms far from the model's, which show
 * in doubtful calls. Within a genus, doubt speaks against the species instead, so calls count alike. */
static double claim(const Taxon *parent, const Abundance *child) {
    return parent->rank >= RANK_GENUS ? (double)child->called
                                      : child->doubt + DOUBT_OF_A_SURE_CALL * (double)child->called;
}

/* Passes a part of the taxon's reads to its children, and returns the rest. What it got from above is split like its
 * own calls. */
static double pass_down(Profile *profile, int t) {
    const Taxon *taxa = profile->taxonomy->taxa;
    const Abundance *own = &profile->taxa[t];
    double below = (double)(own->called - own->direct);
    double passed = own->reads * (below + explained_below(&taxa[t], own)) / (double)own->called;
    double claims = 0;
    for (int child = t + 1; child < taxa[t].end; child = taxa[child].end)
        claims += claim(&taxa[t], &profile->taxa[child]);
    for (int child = t + 1; claims > 0 && child < taxa[t].end; child = taxa[child].end)
        profile->taxa[child].reads += (passed - below) * claim(&taxa[t], &profile->taxa[child]) / claims;
    return fmax(0, own->reads - passed);
}

/* How many reads an organism probably has for each that was classified: the more doubtful the calls of its genus (or
 * without one, of its species), the more were missed. */
static double reads_per_call(const Profile *profile, int taxon) {
    int judged = taxon_at_rank(profile->taxonomy, taxon, RANK_GENUS);
    if (judged < 0 && (judged = taxon_at_rank(profile->taxonomy, taxon, RANK_SPECIES)) < 0)
        return 1;
    return 1 + MISSED_READS_PER_DOUBT * profile->taxa[judged].doubt / (double)profile->taxa[judged].called;
}

static void share_reads(Profile *profile) {
    const Taxonomy *taxonomy = profile->taxonomy;
    Abundance *taxa = profile->taxa;
    for (size_t t = 0; t < taxonomy->taxon_count; t++)
        taxa[t].reads = (double)taxa[t].called;
    for (int t = 1; t < (int)taxonomy->taxon_count; t++) {
        if (!taxa[t].called || taxonomy->taxa[t].rank == RANK_HOST)
            continue;
        double kept = pass_down(profile, t);
        taxa[t].adjusted = kept * reads_per_call(profile, t);
        taxa[t].copies = profile->has_sizes ? kept / taxa[t].genome_size : 0;
    }
    for (size_t t = taxonomy->taxon_count - 1; t > ROOT_TAXON; t--) {
        taxa[taxonomy->taxa[t].parent].adjusted += taxa[t].adjusted;
        taxa[taxonomy->taxa[t].parent].copies += taxa[t].copies;
    }
}

static bool claim_taxid(Names *taken, uint32_t taxid) {
    char text[sizeof "4294967295"];
    snprintf(text, sizeof text, "%u", taxid);
    bool is_new = false;
    names_add(taken, text, &is_new);
    return is_new;
}

/* A made-up taxid is a hash of rank and name, so it is the same in every sample and, but for a collision, every model.
 */
static void assign_taxids(Profile *profile) {
    const Taxonomy *taxonomy = profile->taxonomy;
    Names taken = {0};
    profile->taxa[ROOT_TAXON].taxid = ROOT_TAXID;
    for (size_t i = 0; i < taxonomy->label_count; i++) {
        const Label *label = &taxonomy->labels[i];
        if (label->taxid > ROOT_TAXID && claim_taxid(&taken, label->taxid))
            profile->taxa[label->taxon].taxid = label->taxid;
    }
    for (size_t t = 0; t < taxonomy->taxon_count; t++) {
        const Taxon *taxon = &taxonomy->taxa[t];
        uint64_t hash = taxon->rank;
        for (const char *c = taxon->name; *c; c++)
            hash = mix64(hash << 8 ^ hash >> 56 ^ (unsigned char)*c);
        for (; !profile->taxa[t].taxid; hash++)
            if (claim_taxid(&taken, MADE_UP_TAXIDS + hash % MADE_UP_TAXIDS))
                profile->taxa[t].taxid = MADE_UP_TAXIDS + hash % MADE_UP_TAXIDS;
    }
    names_free(&taken);
}

static int larger_first(const void *left, const void *right, void *context) {
    const Profile *profile = context;
    int a = *(const int *)left;
    int b = *(const int *)right;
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

Profile profile_estimate(const Tally *tally, const char *sample) {
    size_t count = tally->taxonomy->taxon_count;
    Profile profile = {.taxonomy = tally->taxonomy,
                       .sample = sample,
                       .taxa = allocate(count, sizeof(Abundance)),
                       .order = allocate(count, sizeof(int))};
    find_genome_sizes(&profile);
    count_calls(&profile, tally);
    share_reads(&profile);
    assign_taxids(&profile);
    order_clade(&profile, ROOT_TAXON);
    return profile;
}

void profile_free(Profile *profile) {
    free(profile->taxa);
    free(profile->order);
    *profile = (Profile){0};
}
