#include "lib/seeds/load.h"

#include <stdlib.h>

#include "lib/io/guard.h"
#include "lib/io/pipeline.h"
#include "lib/io/sequences.h"
#include "lib/seeds/mask.h"

enum { SHORTEST_GENOME = 64 }; /* fewer usable bases could never make a call */

typedef struct {
    SeedPart *part;
    const PartPlan *plan;
    size_t next, end;
    Taxonomy *taxonomy;
    const Progress *progress;
    AdapterSet *adapters;
} GenomeLoad;

typedef struct {
    const GenomeSource *source;
    const AdapterSet *adapters;
    Random random;
    Genomes contigs;
    uint64_t usable;
} PackedFile;

static int pack_contig(void *context, const Sequence *contig, Error *error) {
    PackedFile *file = context;
    if (genomes_bases(&file->contigs) + contig->length > PART_MAX_BASES / 2)
        return error_set(error, "%s: has over 34 Gbp, the most for one genome; give it as several files",
                         file->source->path);
    const size_t count = blocks_for(contig->length);
    BaseBlock *blocks = allocate(count + 1, sizeof *blocks);
    uint64_t *usable = allocate(count + 1, sizeof *usable);
    for (size_t b = 0; b < count; b++)
        usable[b] = bases_pack(contig->bases + b * BLOCK_BASES, contig->length - b * BLOCK_BASES, &blocks[b]);
    mask_low_complexity(blocks, contig->length, usable);
    mask_adapters(file->adapters, blocks, contig->length, usable);
    for (size_t b = 0; b < count; b++) {
        file->usable += usable[b] == UINT64_MAX ? BLOCK_BASES : (uint64_t)__builtin_popcountll(usable[b]);
        if (usable[b] != UINT64_MAX) {
            blocks[b].strong ^= random_next(&file->random) & ~usable[b];
            blocks[b].keto ^= random_next(&file->random) & ~usable[b];
        }
    }
    genomes_append(&file->contigs, blocks, contig->length, 0);
    free(usable);
    free(blocks);
    return 0;
}

static int next_file(void *context, void *batch, Error *error) {
    (void)error;
    GenomeLoad *load = context;
    if (load->next == load->end)
        return 0;
    const GenomeSource *source = &load->plan->sources[load->next++];
    *(PackedFile *)batch = (PackedFile){source, load->adapters, .random = random_stream(0, source->number)};
    return 1;
}

static int pack_file(void *context, void *batch, int worker, Error *error) {
    (void)context;
    (void)worker;
    PackedFile *file = batch;
    const GenomeSource *source = file->source;
    if (!source->path)
        return 0;
    if (sequences_visit_range(source->path, source->range, pack_contig, file, error) < 0)
        return -1;
    /* A library of thousands has a few of nothing but repeats, which its user cannot take out. They match nothing. */
    if (file->usable >= SHORTEST_GENOME || (source->range.end && genomes_bases(&file->contigs)))
        return 0;
    return error_set(error, "%s: is no genome: it has under %d bases that are neither N nor repeats",
                     input_display_name(source->path), SHORTEST_GENOME);
}

static void release_file(void *batch) {
    genomes_free(&((PackedFile *)batch)->contigs);
}

static int append_genome(void *context, void *batch, Error *error) {
    const GenomeLoad *load = context;
    PackedFile *file = batch;
    const GenomeSource *source = file->source;
    Genomes *genomes = &load->part->genomes;
    const BaseBlock *blocks = source->blocks;
    uint64_t bases = source->bases;
    if (source->path) {
        taxonomy_count_genome(load->taxonomy, (int)source->label, bases = genomes_bases(&file->contigs));
        const BaseBlock filler = {random_next(&file->random), random_next(&file->random)};
        genomes_append(&file->contigs, &filler, -bases % BLOCK_BASES, 0);
        blocks = file->contigs.blocks + GENOMES_MARGIN_BLOCKS;
    }
    if (genomes_bases(genomes) + bases > PART_MAX_BASES - (uint64_t)2 * GENOMES_MARGIN_BLOCKS * BLOCK_BASES)
        return error_set(error, "a part of the model would hold over 68 Gbp; lower --part-size");
    load->part->numbers[genomes->count] = source->number;
    genomes_append(genomes, blocks, blocks_for(bases) * BLOCK_BASES, source->label);
    release_file(file);
    const size_t done = (size_t)(source - load->plan->sources) + 1;
    progress_update(load->progress, "genomes", done, (double)done / (double)load->plan->count);
    return 0;
}

int genomes_load(SeedPart *part, const PartPlan *plan, size_t index, Taxonomy *taxonomy, const RunOptions *run,
                 Error *error) {
    GenomeLoad load = {part,     plan,           plan->part_starts[index], plan->part_starts[index + 1],
                       taxonomy, &run->progress, adapters_create()};
    part->numbers = allocate(load.end - load.next, sizeof *part->numbers);
    Pipeline pipeline = {&load, sizeof(PackedFile), next_file, pack_file, append_genome, release_file, NULL};
    int status = pipeline_run(run->pool, &pipeline, error);
    free(load.adapters);
    return status;
}
