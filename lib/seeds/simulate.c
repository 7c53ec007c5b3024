#include "lib/seeds/simulate.h"

#include "lib/dna/mutate.h"
#include "lib/seeds/rrna.h"

enum { LONGEST_READ = 10000, SHORTEST_LONG_READ = 400, SHORTEST_READ = 30, LONGEST_SHORT_READ = 300, INSERT = 500 };

/* The shares of fragments that are read as a pair and as a long read. The rest are one short read, or a short insert.
 */
static const double PAIR_SHARE = 0.5, LONG_SHARE = 0.2;
static const size_t MATE_LENGTHS[] = {75, 100, 150, 150, 150, 250};
/* From HiFi to the first long-read machines. Half of the reads have under a quarter of the most. */
static const double MOST_ERRORS = 0.17;

/* Another strain differs gene by gene: most by a few percent at most, some were swapped for a distant version, and
 * runs of them are its own. */
enum { SHORTEST_GENE = 300, LONGEST_GENE = 1500, LONGEST_INSERTION = 300 };
static const double MOST_STRAIN_DIVERGENCE = 0.05, SWAPPED_SHARE = 0.08, MOST_SWAPPED_DIVERGENCE = 0.2;
static const double OWN_RUN_STARTS = 0.05, OWN_RUN_GOES_ON = 0.7, INSERTION_SHARE = 0.1, MOST_WOBBLE_SHARE = 0.9;

/* Of the fragments of a genome that has an rRNA gene, which strains hardly change. */
static const double RRNA_SHARE = 0.05, MOST_RRNA_DIVERGENCE = 0.006;

static void randomise(char *bases, size_t length, Random *random) {
    for (size_t i = 0; i < length; i++)
        bases[i] = base_letter((unsigned)random_next(random));
}

static void make_strain(char *fragment, size_t length, Random *random) {
    const double divergence = MOST_STRAIN_DIVERGENCE * random_unit(random);
    bool own = random_unit(random) < OWN_RUN_STARTS / (OWN_RUN_STARTS + 1 - OWN_RUN_GOES_ON);
    for (size_t start = 0, size = 0; start < length; start += size) {
        size = SHORTEST_GENE + random_below(random, LONGEST_GENE - SHORTEST_GENE);
        size = min_size(start ? size : 1 + random_below(random, size), length - start);
        char *gene = fragment + start;
        const double wobble_share = MOST_WOBBLE_SHARE * random_unit(random);
        if (own)
            randomise(gene, size, random);
        else if (random_unit(random) < SWAPPED_SHARE)
            mutate_bases(gene, size, MOST_SWAPPED_DIVERGENCE * random_unit(random), wobble_share, random);
        else
            mutate_bases(gene, size, fmin(MOST_SWAPPED_DIVERGENCE, -divergence * log(1.0 - random_unit(random))),
                         wobble_share, random);
        if (start && random_unit(random) < INSERTION_SHARE) {
            const size_t inserted = min_size(random_length(random, 1, LONGEST_INSERTION), size);
            memmove(gene + inserted, gene, size - inserted);
            randomise(gene, inserted, random);
        }
        own = random_unit(random) < (own ? OWN_RUN_GOES_ON : OWN_RUN_STARTS);
    }
}

static void add_pair(Molecules *molecules, char *fragment, size_t length, size_t mate_length, Random *random) {
    char second[LONGEST_SHORT_READ];
    mate_length = min_size(mate_length, length);
    memcpy(second, fragment + length - mate_length, mate_length);
    reverse_complement(second, mate_length);
    add_sequencing_errors(fragment, mate_length, random);
    add_sequencing_errors(second, mate_length, random);
    const Sequence mates[] = {{.bases = fragment, .length = mate_length}, {.bases = second, .length = mate_length}};
    molecules_add(molecules, &(ReadPair){mates, 2, 0});
}

float simulate_molecules(Molecules *molecules, const Genomes *genomes, size_t genome, uint64_t rrna_gene,
                         Random *random) {
    const double kind = random_unit(random), noise = random_unit(random),
                 indel_share = sqrt((double)random_unit(random));
    const size_t mate_length = MATE_LENGTHS[random_below(random, COUNT_OF(MATE_LENGTHS))];
    const bool is_pair = kind < PAIR_SHARE, is_long = kind >= 1 - LONG_SHARE;
    const size_t wanted = is_pair   ? INSERT
                          : is_long ? random_length(random, SHORTEST_LONG_READ, LONGEST_READ)
                                    : random_length(random, SHORTEST_READ, LONGEST_SHORT_READ);
    const double errors = is_long ? MOST_ERRORS * noise * noise : 0;
    char fragments[2][LONGEST_READ];
    const bool is_rrna = rrna_gene && random_unit(random) < RRNA_SHARE;
    const Genomes gene = {genomes->blocks, (uint64_t[]){rrna_gene, rrna_gene + RRNA_BASES}, .count = 1};
    const size_t length = genomes_draw(is_rrna ? &gene : genomes, is_rrna ? 0 : genome, wanted, random, fragments[0]);
    memcpy(fragments[1], fragments[0], length);
    if (is_rrna)
        mutate_bases(fragments[1], length, MOST_RRNA_DIVERGENCE * random_unit(random), 0, random);
    else
        make_strain(fragments[1], length, random);
    for (size_t i = 0; i < 2; i++) {
        Sequence read = {.bases = fragments[i], .length = length};
        if (is_pair) {
            add_pair(molecules, fragments[i], length, mate_length, random);
            continue;
        }
        if (is_long)
            read.length = add_read_errors(fragments[i], length, errors, indel_share, random);
        else
            add_sequencing_errors(fragments[i], length, random);
        molecules_add(molecules, &(ReadPair){&read, 1, 0});
    }
    return (float)errors;
}
