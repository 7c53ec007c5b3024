#include "lib/seeds/seeds.h"

#include "lib/seeds/load.h"
#include "lib/seeds/model.h"
#include "lib/seeds/plan.h"

/* Set aside from --max-memory for the header and the taxonomy. */
enum { RESERVED_BYTES = 1 << 20, RESERVED_PER_LABEL = 1 << 10 };

/* The new model takes over the old one's taxonomy, and copies its genomes. */
static int start_model(SeedModel *model, SeedModel *old, const SeedBuildOptions *options, Error *error) {
    if (options->old_model && seed_model_open(old, options->old_model, error) < 0)
        return -1;
    model->taxonomy = old->taxonomy ? old->taxonomy : taxonomy_create();
    old->taxonomy = NULL;
    model->max_bytes = options->max_bytes ? options->max_bytes : old->max_bytes;
    const Genomes *kept = &old->genomes;
    for (size_t i = 0; i < kept->count; i++)
        genomes_append(&model->genomes, kept->blocks + kept->starts[i] / BLOCK_BASES, genomes_length(kept, i),
                       kept->labels[i]);
    return 0;
}

static int list_genomes(const SeedBuildOptions *options, Reference *reference, Taxonomy *taxonomy, Error *error) {
    if (options->reference && reference_read(reference, options->reference, taxonomy, error) < 0)
        return -1;
    for (size_t i = 0; i < options->hosts.count; i++)
        if (reference_add_host(reference, options->hosts.items[i], taxonomy, error) < 0)
            return -1;
    return 0;
}

static int index_genomes(SeedModel *model, const SeedModel *old, const Progress *progress, Pool *pool, Error *error) {
    MemoryLimit limit = {model->max_bytes, RESERVED_BYTES + RESERVED_PER_LABEL * model->taxonomy->label_count};
    bool can_thicken = old->table.pattern.keep < SEED_KEEP_ALL && model->max_bytes > old->max_bytes;
    const SeedTable *old_table = old->file && !can_thicken ? &old->table : NULL;
    if (seed_table_build(&model->table, &model->genomes, old_table, old->genomes.count, limit, pool, error) < 0)
        return -1;
    if (model->table.pattern.keep < SEED_KEEP_ALL)
        progress_note(progress, "%.0f%% of the seeds are kept, to stay within --max-memory",
                      100.0 * model->table.pattern.keep / SEED_KEEP_ALL);
    return 0;
}

int seeds_build(const SeedBuildOptions *options, SeedModelSize *size, Error *error) {
    SeedModel old = {0}, model = {0};
    Reference reference = {0};
    Output *output = NULL;
    Pool *pool = options->run.pool;
    int status = -1;
    if (start_model(&model, &old, options, error) < 0)
        goto done;
    if (list_genomes(options, &reference, model.taxonomy, error) < 0)
        goto done;
    if (!(output = output_open_as(options->run.output, false, error)))
        goto done;
    if (genomes_load(&model.genomes, &reference, model.taxonomy, pool, &options->run.progress, error) < 0)
        goto done;
    if (index_genomes(&model, &old, &options->run.progress, pool, error) < 0)
        goto done;
    calibrate(&model, pool);
    *size = (SeedModelSize){model.taxonomy->label_count, model.genomes.count, model.table.entry_count};
    status = seed_model_save(&model, output, error);
done:
    output_free(output);
    reference_free(&reference);
    seed_model_free(&model);
    seed_model_free(&old);
    return status;
}
