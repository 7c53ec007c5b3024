#include "lib/seeds/load.h"

#include <stdlib.h>

#include "lib/io/guard.h"
#include "lib/io/sequences.h"
#include "lib/seeds/mask.h"
#include "lib/seeds/table.h"

enum {
    FILES_PER_WORKER = 8, /* read between two updates of the progress bar */
    SHORTEST_GENOME = 64, /* fewer usable bases could never make a call */
};

typedef struct {
    const Genome *genome;
    const AdapterSet *adapters;
    Random random;
    BaseBlock *blocks;
    size_t block_count, capacity;
    uint64_t length, usable;
    int status;
    Error error;
} PackedFile;

static int pack_contig(void *context, const Sequence *contig, Error *error) {
    (void)error;
    PackedFile *file = context;
    size_t count = blocks_for(contig->length);
    file->blocks = grow(file->blocks, &file->capacity, file->block_count + count + 1, sizeof *file->blocks);
    BaseBlock *blocks = file->blocks + file->block_count;
    uint64_t *usable = allocate(count + 1, sizeof *usable);
    for (size_t b = 0; b < count; b++)
        usable[b] = bases_pack(contig->bases + b * BLOCK_BASES, contig->length - b * BLOCK_BASES, &blocks[b]);
    blocks[count] = (BaseBlock){0};
    mask_low_complexity(blocks, contig->length, usable);
    mask_adapters(file->adapters, blocks, contig->length, usable);
    for (size_t b = 0; b < count; b++) {
        blocks[b].strong ^= random_next(&file->random) & ~usable[b];
        blocks[b].keto ^= random_next(&file->random) & ~usable[b];
        file->usable += (uint64_t)__builtin_popcountll(usable[b]);
    }
    free(usable);
    file->block_count += count;
    file->length += contig->length;
    return 0;
}

static void pack_file(void *files, size_t item, int worker) {
    (void)worker;
    PackedFile *file = (PackedFile *)files + item;
    file->status = sequences_visit(file->genome->path, pack_contig, file, &file->error);
    if (file->status == 0 && file->usable < SHORTEST_GENOME)
        file->status = error_set(&file->error, "%s: is no genome: it has under %d bases that are neither N nor repeats",
                                 input_display_name(file->genome->path), SHORTEST_GENOME);
}

static int append_genome(Genomes *genomes, const PackedFile *file, Taxonomy *taxonomy, Error *error) {
    if (file->status < 0)
        return error_set(error, "%s", file->error.message);
    if (genomes_bases(genomes) + (GENOMES_MARGIN_BLOCKS + file->block_count) * BLOCK_BASES > GENOMES_MAX_BASES)
        return error_set(error, "%s: takes the genomes past a model's limit of 68 Gbp", file->genome->path);
    genomes_append(genomes, file->blocks, file->block_count * BLOCK_BASES, (uint32_t)file->genome->label);
    taxonomy_count_genome(taxonomy, file->genome->label, file->length);
    return 0;
}

int genomes_load(Genomes *genomes, const Reference *reference, Taxonomy *taxonomy, Pool *pool, const Progress *progress,
                 Error *error) {
    const size_t round = FILES_PER_WORKER * (size_t)pool_size(pool);
    PackedFile *files = allocate(round, sizeof *files);
    AdapterSet *adapters = adapters_create();
    int status = 0;
    for (size_t done = 0; done < reference->count && status == 0; done += round) {
        const size_t count = min_size(reference->count - done, round);
        for (size_t i = 0; i < count; i++)
            files[i] =
                (PackedFile){&reference->genomes[done + i], adapters, .random = random_stream(0, genomes->count + i)};
        parallel_for(pool, count, pack_file, files);
        for (size_t i = 0; i < count; i++) {
            if (status == 0)
                status = append_genome(genomes, &files[i], taxonomy, error);
            free(files[i].blocks);
        }
        progress_update(progress, "genomes", done + count, (double)(done + count) / (double)reference->count);
    }
    free(adapters);
    free(files);
    return status;
}
