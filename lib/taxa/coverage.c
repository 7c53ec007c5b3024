#include "lib/taxa/coverage.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "lib/base/random.h"

enum { USUAL_BIN_BASES = 1000, FEWEST_BINS = 128, MOST_BINS = 2048, START_BITS = 16 };
/* An amplicon's reads start within a 16S gene's length, however long they are, and no genome has more copies of one. */
enum { SPOT_BASES = 1600, SPOT_READS = 5, MOST_SPOTS = 20 };
static const double SPOTTED_SHARE = 0.6;
/* A read that matches well in a lesser part of it may as well be a stranger's as a poor one of the species. */
static const float LEAST_ALIGNED = 0.5F;
/* So many of a true genome's loci may hold piles: its rRNA, and what it shares with other organisms. */
static const double PILED_LOCI = 0.15;

typedef struct {
    _Atomic uint32_t reads[LIKENESS_COUNT];
    _Atomic uint16_t starts[SUPPORT_COUNT]; /* a bit for a hash of each position */
} CoverageBin;

struct Coverage {
    const Taxonomy *taxonomy;
    const GenomeList *genomes;
    CoverageBin *_Atomic *bins; /* for each genome, once it has a read */
    size_t *by_taxon;           /* the genomes in the order of their taxa */
    size_t *first;              /* for each taxon, and the end: its place there */
};

static int taxon_of(const Coverage *coverage, size_t genome) {
    return coverage->taxonomy->labels[coverage->genomes->labels[genome]].taxon;
}

Coverage *coverage_create(const Taxonomy *taxonomy, const GenomeList *genomes) {
    Coverage *coverage = allocate(1, sizeof *coverage);
    *coverage =
        (Coverage){taxonomy, genomes, allocate(genomes->count, sizeof *coverage->bins),
                   allocate(genomes->count, sizeof(size_t)), allocate(taxonomy->taxon_count + 1, sizeof(size_t))};
    for (size_t genome = 0; genome < genomes->count; genome++)
        coverage->first[taxon_of(coverage, genome)]++;
    for (size_t t = 1; t <= taxonomy->taxon_count; t++)
        coverage->first[t] += coverage->first[t - 1];
    for (size_t genome = genomes->count; genome-- > 0;)
        coverage->by_taxon[--coverage->first[taxon_of(coverage, genome)]] = genome;
    return coverage;
}

void coverage_free(Coverage *coverage) {
    if (!coverage)
        return;
    for (size_t genome = 0; genome < coverage->genomes->count; genome++)
        free(coverage->bins[genome]);
    free((void *)coverage->bins);
    free(coverage->by_taxon);
    free(coverage->first);
    free(coverage);
}

static size_t bin_bases(uint64_t length) {
    return max_size(min_size(USUAL_BIN_BASES, pieces_of(length, FEWEST_BINS)), pieces_of(length, MOST_BINS));
}

static size_t bin_count(uint64_t length) {
    return pieces_of(length, bin_bases(length));
}

static CoverageBin *bins_of(Coverage *coverage, size_t genome) {
    CoverageBin *bins = coverage->bins[genome];
    if (bins)
        return bins;
    CoverageBin *made = allocate(bin_count(coverage->genomes->lengths[genome]), sizeof *made);
    if (atomic_compare_exchange_strong(&coverage->bins[genome], &bins, made))
        return made;
    free(made);
    return bins;
}

static void mark_start(CoverageBin *bin, Support support, uint64_t position) {
    const uint16_t bit = (uint16_t)(1U << mix64(position) % START_BITS);
    if (!(bin->starts[support] & bit))
        atomic_fetch_or(&bin->starts[support], bit);
}

void coverage_add(Coverage *coverage, const ReadCall *call) {
    const Rank rank = coverage->taxonomy->taxa[call->taxon].rank;
    const size_t genome = call->place.genome - 1;
    const uint64_t position = call->place.position - 1;
    const Likeness likeness = likeness_of(call->place.divergence);
    if (likeness == LIKE_FAR ? rank == RANK_ROOT : call->place.aligned < LEAST_ALIGNED)
        return;
    CoverageBin *bin = bins_of(coverage, genome) + position / bin_bases(coverage->genomes->lengths[genome]);
    bin->reads[likeness]++;
    if (rank >= RANK_SPECIES && likeness <= LIKE_CLOSE) {
        mark_start(bin, FOR_SPECIES, position);
        return;
    }
    if (rank >= RANK_GENUS)
        mark_start(bin, FOR_GENUS, position);
    if (rank >= RANK_FAMILY)
        mark_start(bin, FOR_FAMILY, position);
}

static void add_locus(Spread *spread, const CoverageBin *bins, size_t count, Support support) {
    double reads[LIKE_FAR] = {0}, all = 0;
    int starts = 0;
    for (const CoverageBin *bin = bins; bin < bins + count; bin++) {
        starts += __builtin_popcount(bin->starts[support]);
        for (Likeness likeness = 0; likeness < LIKE_FAR; likeness++) {
            reads[likeness] += bin->reads[likeness];
            all += bin->reads[likeness];
        }
    }
    spread->occupied += starts > 0;
    spread->repeated += starts > 1;
    spread->with_exact += reads[LIKE_EXACT] > 0;
    for (Likeness likeness = 0; all > 0 && likeness < LIKE_FAR; likeness++)
        spread->likeness[likeness] += reads[likeness] / all;
}

Spread coverage_spread(const Coverage *coverage, int clade, Support support, double locus_bases) {
    const size_t first = coverage->first[clade], end = coverage->first[coverage->taxonomy->taxa[clade].end];
    Spread spread = {0};
    for (const size_t *genome = coverage->by_taxon + first; genome < coverage->by_taxon + end; genome++) {
        const uint64_t length = coverage->genomes->lengths[*genome];
        const size_t count = bin_count(length), joined = max_size(1, (size_t)locus_bases / bin_bases(length));
        const CoverageBin *bins = coverage->bins[*genome];
        spread.loci += (double)pieces_of(count, joined) / (double)(end - first);
        for (size_t bin = 0; bins && bin < count; bin += joined)
            add_locus(&spread, bins + bin, min_size(joined, count - bin), support);
    }
    return spread;
}

/* Of the occupied loci, at that mean of a Poisson distribution. */
static double repeated_share(double starts_per_locus) {
    return starts_per_locus > 0 ? 1 - starts_per_locus / expm1(starts_per_locus) : 0;
}

bool spread_is_even(const Spread *spread, double share) {
    const double loci = share * spread->loci, deviations = 3;
    if (spread->occupied >= loci)
        return true;
    const double expected = spread->occupied * repeated_share(-log1p(-spread->occupied / loci));
    return spread->repeated <= expected + deviations * sqrt(expected) + 1 + PILED_LOCI * spread->occupied;
}

/* The repeated loci tell how much of the genome the reads are drawn from, and the depth how much of that they cover. */
double spread_breadth(const Spread *spread, double depth) {
    const int halvings = 40;
    if (spread->occupied == 0)
        return 0;
    double low = 0, high = START_BITS;
    for (int i = 0; i < halvings; i++) {
        const double middle = (low + high) / 2;
        *(repeated_share(middle) * spread->occupied < spread->repeated ? &low : &high) = middle;
    }
    const double drawn_from = fmin(1, spread->occupied / -expm1(-high) / spread->loci);
    return drawn_from * -expm1(-depth / drawn_from);
}

static uint64_t bin_reads(const CoverageBin *bin) {
    uint64_t reads = 0;
    for (Likeness likeness = 0; likeness < LIKENESS_COUNT; likeness++)
        reads += bin->reads[likeness];
    return reads;
}

static uint64_t reads_on_spots(const CoverageBin *bins, uint64_t length) {
    const size_t count = bin_count(length), longest = min_size(pieces_of(SPOT_BASES, bin_bases(length)) + 1, count / 4);
    uint64_t all = 0, on_spots = 0;
    size_t spots = 0;
    for (size_t start = 0, end = 0; start < count; start = ++end) {
        uint64_t reads = 0;
        for (; end < count && bin_reads(&bins[end]); end++)
            reads += bin_reads(&bins[end]);
        const bool is_spot = end - start <= longest && reads >= SPOT_READS * (end - start) && reads > 0;
        spots += is_spot;
        on_spots += is_spot ? reads : 0;
        all += reads;
    }
    return spots <= MOST_SPOTS && (double)on_spots >= SPOTTED_SHARE * (double)all ? on_spots : 0;
}

uint64_t coverage_reads_on_spots(const Coverage *coverage) {
    uint64_t reads = 0;
    for (size_t genome = 0; genome < coverage->genomes->count; genome++)
        if (coverage->bins[genome])
            reads += reads_on_spots(coverage->bins[genome], coverage->genomes->lengths[genome]);
    return reads;
}
