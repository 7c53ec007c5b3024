#include "lib/seeds/plan.h"

#include <isa-l/crc.h>
#include <stdlib.h>

static const double GZIP_RATIO = 3.3; /* of DNA in FASTA */

static void add_source(PartPlan *plan, GenomeSource source) {
    plan->sources = grow(plan->sources, &plan->capacity, plan->count + 1, sizeof source);
    plan->sources[plan->count++] = source;
    plan->bases += source.bases;
}

void plan_add_files(PartPlan *plan, const Reference *reference, size_t first_number) {
    for (size_t i = 0; i < reference->count; i++) {
        const Genome *genome = &reference->genomes[i];
        const char *suffix = strrchr(genome->path, '.');
        const double ratio = suffix && strcmp(suffix, ".gz") == 0 ? GZIP_RATIO : 1;
        add_source(plan, (GenomeSource){genome->path, NULL, (uint64_t)(ratio * (double)genome->bytes) + 1,
                                        (uint32_t)genome->label, (uint32_t)(first_number + i), 0, genome->range});
    }
}

void plan_add_part(PartPlan *plan, const SeedPart *part) {
    const Genomes *genomes = &part->genomes;
    for (size_t i = 0; i < genomes->count; i++)
        add_source(plan, (GenomeSource){NULL,
                                        genomes->blocks + genomes->starts[i] / BLOCK_BASES,
                                        genomes_length(genomes, i),
                                        genomes->labels[i],
                                        part->numbers[i],
                                        0,
                                        {0}});
}

static int compare_sources(const void *left, const void *right) {
    const GenomeSource *a = left, *b = right;
    return a->taxon != b->taxon ? a->taxon - b->taxon : (a->number > b->number) - (a->number < b->number);
}

/* The end of the species that starts at `first`, and its bases. */
static size_t species_end(const PartPlan *plan, const Taxonomy *taxonomy, size_t first, uint64_t *bases) {
    const int species = taxon_up_to(taxonomy, plan->sources[first].taxon, RANK_SPECIES);
    size_t end = first;
    for (*bases = 0; end < plan->count && taxon_up_to(taxonomy, plan->sources[end].taxon, RANK_SPECIES) == species;
         end++)
        *bases += plan->sources[end].bases;
    return end;
}

/* A species goes whole to the part in which its middle falls. Only one of more than half a part is shared out. */
void plan_cut(PartPlan *plan, const Taxonomy *taxonomy, size_t part_bases) {
    for (size_t i = 0; i < plan->count; i++)
        plan->sources[i].taxon = taxonomy->labels[plan->sources[i].label].taxon;
    if (plan->count)
        qsort(plan->sources, plan->count, sizeof *plan->sources, compare_sources);
    const uint64_t size = pieces_of(plan->bases, max_size(1, pieces_of(plan->bases, part_bases)));
    plan->part_starts = allocate(plan->count + 1, sizeof *plan->part_starts);
    uint64_t before = 0, last_part = UINT64_MAX;
    for (size_t i = 0; i < plan->count;) {
        uint64_t species_bases = 0;
        const size_t end = species_end(plan, taxonomy, i, &species_bases);
        for (const uint64_t middle = before + species_bases / 2; i < end; before += plan->sources[i++].bases) {
            uint64_t part = (species_bases > size / 2 ? before + plan->sources[i].bases / 2 : middle) / size;
            if (part != last_part)
                plan->part_starts[plan->part_count++] = i;
            last_part = part;
        }
    }
    plan->part_starts[plan->part_count] = plan->count;
}

uint64_t plan_part_bases(const PartPlan *plan, size_t index) {
    uint64_t bases = 0;
    for (size_t i = plan->part_starts[index]; i < plan->part_starts[index + 1]; i++)
        bases += plan->sources[i].bases;
    return bases;
}

uint32_t plan_fingerprint(const PartPlan *plan, const Taxonomy *taxonomy) {
    Buffer text = {0};
    uint32_t checksum = 0;
    for (const GenomeSource *source = plan->sources; source < plan->sources + plan->count; source++, text.length = 0) {
        buffer_format(&text, "%zu %u %s ", (size_t)source->bases, source->number, taxonomy->labels[source->label].name);
        lineage_format(&taxonomy->labels[source->label].lineage, &text);
        checksum = crc32_gzip_refl(checksum, (const unsigned char *)text.data, text.length);
    }
    buffer_free(&text);
    return checksum;
}

void plan_free(PartPlan *plan) {
    free(plan->sources);
    free(plan->part_starts);
}
