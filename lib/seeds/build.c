/* Makes a model's file, one part at a time: from genomes, from an old model's parts, or from both. */
#include <stdlib.h>

#include "lib/seeds/draft.h"
#include "lib/seeds/kinship.h"
#include "lib/seeds/load.h"

enum {
    /* Set aside from --max-memory for the header and the taxonomy, and for a part's lists. */
    RESERVED_BYTES = 1 << 20,
    RESERVED_PER_LABEL = 1 << 10,
    RESERVED_PER_PART = 8 << 10,
    SMALLEST_PART = RESERVED_PER_PART / 2, /* which each gets beside its share */
    RESERVED_PER_GENOME = 16,
    MIN_KEEP = SEED_KEEP_ALL / 16, /* below this a pair of 150 bp has too few seeds to be found */
    MEGABYTE = 1 << 20,
};
/* The genomes and that many seeds, at the densest setting, take less than this. */
static const double LEAST_BYTES_PER_BASE = 0.36;

typedef struct {
    ModelDraft draft;
    SeedModel old; /* its taxonomy becomes the new model's; without an old model, it has nothing else */
    Reference reference;
    PartPlan plan;
    SeedPart *old_genomes; /* for each old part: its genomes, if they are indexed again */
    size_t kept_parts;
    uint64_t bases; /* of the kept parts and the plan */
} ModelBuild;

static void build_free(ModelBuild *build) {
    for (size_t i = 0; build->old_genomes && i < build->old.part_count; i++)
        seed_part_close(&build->old_genomes[i]);
    free(build->old_genomes);
    draft_free(&build->draft);
    seed_model_free(&build->old);
    plan_free(&build->plan);
    reference_free(&build->reference);
}

static size_t reserved_bytes(const ModelBuild *build) {
    const SeedModel *model = &build->draft.model;
    const size_t most_parts = build->old.part_count + pieces_of(build->bases, model->settings.part_bases);
    return RESERVED_BYTES + RESERVED_PER_LABEL * model->taxonomy->label_count + RESERVED_PER_PART * most_parts;
}

/* A part's share of --max-memory. */
static size_t part_budget(const ModelBuild *build, uint64_t bases, size_t genomes) {
    const size_t limit = build->draft.model.settings.max_bytes;
    if (!limit)
        return SIZE_MAX;
    const double share = (double)bases / (double)build->bases;
    const size_t budget = (size_t)(share * (double)(limit - min_size(limit, reserved_bytes(build))));
    return SMALLEST_PART + budget - min_size(budget, RESERVED_PER_GENOME * genomes);
}

static SeedSettings settings_for(SeedSettings given, const SeedModel *old) {
    const SeedSettings before = old->file ? old->settings : DEFAULT_SEED_SETTINGS;
    return (SeedSettings){given.reach ? given.reach : before.reach,
                          given.part_bases ? given.part_bases : before.part_bases,
                          given.max_bytes ? given.max_bytes : before.max_bytes};
}

/* Each part costs every read its look-ups, so earlier additions are indexed again with the new genomes if they are not
 * much larger. Over many additions, the time still stays about proportional to what was added. */
static int reuse_old_parts(ModelBuild *build, bool afresh, Error *error) {
    const SeedModel *old = &build->old;
    const SeedSettings *settings = &build->draft.model.settings;
    afresh |= old->genomes_only || old->settings.reach != settings->reach;
    build->old_genomes = allocate(old->part_count, sizeof *build->old_genomes);
    for (size_t i = old->part_count; i-- > 0;) {
        const PartSize *size = &old->parts[i];
        const bool is_small = i > 0 && !build->kept_parts && size->bases <= 2 * build->plan.bases &&
                              size->bases + build->plan.bases <= settings->part_bases;
        const bool fits = size->keep == SEED_KEEP_ALL && size->bytes <= part_budget(build, size->bases, size->genomes);
        if (!afresh && !is_small && fits) {
            build->kept_parts++;
            continue;
        }
        if (seed_part_open_genomes(old, i, &build->old_genomes[i], error) < 0)
            return -1;
        plan_add_part(&build->plan, &build->old_genomes[i]);
    }
    return 0;
}

static int plan_parts(ModelBuild *build, const SeedBuildOptions *options, Error *error) {
    SeedModel *old = &build->old;
    Taxonomy *taxonomy = build->draft.model.taxonomy = old->taxonomy = old->file ? old->taxonomy : taxonomy_create();
    build->draft.model.settings = settings_for(options->settings, old);
    if (options->reference.path && reference_read(&build->reference, &options->reference, taxonomy, error) < 0)
        return -1;
    for (size_t i = 0; i < options->hosts.count; i++)
        if (reference_add_host(&build->reference, options->hosts.items[i], taxonomy, error) < 0)
            return -1;
    size_t old_genomes = 0;
    for (size_t i = 0; i < old->part_count; i++)
        old_genomes += old->parts[i].genomes;
    plan_add_files(&build->plan, &build->reference, old_genomes);
    build->bases = old->bases + build->plan.bases;
    if (reuse_old_parts(build, options->afresh, error) < 0)
        return -1;
    plan_cut(&build->plan, taxonomy, build->draft.model.settings.part_bases);
    return 0;
}

static int fill_table(const ModelBuild *build, SeedPart *part, uint64_t planned_bases, Error *error) {
    const Genomes *genomes = &part->genomes;
    const Taxonomy *taxonomy = build->draft.model.taxonomy;
    const size_t budget = part_budget(build, planned_bases, genomes->count);
    const size_t room = budget - min_size(budget, genomes_block_count(genomes) * sizeof(BaseBlock));
    int *species = allocate(genomes->count, sizeof *species);
    for (size_t i = 0; i < genomes->count; i++)
        species[i] = label_species(taxonomy, genomes->labels[i]);
    SeedTable *table = &part->table;
    *table = (SeedTable){.reach = build->draft.model.settings.reach, .keep = room ? SEED_KEEP_ALL : 0};
    while (table->keep >= MIN_KEEP) {
        seed_table_fill(table, genomes, species, room, build->draft.run->pool);
        if (seed_table_bytes(table) <= room)
            break;
        table->keep = (unsigned)(0.98 * table->keep * (double)room / (double)seed_table_bytes(table));
        seed_table_free(table);
    }
    free(species);
    if (table->spill_count > UINT32_MAX)
        return error_set(error, "a part of the model has too many seeds; lower --part-size");
    if (table->keep >= MIN_KEEP)
        return 0;
    const double least =
        LEAST_BYTES_PER_BASE * (double)genomes_bases(genomes) + RESERVED_PER_GENOME * (double)genomes->count;
    return error_set(
        error, "these genomes do not fit in --max-memory, however far their seeds are thinned; give it %.0fM",
        ceil((least * (double)build->bases / (double)planned_bases + (double)reserved_bytes(build)) / MEGABYTE));
}

static int index_part(ModelBuild *build, size_t planned, Error *error) {
    const PartPlan *plan = &build->plan;
    SeedPart part = {0};
    int status = genomes_load(&part, plan, planned, build->draft.model.taxonomy, build->draft.run, error);
    if (status == 0)
        status = fill_table(build, &part, plan_part_bases(plan, planned), error);
    if (status == 0 && part.table.keep < SEED_KEEP_ALL)
        progress_note(&build->draft.run->progress, "%.0f%% of part %zu's seeds are kept, to stay within --max-memory",
                      100.0 * part.table.keep / SEED_KEEP_ALL, build->draft.parts_written + 1);
    if (status == 0)
        status = draft_add_part(&build->draft, &part, error);
    seed_table_free(&part.table);
    genomes_free(&part.genomes);
    free(part.numbers);
    return status;
}

static int write_parts(ModelBuild *build, bool temporary, Error *error) {
    if (draft_begin(&build->draft, build->kept_parts + build->plan.part_count, temporary, error) < 0)
        return -1;
    for (size_t i = 0; i < build->old.part_count; i++)
        if (!build->old_genomes[i].numbers && draft_copy_part(&build->draft, &build->old, i, error) < 0)
            return -1;
    for (size_t i = 0; i < build->plan.part_count; i++)
        if (index_part(build, i, error) < 0)
            return -1;
    return build->old.file ? model_check_unchanged(build->old.file, error) : 0;
}

static int write_lone_part(ModelBuild *build, size_t number, Error *error) {
    const SeedSettings *settings = &build->draft.model.settings;
    const size_t count = build->plan.part_count;
    if (number > count)
        return error_set(error, "there is no part %zu: these genomes make %zu", number, count);
    const uint64_t hash = mix64(mix64(mix64(settings->reach) + settings->part_bases) + settings->max_bytes);
    build->draft.model.lone =
        (LonePart){number, count, plan_fingerprint(&build->plan, build->draft.model.taxonomy) ^ (uint32_t)hash};
    return draft_begin(&build->draft, 1, false, error) < 0 ? -1 : index_part(build, number - 1, error);
}

int seeds_build(const SeedBuildOptions *options, SeedModelSize *size, Error *error) {
    ModelBuild build = {.draft.run = &options->run};
    int status = options->old_model ? seed_model_open(&build.old, options->old_model, error) : 0;
    if (status == 0 && options->old_model)
        forget_groups(build.old.taxonomy);
    if (status == 0)
        status = plan_parts(&build, options, error);
    if (status == 0)
        status =
            options->only_part ? write_lone_part(&build, options->only_part, error) : write_parts(&build, false, error);
    if (status == 0)
        status = draft_commit(&build.draft, size, error);
    if (status == 0 && !options->only_part)
        reference_note(&build.reference, &options->run.progress);
    build_free(&build);
    return status;
}

int seeds_plan_parts(const SeedBuildOptions *options, PartJobs *jobs, Error *error) {
    ModelBuild build = {0};
    int status = plan_parts(&build, options, error);
    *jobs = (PartJobs){build.plan.part_count, 0};
    for (size_t i = 0; i < jobs->count; i++)
        jobs->largest = max_size(jobs->largest, plan_part_bases(&build.plan, i));
    build_free(&build);
    return status;
}

int seeds_open_indexed(SeedModel *model, const char *path, const RunOptions *run, Error *error) {
    if (seed_model_open(model, path, error) < 0)
        return -1;
    if (!model->genomes_only)
        return 0;
    progress_note(&run->progress, "%s has format 1, and is indexed afresh; `diadem seeds convert` does that for good",
                  path);
    ModelBuild build = {.draft.run = run, .old = *model};
    *model = (SeedModel){0};
    int status = plan_parts(&build, &(SeedBuildOptions){0}, error);
    if (status == 0)
        status = write_parts(&build, true, error);
    if (status == 0)
        status = draft_open(&build.draft, path, model, error);
    build_free(&build);
    return status;
}
