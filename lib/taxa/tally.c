#include "lib/taxa/tally.h"

#include <stdlib.h>

#include "lib/taxa/call_table.h"

enum {
    /* Reads spread over a genome repeat a seed now and then; to be a pile they must repeat it this much. */
    PILE_MIN_READS = 10,
    PILE_READS_PER_SEED = 4,
    /* A virus or plasmid has too few seeds for the usual demand: ask for at most one in so many bases. */
    BASES_PER_DEMANDED_SEED = 2000,
};

Tally tally_create(const Taxonomy *taxonomy, double threshold, size_t min_seeds) {
    return (Tally){taxonomy, threshold, min_seeds, allocate(taxonomy->taxon_count, sizeof(TaxonTally))};
}

void tally_free(Tally *tally) {
    for (size_t t = 0; tally->taxa && t < tally->taxonomy->taxon_count; t++)
        free(tally->taxa[t].seeds);
    free(tally->taxa);
    *tally = (Tally){0};
}

static void note_seed(TaxonTally *counts, uint32_t seed, size_t enough) {
    if (counts->seed_count == enough)
        return;
    if (!counts->seeds)
        counts->seeds = allocate(enough, sizeof *counts->seeds);
    for (size_t i = 0; i < counts->seed_count; i++)
        if (counts->seeds[i] == seed)
            return;
    counts->seeds[counts->seed_count++] = seed;
}

/* context holds a Tally for each worker. */
static void count_call(void *context, ReadCall *call, int worker) {
    Tally *tally = (Tally *)context + worker;
    if (tally->threshold > 0)
        read_call_settle(tally->taxonomy, call, tally->threshold);
    TaxonTally *counts = &tally->taxa[call->taxon];
    counts->reads++;
    if (call->taxon == ROOT_TAXON)
        return;
    for (int rank = RANK_DOMAIN; rank <= RANK_SPECIES; rank++)
        counts->confidence[rank] += (uint64_t)confidence_steps(call->confidence[rank]);
    if (call->seed) {
        counts->seeded++;
        note_seed(counts, (uint32_t)call->seed, tally->min_seeds);
    }
}

static void add_tally(Tally *sum, const Tally *part) {
    for (size_t t = 0; t < sum->taxonomy->taxon_count; t++) {
        TaxonTally *to = &sum->taxa[t];
        const TaxonTally *from = &part->taxa[t];
        to->reads += from->reads;
        to->seeded += from->seeded;
        for (int rank = RANK_DOMAIN; rank <= RANK_SPECIES; rank++)
            to->confidence[rank] += from->confidence[rank];
        for (size_t i = 0; i < from->seed_count; i++)
            note_seed(to, from->seeds[i], sum->min_seeds);
    }
}

int tally_read(Tally *tally, const char *path, Pool *pool, Error *error) {
    CallReader *reader = call_reader_open(path, tally->taxonomy, error);
    if (!reader)
        return -1;
    size_t count = (size_t)pool_size(pool);
    Tally *parts = allocate(count, sizeof *parts);
    for (size_t i = 0; i < count; i++)
        parts[i] = tally_create(tally->taxonomy, tally->threshold, tally->min_seeds);
    int status = call_reader_visit(reader, pool, count_call, parts, error);
    for (size_t i = 0; i < count; i++) {
        add_tally(tally, &parts[i]);
        tally_free(&parts[i]);
    }
    free(parts);
    call_reader_close(reader);
    return status;
}

bool tally_is_pile(const Tally *tally, int taxon, double genome_size) {
    const TaxonTally *counts = &tally->taxa[taxon];
    size_t demanded = tally->min_seeds;
    if (genome_size > 0)
        demanded = min_size(demanded, max_size(2, (size_t)(genome_size / BASES_PER_DEMANDED_SEED)));
    /* Where most calls came from a network, the seeds say little about them. */
    return counts->seed_count < demanded && 2 * counts->seeded > counts->reads &&
           counts->seeded >= max_size(PILE_MIN_READS, PILE_READS_PER_SEED * counts->seed_count);
}
