#include "lib/seeds/model.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/io/mapping.h"
#include "lib/seeds/seeds.h"

enum {
    LINE_WORDS = sizeof(SeedLine) / sizeof(uint32_t),
    BLOCK_WORDS = sizeof(BaseBlock) / sizeof(uint64_t),
    MAX_PARTS = 10000, /* each takes three of a process's mappings */
    TENSORS_PER_PART = 8,
    OTHER_TENSORS = 8,
};

#define CALIBRATION_SHAPE SHAPE(QUESTION_COUNT, LENGTH_KNOTS, FEATURE_COUNT)

typedef struct {
    char text[64];
} PartKey;

static PartKey part_name(size_t index, const char *what) {
    PartKey name;
    snprintf(name.text, sizeof name.text, "seeds.%zu.%s", index + 1, what);
    return name;
}

static PartKey stored_name(const SeedModel *model, size_t index, const char *what) {
    PartKey name = part_name(index, what);
    if (model->genomes_only)
        snprintf(name.text, sizeof name.text, "seeds.%s", what);
    return name;
}

int seed_model_begin(ModelWriter *writer, Output *output, SeedSettings settings, size_t part_count, Error *error) {
    if (part_count > MAX_PARTS)
        return error_set(error, "a model holds at most %d parts, not %zu; raise --part-size", MAX_PARTS, part_count);
    model_writer_set(writer, "diadem_format", "3");
    model_writer_set(writer, "seeds.parts", "%zu", part_count);
    model_writer_set(writer, "seeds.reach", "%u", settings.reach);
    model_writer_set(writer, "seeds.part_bases", "%zu", settings.part_bases);
    model_writer_set(writer, "seeds.max_bytes", "%zu", settings.max_bytes);
    return model_writer_start(writer, output, OTHER_TENSORS + TENSORS_PER_PART * part_count, error);
}

int seed_part_save(ModelWriter *writer, size_t index, const SeedPart *part, Error *error) {
    const Genomes *genomes = &part->genomes;
    const SeedTable *table = &part->table;
    const size_t count = genomes->count;
    model_writer_set(writer, part_name(index, "keep").text, "%u", table->keep);
    model_writer_set(writer, part_name(index, "entries").text, "%zu", table->entry_count);
    model_writer_add(writer, part_name(index, "lines").text, TENSOR_U32, SHAPE(table->line_count, LINE_WORDS),
                     table->lines);
    model_writer_add(writer, part_name(index, "spill").text, TENSOR_U32, SHAPE(table->spill_count), table->spill);
    model_writer_add(writer, part_name(index, "bases").text, TENSOR_U64, SHAPE(table->block_count, BLOCK_WORDS),
                     genomes->blocks);
    model_writer_add(writer, part_name(index, "genome_starts").text, TENSOR_U64, SHAPE(count + 1), genomes->starts);
    model_writer_add(writer, part_name(index, "genome_labels").text, TENSOR_U32, SHAPE(count), genomes->labels);
    model_writer_add(writer, part_name(index, "genome_numbers").text, TENSOR_U32, SHAPE(count), part->numbers);
    return model_writer_flush(writer, error);
}

void seed_model_end(ModelWriter *writer, const SeedModel *model) {
    taxonomy_save(model->taxonomy, writer);
    model_writer_add(writer, "seeds.calibration", TENSOR_F32, CALIBRATION_SHAPE, model->calibration.weights);
    if (!model->lone.count)
        return;
    model_writer_set(writer, "seeds.lone.number", "%zu", model->lone.number);
    model_writer_set(writer, "seeds.lone.count", "%zu", model->lone.count);
    model_writer_set(writer, "seeds.lone.plan", "%u", model->lone.plan);
}

/* A lasting copy of a small tensor, on which bounds can rest even if the file changes. */
static void *copy_tensor(const SeedModel *model, PartKey name, TensorType type, size_t count, Error *error) {
    const void *data = model_tensor(model->file, name.text, type, SHAPE(count), error);
    void *copy = data ? memcpy(allocate(count, tensor_type_bytes(type)), data, count * tensor_type_bytes(type)) : NULL;
    mapping_close(data);
    return copy;
}

static int load_numbers(const SeedModel *model, size_t index, SeedPart *part, Error *error) {
    const size_t count = part->genomes.count;
    part->numbers = model->genomes_only
                        ? allocate(count, sizeof *part->numbers)
                        : copy_tensor(model, part_name(index, "genome_numbers"), TENSOR_U32, count, error);
    for (uint32_t i = 0; model->genomes_only && i < count; i++)
        part->numbers[i] = i;
    return part->numbers ? 0 : -1;
}

/* All of a part's genomes but their bases. */
static int load_genome_list(const SeedModel *model, size_t index, SeedPart *part, Error *error) {
    const size_t count = model->parts[index].genomes;
    *part = (SeedPart){.genomes.count = count};
    Genomes *genomes = &part->genomes;
    if (!(genomes->labels = copy_tensor(model, stored_name(model, index, "genome_labels"), TENSOR_U32, count, error)))
        return -1;
    genomes->starts = copy_tensor(model, stored_name(model, index, "genome_starts"), TENSOR_U64, count + 1, error);
    if (!genomes->starts || load_numbers(model, index, part, error) < 0)
        return -1;
    const size_t packed = model_tensor_bytes(model->file, stored_name(model, index, "bases").text);
    bool sound = count && genomes->starts[0] == (uint64_t)GENOMES_MARGIN_BLOCKS * BLOCK_BASES &&
                 genomes->starts[count] <= PART_MAX_BASES && genomes_block_count(genomes) * sizeof(BaseBlock) == packed;
    for (size_t i = 0; i < count && sound; i++)
        sound = genomes->starts[i] < genomes->starts[i + 1] && genomes->starts[i + 1] % BLOCK_BASES == 0 &&
                genomes->labels[i] < model->taxonomy->label_count;
    return sound ? 0 : model_damaged(model->file, error, "its list of genomes does not agree with the rest");
}

int seed_part_open_genomes(const SeedModel *model, size_t index, SeedPart *part, Error *error) {
    if (load_genome_list(model, index, part, error) < 0)
        return -1;
    part->genomes.blocks = (BaseBlock *)model_tensor(model->file, stored_name(model, index, "bases").text, TENSOR_U64,
                                                     SHAPE(ANY_SIZE, BLOCK_WORDS), error);
    return part->genomes.blocks ? 0 : -1;
}

/* The entries are too many to check here, so each is checked where it is used. */
int seed_part_open(const SeedModel *model, size_t index, SeedPart *part, Error *error) {
    if (seed_part_open_genomes(model, index, part, error) < 0)
        return -1;
    SeedTable *table = &part->table;
    *table = (SeedTable){model->settings.reach, model->parts[index].keep, (uint32_t)genomes_block_count(&part->genomes),
                         .entry_count = model->parts[index].entries};
    Shape *lines = SHAPE(ANY_SIZE, LINE_WORDS), *spill = SHAPE(ANY_SIZE);
    if (!(table->lines = model_tensor(model->file, part_name(index, "lines").text, TENSOR_U32, lines, error)))
        return -1;
    if (!(table->spill = model_tensor(model->file, part_name(index, "spill").text, TENSOR_U32, spill, error)))
        return -1;
    table->line_count = lines->size[0];
    table->spill_count = spill->size[0];
    if (table->line_count == 0 || table->line_count > UINT32_MAX || table->spill_count < SPILL_MARGIN)
        return model_damaged(model->file, error, "the seed table of its part %zu has no usable size", index + 1);
    return 0;
}

void seed_part_close(SeedPart *part) {
    mapping_close(part->genomes.blocks);
    mapping_close(part->table.lines);
    mapping_close(part->table.spill);
    free(part->genomes.starts);
    free(part->genomes.labels);
    free(part->numbers);
    *part = (SeedPart){0};
}

static int load_size(const ModelFile *file, const char *key, long min, long max, size_t *size, Error *error) {
    long value = 0;
    int status = model_integer(file, key, min, max, &value, error);
    *size = status < 0 ? 0 : (size_t)value;
    return status;
}

static int measure_part(const SeedModel *model, size_t index, PartSize *size, Error *error) {
    const ModelFile *file = model->file;
    const size_t packed = model_tensor_bytes(file, stored_name(model, index, "bases").text);
    size->bases = packed / sizeof(BaseBlock) * BLOCK_BASES;
    size->bases -= min_size(size->bases, (size_t)2 * GENOMES_MARGIN_BLOCKS * BLOCK_BASES);
    size->genomes = model_tensor_bytes(file, stored_name(model, index, "genome_labels").text) / sizeof(uint32_t);
    size->bytes = packed + model_tensor_bytes(file, part_name(index, "lines").text) +
                  model_tensor_bytes(file, part_name(index, "spill").text);
    if (model->genomes_only)
        return 0;
    size_t keep = 0;
    if (load_size(file, part_name(index, "keep").text, 1, SEED_KEEP_ALL, &keep, error) < 0)
        return -1;
    size->keep = (unsigned)keep;
    return load_size(file, part_name(index, "entries").text, 0, LONG_MAX / MAX_PARTS, &size->entries, error);
}

int seed_model_list_parts(SeedModel *model, Error *error) {
    model->part_count = 1;
    if (!model->genomes_only && load_size(model->file, "seeds.parts", 1, MAX_PARTS, &model->part_count, error) < 0)
        return -1;
    model->parts = allocate(model->part_count, sizeof *model->parts);
    for (size_t i = 0; i < model->part_count; i++) {
        if (measure_part(model, i, &model->parts[i], error) < 0)
            return -1;
        model->bases += model->parts[i].bases;
    }
    return 0;
}

static int load_lone_part(SeedModel *model, Error *error) {
    LonePart *lone = &model->lone;
    size_t plan = 0;
    if (load_size(model->file, "seeds.lone.count", 1, MAX_PARTS, &lone->count, error) < 0 ||
        load_size(model->file, "seeds.lone.number", 1, (long)lone->count, &lone->number, error) < 0 ||
        load_size(model->file, "seeds.lone.plan", 0, UINT32_MAX, &plan, error) < 0)
        return -1;
    lone->plan = (uint32_t)plan;
    return 0;
}

static int load_settings(SeedModel *model, Error *error) {
    const ModelFile *file = model->file;
    SeedSettings *settings = &model->settings;
    *settings = DEFAULT_SEED_SETTINGS;
    if (load_size(file, "seeds.max_bytes", 0, LONG_MAX / 2, &settings->max_bytes, error) < 0)
        return -1;
    if (model->genomes_only)
        return 0;
    size_t reach = 0;
    if (load_size(file, "seeds.reach", SEED_MIN_REACH, SEED_MAX_REACH, &reach, error) < 0 ||
        load_size(file, "seeds.part_bases", 1, MAX_PART_BASES, &settings->part_bases, error) < 0)
        return -1;
    settings->reach = (unsigned)reach;
    const void *weights = model_tensor(file, "seeds.calibration", TENSOR_F32, CALIBRATION_SHAPE, error);
    if (!weights)
        return -1;
    memcpy(&model->calibration, weights, sizeof model->calibration);
    return model_text(file, "seeds.lone.count") ? load_lone_part(model, error) : 0;
}

static bool has_seeds(const ModelFile *file) {
    return model_text(file, "seeds.parts") || model_has_tensor(file, "seeds.bases");
}

bool model_lacks_seeds(const char *path) {
    Error error;
    ModelFile *file = model_open(path, "reads", &error);
    bool lacks = file && !has_seeds(file);
    model_close(file);
    return lacks;
}

int seed_model_load(SeedModel *model, ModelFile *file, Error *error) {
    *model = (SeedModel){.file = file};
    if (!file)
        return -1;
    if (!has_seeds(file))
        return error_set(error, "%s: holds a network but no seeds; `diadem train` makes a model of seeds",
                         model_path(file));
    model->genomes_only = !model_text(file, "seeds.parts");
    if (!(model->taxonomy = taxonomy_load(file, error)) || load_settings(model, error) < 0)
        return -1;
    return seed_model_list_parts(model, error);
}

int seed_model_open(SeedModel *model, const char *path, Error *error) {
    if (seed_model_load(model, model_open(path, "reads", error), error) < 0)
        return -1;
    if (model->lone.count)
        return error_set(error, "%s: is only part %zu of %zu; `diadem seeds join` makes the model from them all", path,
                         model->lone.number, model->lone.count);
    return 0;
}

int seeds_stored_parts(const char *path, PartJobs *jobs, Error *error) {
    SeedModel model;
    int status = seed_model_open(&model, path, error);
    *jobs = (PartJobs){model.part_count, 0};
    for (size_t i = 0; model.parts && i < jobs->count; i++)
        jobs->largest = max_size(jobs->largest, model.parts[i].bytes);
    seed_model_free(&model);
    return status;
}

static int add_to_list(const SeedModel *model, size_t index, GenomeList *list, Error *error) {
    SeedPart part;
    int status = load_genome_list(model, index, &part, error);
    for (size_t i = 0; status == 0 && i < part.genomes.count; i++) {
        const size_t number = part.numbers[i];
        if (number >= list->count || list->lengths[number]) {
            status = model_damaged(model->file, error, "its genomes are not numbered in turn");
            break;
        }
        list->labels[number] = part.genomes.labels[i];
        list->lengths[number] = genomes_length(&part.genomes, i);
    }
    seed_part_close(&part);
    return status;
}

int seeds_list_genomes(const char *path, GenomeList *list, Error *error) {
    *list = (GenomeList){0};
    if (model_lacks_seeds(path))
        return 0;
    SeedModel model;
    int status = seed_model_open(&model, path, error);
    for (size_t i = 0; status == 0 && i < model.part_count; i++)
        list->count += model.parts[i].genomes;
    list->labels = allocate(list->count, sizeof *list->labels);
    list->lengths = allocate(list->count, sizeof *list->lengths);
    for (size_t i = 0; status == 0 && i < model.part_count; i++)
        status = add_to_list(&model, i, list, error);
    seed_model_free(&model);
    return status;
}

void seed_model_free(SeedModel *model) {
    model_close(model->file);
    taxonomy_free(model->taxonomy);
    free(model->parts);
    *model = (SeedModel){0};
}
