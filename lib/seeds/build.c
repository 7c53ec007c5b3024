/* Makes a model's file, one part at a time: from genomes, from an old model's parts, or from both. */
#include <stdlib.h>

#include "lib/seeds/calibrate.h"
#include "lib/seeds/load.h"
#include "lib/seeds/seeds.h"

enum {
    /* Set aside from --max-memory for the header and the taxonomy, and for a part's lists. */
    RESERVED_BYTES = 1 << 20,
    RESERVED_PER_LABEL = 1 << 10,
    RESERVED_PER_PART = 4 << 10,
    RESERVED_PER_GENOME = 16,
    MIN_KEEP = SEED_KEEP_ALL / 16, /* below this a pair of 150 bp has too few seeds to be found */
    MEGABYTE = 1 << 20,
};
/* The genomes and that many seeds, at the densest setting, take less than this. */
static const double LEAST_BYTES_PER_BASE = 0.36;

typedef struct {
    SeedModel model; /* its file is set only at the end */
    SeedModel old;
    Reference reference;
    PartPlan plan;
    SeedPart *old_genomes; /* for each old part: its genomes, if they are indexed again */
    size_t kept_parts;
    uint64_t bases; /* of the kept parts and the plan */
    ModelWriter *writer;
    Output *output;
    const RunOptions *run;
} ModelBuild;

static void build_free(ModelBuild *build) {
    for (size_t i = 0; build->old_genomes && i < build->old.part_count; i++)
        seed_part_close(&build->old_genomes[i]);
    free(build->old_genomes);
    if (build->old.taxonomy == build->model.taxonomy)
        build->old.taxonomy = NULL;
    seed_model_free(&build->model);
    seed_model_free(&build->old);
    model_writer_free(build->writer);
    output_free(build->output);
    plan_free(&build->plan);
    reference_free(&build->reference);
}

static size_t reserved_bytes(const ModelBuild *build) {
    return RESERVED_BYTES + RESERVED_PER_LABEL * build->model.taxonomy->label_count;
}

/* A part's share of --max-memory. */
static size_t part_budget(const ModelBuild *build, uint64_t bases, size_t genomes) {
    const size_t limit = build->model.settings.max_bytes;
    if (!limit)
        return SIZE_MAX;
    const double share = (double)bases / (double)build->bases;
    const size_t budget = (size_t)(share * (double)(limit - min_size(limit, reserved_bytes(build))));
    return budget - min_size(budget, RESERVED_PER_PART + RESERVED_PER_GENOME * genomes);
}

static SeedSettings settings_for(SeedSettings given, const SeedModel *old) {
    const SeedSettings before = old->file ? old->settings : (SeedSettings){SEED_DEFAULT_REACH, DEFAULT_PART_BASES, 0};
    return (SeedSettings){given.reach ? given.reach : before.reach,
                          given.part_bases ? given.part_bases : before.part_bases,
                          given.max_bytes ? given.max_bytes : before.max_bytes};
}

/* Each part costs every read its look-ups, so the last ones are indexed again with the new genomes if they are not much
 * larger. Over many additions, the time still stays about proportional to what was added. */
static int reuse_old_parts(ModelBuild *build, bool afresh, Error *error) {
    const SeedModel *old = &build->old;
    const SeedSettings *settings = &build->model.settings;
    afresh |= old->genomes_only || old->settings.reach != settings->reach;
    build->old_genomes = allocate(old->part_count, sizeof *build->old_genomes);
    for (size_t i = old->part_count; i-- > 0;) {
        const PartSize *size = &old->parts[i];
        const bool is_small = !build->kept_parts && size->bases <= 2 * build->plan.bases &&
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

/* The new model shares the old one's taxonomy, and adds to it. */
static int plan_parts(ModelBuild *build, const SeedBuildOptions *options, Error *error) {
    const SeedModel *old = &build->old;
    Taxonomy *taxonomy = build->model.taxonomy = old->file ? old->taxonomy : taxonomy_create();
    build->model.settings = settings_for(options->settings, old);
    if (options->reference && reference_read(&build->reference, options->reference, taxonomy, error) < 0)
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
    plan_cut(&build->plan, taxonomy, build->model.settings.part_bases);
    return 0;
}

static int fill_table(const ModelBuild *build, SeedPart *part, uint64_t planned_bases, Error *error) {
    const Genomes *genomes = &part->genomes;
    const Taxonomy *taxonomy = build->model.taxonomy;
    const size_t budget = part_budget(build, planned_bases, genomes->count);
    const size_t room = budget - min_size(budget, genomes_block_count(genomes) * sizeof(BaseBlock));
    int *species = allocate(genomes->count, sizeof *species);
    for (size_t i = 0; i < genomes->count; i++)
        species[i] = taxon_up_to(taxonomy, taxonomy->labels[genomes->labels[i]].taxon, RANK_SPECIES);
    SeedTable *table = &part->table;
    *table = (SeedTable){.reach = build->model.settings.reach, .keep = room ? SEED_KEEP_ALL : 0};
    while (table->keep >= MIN_KEEP) {
        seed_table_fill(table, genomes, species, room, build->run->pool);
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
    const double least = LEAST_BYTES_PER_BASE * (double)genomes_bases(genomes) + 2 * RESERVED_PER_PART +
                         RESERVED_PER_GENOME * (double)genomes->count;
    return error_set(
        error, "these genomes do not fit in --max-memory, however far their seeds are thinned; give it %.0fM",
        ceil((least * (double)build->bases / (double)planned_bases + (double)reserved_bytes(build)) / MEGABYTE));
}

static int index_part(ModelBuild *build, size_t planned, size_t index, Error *error) {
    const PartPlan *plan = &build->plan;
    SeedPart part = {0};
    int status = genomes_load(&part, plan, planned, build->model.taxonomy, build->run, error);
    if (status == 0)
        status = fill_table(build, &part, plan_part_bases(plan, planned), error);
    if (status == 0 && part.table.keep < SEED_KEEP_ALL)
        progress_note(&build->run->progress, "%.0f%% of part %zu's seeds are kept, to stay within --max-memory",
                      100.0 * part.table.keep / SEED_KEEP_ALL, index + 1);
    if (status == 0)
        status = seed_part_save(build->writer, index, &part, error);
    seed_table_free(&part.table);
    genomes_free(&part.genomes);
    free(part.numbers);
    return status;
}

static int copy_part(ModelBuild *build, const SeedModel *from, size_t own_index, size_t index, Error *error) {
    SeedPart part;
    int status = seed_part_open(from, own_index, &part, error);
    if (status == 0)
        status = seed_part_save(build->writer, index, &part, error);
    seed_part_close(&part);
    return model_check_unchanged(from->file, error) < 0 ? -1 : status;
}

/* Without a path, the model goes to a temporary file. */
static int begin_file(ModelBuild *build, const char *path, size_t part_count, Error *error) {
    if (path && !(build->output = output_open_as(path, false, error)))
        return -1;
    build->writer = model_writer_create("reads");
    return seed_model_begin(build->writer, build->output, build->model.settings, part_count, error);
}

static int write_parts(ModelBuild *build, const char *path, Error *error) {
    if (begin_file(build, path, build->kept_parts + build->plan.part_count, error) < 0)
        return -1;
    size_t index = 0;
    for (size_t i = 0; i < build->old.part_count; i++)
        if (!build->old_genomes[i].numbers && copy_part(build, &build->old, i, index++, error) < 0)
            return -1;
    for (size_t i = 0; i < build->plan.part_count; i++)
        if (index_part(build, i, index++, error) < 0)
            return -1;
    return build->old.file ? model_check_unchanged(build->old.file, error) : 0;
}

static int write_lone_part(ModelBuild *build, size_t number, Error *error) {
    const SeedSettings *settings = &build->model.settings;
    const size_t count = build->plan.part_count;
    if (number > count)
        return error_set(error, "there is no part %zu: these genomes make %zu", number, count);
    const uint64_t hash = mix64(mix64(mix64(settings->reach) + settings->part_bases) + settings->max_bytes);
    build->model.lone =
        (LonePart){number, count, plan_fingerprint(&build->plan, build->model.taxonomy) ^ (uint32_t)hash};
    return begin_file(build, build->run->output, 1, error) < 0 ? -1 : index_part(build, number - 1, 0, error);
}

/* Calibrates the model on the parts as they were written, and adds what it still lacks. */
static int finish_model(ModelBuild *build, const char *name, Error *error) {
    SeedModel *model = &build->model;
    model->calibration = DEFAULT_CALIBRATION;
    if (!(model->file = model_writer_read_back(build->writer, name, error)) || seed_model_list_parts(model, error) < 0)
        return -1;
    if (!model->lone.count && calibrate(model, build->run->pool, error) < 0)
        return -1;
    seed_model_end(build->writer, model);
    return 0;
}

static int commit_model(ModelBuild *build, SeedModelSize *size, Error *error) {
    if (finish_model(build, build->run->output, error) < 0)
        return -1;
    *size = (SeedModelSize){.labels = build->model.taxonomy->label_count, .parts = build->model.part_count};
    for (size_t i = 0; i < size->parts; i++) {
        size->genomes += build->model.parts[i].genomes;
        size->seeds += build->model.parts[i].entries;
    }
    return model_writer_commit(build->writer, build->output, error);
}

int seeds_build(const SeedBuildOptions *options, SeedModelSize *size, Error *error) {
    ModelBuild build = {.run = &options->run};
    int status = options->old_model ? seed_model_open(&build.old, options->old_model, error) : 0;
    if (status == 0)
        status = plan_parts(&build, options, error);
    if (status == 0)
        status = options->only_part ? write_lone_part(&build, options->only_part, error)
                                    : write_parts(&build, options->run.output, error);
    if (status == 0)
        status = commit_model(&build, size, error);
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
    ModelBuild build = {.old = *model, .run = run};
    *model = (SeedModel){0};
    int status = plan_parts(&build, &(SeedBuildOptions){0}, error);
    if (status == 0)
        status = write_parts(&build, NULL, error);
    if (status == 0)
        status = finish_model(&build, path, error);
    if (status == 0)
        status = seed_model_load(model, model_writer_read_back(build.writer, path, error), error);
    build_free(&build);
    return status;
}

/* Opens the lone parts one at a time, for their taxonomies are large. Fills by_number with their paths. */
static int order_lone_parts(TextList paths, const char **by_number, Error *error) {
    uint32_t plan = 0;
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        SeedModel part;
        int status = seed_model_load(&part, model_open(path, "reads", error), error);
        const LonePart lone = part.lone;
        seed_model_free(&part);
        plan = i ? plan : lone.plan;
        if (status < 0)
            return -1;
        if (!lone.count)
            return error_set(error, "%s: is a whole model, not a part from `diadem seeds build --part`", path);
        if (lone.plan != plan)
            return error_set(error, "%s: was built from other genomes or settings than %s", path, paths.items[0]);
        if (lone.count != paths.count)
            return error_set(error, "%s: is one of %zu parts, but %zu were given", path, lone.count, paths.count);
        if (by_number[lone.number - 1])
            return error_set(error, "%s: is part %zu, as %s is", path, lone.number, by_number[lone.number - 1]);
        by_number[lone.number - 1] = path;
    }
    return 0;
}

/* Each lone part has all the labels, but counts only its own genomes in them. */
static int join_part(ModelBuild *build, const char *path, size_t index, size_t count, Error *error) {
    SeedModel *lone = &build->old;
    if (seed_model_load(lone, model_open(path, "reads", error), error) < 0)
        return -1;
    if (index == 0) {
        build->model = (SeedModel){.taxonomy = lone->taxonomy, .settings = lone->settings};
        if (begin_file(build, build->run->output, count, error) < 0)
            return -1;
    }
    Taxonomy *taxonomy = build->model.taxonomy;
    if (lone->taxonomy->label_count != taxonomy->label_count)
        return model_damaged(lone->file, error, "its labels are not those of the other parts");
    for (size_t i = 0; index > 0 && i < taxonomy->label_count; i++) {
        taxonomy->labels[i].genomes += lone->taxonomy->labels[i].genomes;
        taxonomy->labels[i].bases += lone->taxonomy->labels[i].bases;
    }
    if (copy_part(build, lone, 0, index, error) < 0)
        return -1;
    lone->taxonomy = index == 0 ? NULL : lone->taxonomy;
    seed_model_free(lone);
    return 0;
}

int seeds_join(TextList paths, const RunOptions *run, SeedModelSize *size, Error *error) {
    ModelBuild build = {.run = run};
    const char **by_number = allocate(paths.count, sizeof *by_number);
    int status = order_lone_parts(paths, by_number, error);
    for (size_t i = 0; i < paths.count && status == 0; i++)
        status = join_part(&build, by_number[i], i, paths.count, error);
    if (status == 0)
        status = commit_model(&build, size, error);
    free((void *)by_number);
    build_free(&build);
    return status;
}
