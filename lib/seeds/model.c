#include "lib/seeds/model.h"

#include <limits.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/seeds/seeds.h"

enum {
    LINE_WORDS = sizeof(SeedLine) / sizeof(uint32_t),
    ENTRY_WORDS = sizeof(SeedEntry) / sizeof(uint16_t),
    BLOCK_WORDS = sizeof(BaseBlock) / sizeof(uint64_t),
};

/* The format has room for two sets of weights, and for one feature more. Only the first set is read. */
typedef float StoredCalibration[2][QUESTION_COUNT][FEATURE_COUNT + 1];
#define CALIBRATION_SHAPE SHAPE(2, QUESTION_COUNT, FEATURE_COUNT + 1)

int seed_model_save(const SeedModel *model, Output *output, Error *error) {
    StoredCalibration stored = {0};
    for (int set = 0; set < 2; set++)
        for (int question = 0; question < QUESTION_COUNT; question++)
            memcpy(stored[set][question], model->calibration.weights[question], sizeof(float[FEATURE_COUNT]));
    ModelWriter *writer = model_writer_create("reads");
    const Genomes *genomes = &model->genomes;
    const SeedTable *table = &model->table;
    taxonomy_save(model->taxonomy, writer);
    model_writer_set(writer, "seeds.codons", "%u", table->pattern.codons);
    model_writer_set(writer, "seeds.keep", "%u", table->pattern.keep);
    model_writer_set(writer, "seeds.entries", "%zu", table->entry_count);
    model_writer_set(writer, "seeds.max_bytes", "%zu", model->max_bytes);
    model_writer_add(writer, "seeds.lines", TENSOR_U32, SHAPE(table->line_count, LINE_WORDS), table->lines);
    model_writer_add(writer, "seeds.spill", TENSOR_U16, SHAPE(table->spill_count, ENTRY_WORDS), table->spill);
    model_writer_add(writer, "seeds.bases", TENSOR_U64, SHAPE(genomes_block_count(genomes), BLOCK_WORDS),
                     genomes->blocks);
    model_writer_add(writer, "seeds.genome_starts", TENSOR_U64, SHAPE(genomes->count + 1), genomes->starts);
    model_writer_add(writer, "seeds.genome_labels", TENSOR_U32, SHAPE(genomes->count), genomes->labels);
    model_writer_add(writer, "seeds.calibration", TENSOR_F32, CALIBRATION_SHAPE, stored);
    int status = model_writer_commit(writer, output, error);
    model_writer_free(writer);
    return status;
}

/* A large tensor that is read at random. Huge pages spare most address translations; they are only asked for, and
 * before the checksum brings the pages in. */
static void *random_access_tensor(const ModelFile *file, const char *name, TensorType type, Shape *shape,
                                  Error *error) {
    const char *data = model_tensor_unverified(file, name, type, shape, error);
    if (!data)
        return NULL;
    size_t into_page = (uintptr_t)data % (size_t)getpagesize();
    madvise((void *)(data - into_page), into_page + shape->size[0] * shape->size[1] * tensor_type_bytes(type),
            MADV_HUGEPAGE);
    return (void *)model_tensor(file, name, type, shape, error);
}

static int load_genomes(SeedModel *model, Error *error) {
    Genomes *genomes = &model->genomes;
    Shape *labels = SHAPE(ANY_SIZE), *blocks = SHAPE(ANY_SIZE, BLOCK_WORDS);
    if (!(genomes->labels = (uint32_t *)model_tensor(model->file, "seeds.genome_labels", TENSOR_U32, labels, error)))
        return -1;
    size_t count = genomes->count = labels->size[0];
    if (!(genomes->starts =
              (uint64_t *)model_tensor(model->file, "seeds.genome_starts", TENSOR_U64, SHAPE(count + 1), error)) ||
        !(genomes->blocks = random_access_tensor(model->file, "seeds.bases", TENSOR_U64, blocks, error)))
        return -1;
    bool sound = count && genomes->starts[0] == (uint64_t)GENOMES_MARGIN_BLOCKS * BLOCK_BASES &&
                 genomes->starts[count] <= GENOMES_MAX_BASES && genomes_block_count(genomes) == blocks->size[0];
    for (size_t i = 0; i < count && sound; i++)
        sound = genomes->starts[i] < genomes->starts[i + 1] && genomes->starts[i + 1] % BLOCK_BASES == 0 &&
                genomes->labels[i] < model->taxonomy->label_count;
    return sound ? 0 : model_damaged(model->file, error, "its list of genomes does not agree with the rest");
}

/* The entries are too many to check here, so each is checked where it is used. */
static int load_table(SeedModel *model, Error *error) {
    SeedTable *table = &model->table;
    Shape *lines = SHAPE(ANY_SIZE, LINE_WORDS), *spill = SHAPE(ANY_SIZE, ENTRY_WORDS);
    long codons = 0, keep = 0, entries = 0, max_bytes = 0;
    if (model_integer(model->file, "seeds.codons", SEED_MIN_CODONS, SEED_MAX_CODONS, &codons, error) < 0 ||
        model_integer(model->file, "seeds.keep", 1, SEED_KEEP_ALL, &keep, error) < 0 ||
        model_integer(model->file, "seeds.entries", 0, LONG_MAX / 2, &entries, error) < 0 ||
        model_integer(model->file, "seeds.max_bytes", 0, LONG_MAX / 2, &max_bytes, error) < 0 ||
        !(table->lines = random_access_tensor(model->file, "seeds.lines", TENSOR_U32, lines, error)) ||
        !(table->spill = random_access_tensor(model->file, "seeds.spill", TENSOR_U16, spill, error)))
        return -1;
    table->pattern = (SeedPattern){(unsigned)codons, (unsigned)keep};
    table->line_count = lines->size[0];
    table->spill_count = spill->size[0];
    table->entry_count = (size_t)entries;
    model->max_bytes = (size_t)max_bytes;
    if (table->line_count == 0 || table->line_count > UINT32_MAX)
        return model_damaged(model->file, error, "its seed table has %zu lines", table->line_count);
    return 0;
}

bool model_lacks_seeds(const char *path) {
    Error error;
    ModelFile *file = model_open(path, "reads", &error);
    bool lacks = file && !model_has_tensor(file, "seeds.lines");
    model_close(file);
    return lacks;
}

int seed_model_open(SeedModel *model, const char *path, Error *error) {
    ModelFile *file = model_open(path, "reads", error);
    *model = (SeedModel){.file = file};
    if (!file)
        return -1;
    if (!model_has_tensor(file, "seeds.lines"))
        return error_set(error, "%s: holds a network but no seeds; `diadem train` makes a model of seeds",
                         model_path(file));
    if (!(model->taxonomy = taxonomy_load(file, error)) || load_genomes(model, error) < 0 ||
        load_table(model, error) < 0)
        return -1;
    const StoredCalibration *stored = model_tensor(file, "seeds.calibration", TENSOR_F32, CALIBRATION_SHAPE, error);
    for (int question = 0; stored && question < QUESTION_COUNT; question++)
        memcpy(model->calibration.weights[question], (*stored)[0][question], sizeof(float[FEATURE_COUNT]));
    return stored ? 0 : -1;
}

void seed_model_free(SeedModel *model) {
    if (model->file) {
        model_close(model->file);
    } else {
        genomes_free(&model->genomes);
        seed_table_free(&model->table);
    }
    taxonomy_free(model->taxonomy);
    *model = (SeedModel){0};
}
