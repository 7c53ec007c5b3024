#include "lib/seeds/genomes.h"

#include <stdlib.h>

#include "lib/io/sequences.h"
#include "lib/seeds/mask.h"

enum {
    BATCH_BYTES = 1 << 20,
    FILES_PER_WORKER = 8, /* read between two updates of the progress bar */
    SHORTEST_GENOME = 64, /* fewer usable bases could never make a call */
};

typedef struct {
    BaseBlock *blocks;
    size_t block_count, capacity;
    uint64_t length, usable;
    int status;
    Error error;
} PackedFile;

typedef struct {
    const Genome *files;
    PackedFile *packed;
    size_t first_genome;
    const AdapterSet *adapters;
} Round;

static void pack_contig(PackedFile *file, const Sequence *contig, const AdapterSet *adapters, Random *random) {
    size_t count = blocks_for(contig->length);
    file->blocks = grow(file->blocks, &file->capacity, file->block_count + count + 1, sizeof *file->blocks);
    BaseBlock *blocks = file->blocks + file->block_count;
    uint64_t *usable = allocate(count + 1, sizeof *usable);
    for (size_t b = 0; b < count; b++)
        usable[b] = bases_pack(contig->bases + b * BLOCK_BASES, contig->length - b * BLOCK_BASES, &blocks[b]);
    blocks[count] = (BaseBlock){0};
    mask_low_complexity(blocks, contig->length, usable);
    mask_adapters(adapters, blocks, contig->length, usable);
    for (size_t b = 0; b < count; b++) {
        blocks[b].strong ^= random_next(random) & ~usable[b];
        blocks[b].keto ^= random_next(random) & ~usable[b];
        file->usable += (uint64_t)__builtin_popcountll(usable[b]);
    }
    free(usable);
    file->block_count += count;
    file->length += contig->length;
}

static void pack_file(void *context, size_t item, int worker) {
    (void)worker;
    const Round *round = context;
    PackedFile *file = &round->packed[item];
    Random random = random_stream(0, round->first_genome + item);
    SequenceReader *reader = sequences_open(round->files[item].path, &file->error);
    SequenceBatch batch = {0};
    file->status = reader ? 1 : -1;
    while (file->status > 0 && (file->status = sequences_read(reader, &batch, BATCH_BYTES, &file->error)) > 0)
        for (size_t i = 0; i < batch.count; i++)
            pack_contig(file, &batch.records[i], round->adapters, &random);
    if (file->status == 0 && file->usable < SHORTEST_GENOME)
        file->status = error_set(&file->error, "%s: is no genome: it has under %d bases that are neither N nor repeats",
                                 sequences_name(reader), SHORTEST_GENOME);
    sequence_batch_free(&batch);
    sequences_close(reader);
}

/* The arrays of a Genomes while it grows. */
typedef struct {
    BaseBlock *blocks;
    size_t block_count, capacity;
    uint64_t *starts;
    uint32_t *labels;
    size_t count;
} Store;

static void append_blocks(Store *store, const BaseBlock *blocks, size_t count) {
    store->blocks = grow(store->blocks, &store->capacity, store->block_count + count, sizeof *blocks);
    memcpy(store->blocks + store->block_count, blocks, count * sizeof *blocks);
    store->block_count += count;
}

static void append_margin(Store *store) {
    static const BaseBlock margin[GENOMES_MARGIN_BLOCKS];
    append_blocks(store, margin, GENOMES_MARGIN_BLOCKS);
}

static Store store_copy(const Genomes *old, size_t extra_genomes) {
    Store store = {.count = old->count};
    store.starts = allocate(old->count + extra_genomes + 1, sizeof *store.starts);
    store.labels = allocate(old->count + extra_genomes, sizeof *store.labels);
    if (old->count) {
        memcpy(store.starts, old->starts, old->count * sizeof *store.starts);
        memcpy(store.labels, old->labels, old->count * sizeof *store.labels);
        append_blocks(&store, old->blocks, old->starts[old->count] / BLOCK_BASES);
    } else {
        append_margin(&store);
    }
    store.starts[store.count] = store.block_count * BLOCK_BASES;
    return store;
}

static int append_genome(Store *store, const Genome *file, const PackedFile *packed, Error *error) {
    if (packed->status < 0)
        return error_set(error, "%s", packed->error.message);
    if ((store->block_count + packed->block_count) * BLOCK_BASES > GENOMES_MAX_BASES)
        return error_set(error, "%s: takes the genomes past a model's limit of 68 Gbp", file->path);
    append_blocks(store, packed->blocks, packed->block_count);
    store->labels[store->count++] = (uint32_t)file->label;
    store->starts[store->count] = store->block_count * BLOCK_BASES;
    return 0;
}

int genomes_read(Genomes *genomes, const Genomes *old, const Genome *files, size_t count, uint64_t *lengths, Pool *pool,
                 Progress *progress, Error *error) {
    Store store = store_copy(old, count);
    AdapterSet *adapters = adapters_create();
    int status = 0;
    for (size_t done = 0, size = 0; done < count && status == 0; done += size) {
        size = min_size(count - done, FILES_PER_WORKER * (size_t)pool_size(pool));
        Round round = {files + done, allocate(size, sizeof(PackedFile)), store.count, adapters};
        parallel_for(pool, size, pack_file, &round);
        for (size_t i = 0; i < size; i++) {
            if (status == 0)
                status = append_genome(&store, &round.files[i], &round.packed[i], error);
            lengths[done + i] = round.packed[i].length;
            free(round.packed[i].blocks);
        }
        free(round.packed);
        progress_update(progress, done + size, (double)(done + size) / (double)count);
    }
    free(adapters);
    append_margin(&store);
    *genomes = (Genomes){store.blocks, store.starts, store.labels, store.count};
    return status;
}

size_t genomes_draw(const Genomes *genomes, size_t genome, size_t wanted, Random *random, char *letters) {
    size_t size = genomes->starts[genome + 1] - genomes->starts[genome], length = min_size(size, wanted);
    bases_unpack(genomes->blocks, genomes->starts[genome] + random_below(random, size - length + 1), length, letters);
    return length;
}

void genomes_free(Genomes *genomes) {
    free((void *)genomes->blocks);
    free((void *)genomes->starts);
    free((void *)genomes->labels);
    *genomes = (Genomes){0};
}
