#include "lib/seeds/build.h"

#include <stdlib.h>

#include "lib/seeds/calibrate.h"
#include "lib/seeds/plan.h"
#include "lib/taxa/reference.h"

/* Set aside from --max-memory for the header, the taxonomy and a network. */
enum { RESERVED_BYTES = 1 << 20, RESERVED_PER_LABEL = 1 << 10 };

static int list_genomes(const BuildJob *job, Reference *reference, Taxonomy *taxonomy, Error *error) {
    if (job->reference && reference_read(reference, job->reference, taxonomy, error) < 0)
        return -1;
    for (size_t i = 0; i < job->hosts.count; i++)
        if (reference_add_host(reference, job->hosts.items[i], taxonomy, error) < 0)
            return -1;
    return 0;
}

static int read_genomes(SeedModel *model, const Genomes *old, const Reference *reference, const Call *call, Pool *pool,
                        Error *error) {
    uint64_t *lengths = allocate(reference->count, sizeof *lengths);
    Progress progress = progress_start(call, "genomes");
    int status =
        genomes_read(&model->genomes, old, reference->genomes, reference->count, lengths, pool, &progress, error);
    progress_end(&progress);
    for (size_t i = 0; i < reference->count; i++)
        taxonomy_count_genome(model->taxonomy, reference->genomes[i].label, lengths[i]);
    free(lengths);
    return status;
}

static int build_seeds(SeedModel *model, const SeedModel *old, const Reference *reference, const Call *call, Pool *pool,
                       Error *error) {
    const Genomes old_genomes = old ? old->genomes : (Genomes){0};
    if (read_genomes(model, &old_genomes, reference, call, pool, error) < 0)
        return -1;
    MemoryLimit limit = {model->max_bytes, RESERVED_BYTES + RESERVED_PER_LABEL * model->taxonomy->label_count};
    bool can_thicken = old && old->table.pattern.keep < SEED_KEEP_ALL && model->max_bytes > old->max_bytes;
    const SeedTable *old_table = old && !can_thicken ? &old->table : NULL;
    if (seed_table_build(&model->table, &model->genomes, old_table, old_genomes.count, limit, pool, error) < 0)
        return -1;
    if (model->table.pattern.keep < SEED_KEEP_ALL)
        cli_note(call, "%.0f%% of the seeds are kept, to stay within --max-memory",
                 100.0 * model->table.pattern.keep / SEED_KEEP_ALL);
    return 0;
}

static int finish_model(const BuildJob *job, SeedModel *model, Output *output, Pool *pool, Error *error) {
    ModelWriter *writer = model_writer_create("reads");
    const Adviser *adviser = NULL;
    int status = job->add_network ? job->add_network(job->context, model, pool, writer, &adviser, error) : 0;
    if (status == 0) {
        calibrate(model, adviser, pool);
        seed_model_save(model, writer);
        status = model_writer_write(writer, output, error) < 0 ? -1 : output_commit(output, error);
    }
    model_writer_free(writer);
    return status;
}

int build_model(const BuildJob *job, const Call *call, Error *error) {
    SeedModel model = {.taxonomy = job->old ? job->old->taxonomy : taxonomy_create(), .max_bytes = job->max_bytes};
    if (job->old) {
        job->old->taxonomy = NULL;
        model.max_bytes = job->max_bytes ? job->max_bytes : job->old->max_bytes;
    }
    Reference reference = {0};
    Output *output = NULL;
    Pool *pool = pool_create(call->threads);
    bool failed = list_genomes(job, &reference, model.taxonomy, error) < 0 ||
                  !(output = output_open_as(call->output, false, error)) ||
                  build_seeds(&model, job->old, &reference, call, pool, error) < 0 ||
                  finish_model(job, &model, output, pool, error) < 0;
    if (!failed)
        cli_done(call, "%zu labels, %zu genomes, %zu seeds", model.taxonomy->label_count, model.genomes.count,
                 model.table.entry_count);
    output_free(output);
    pool_free(pool);
    reference_free(&reference);
    seed_model_free(&model);
    return failed ? -1 : 0;
}
