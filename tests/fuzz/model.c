/* Model files: each is loaded as a contig stage and as a read model and, if it is accepted, run on a little input. */
#include <jansson.h>

#include "lib/base/random.h"
#include "lib/contigs/predict.h"
#include "lib/readnet/readnet.h"
#include "lib/seeds/seeds.h"
#include "tests/fuzz/fuzz.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

enum { MAX_COPIES = 1024 };

/* In the mapped file, a read past a tensor's end meets the next tensor, and the sanitizer sees nothing. So the linker
 * sends the loaders here, and they get each tensor in a block of its own, as well aligned as it was. */
static void *copies[MAX_COPIES];
static size_t copy_count;

static const void *copy_tensor(const char *data, TensorType type, const Shape *shape) {
    if (!data)
        return NULL;
    size_t bytes = tensor_type_bytes(type), into_line = (uintptr_t)data % CACHE_LINE_BYTES;
    for (int i = 0; i < shape->rank; i++)
        bytes *= shape->size[i];
    REQUIRE(copy_count < MAX_COPIES);
    char *copy = copies[copy_count++] = allocate_large(into_line + bytes, 1);
    return memcpy(copy + into_line, data, bytes);
}

#define WRAP(function)                                                                                                 \
    const void *__real_##function(const ModelFile *, const char *, TensorType, Shape *, Error *);                      \
    const void *__wrap_##function(const ModelFile *model, const char *name, TensorType type, Shape *shape,             \
                                  Error *error) {                                                                      \
        return copy_tensor(__real_##function(model, name, type, shape, error), type, shape);                           \
    }
WRAP(model_tensor)            // NOLINT(*-reserved-identifier)
WRAP(model_tensor_unverified) // NOLINT(*-reserved-identifier)

static void run_stage(const char *path, bool exact) {
    static const char bases[] =
        "ACGTTGCATGCAATGAAACCCGGGTTTNACGATCGATTAGCTAGCTAGGGCTTAAGCTAGCATCGACTAGCTACGACGATCAGCGGAT"
        "ATGGCGCGATATTATCGCGAGAGAGAGCTCTTTTTTTTTTTTTTTTTTTTTAAGCGCATCGACTAGCATCAGCATCGACGGCTAA";
    Error error;
    Stage *stage = stage_open(path, 0, 0, &error);
    if (!stage)
        return;
    Pool *pool = pool_create(1);
    StagePredictor *predictor = stage_predictor_create(stage, pool, exact, 0.5);
    Prediction prediction = {0};
    for (size_t length = sizeof bases - 1; length > 0; length /= 16)
        prediction_add(&prediction, bases, length, fragment_count(&stage->spec, length));
    stage_predict(predictor, &prediction, NULL);
    for (size_t i = 0; i < prediction.contig_count * stage->classes.count; i++)
        REQUIRE(prediction.probabilities[i] >= 0 && prediction.probabilities[i] <= 1);
    prediction_free(&prediction);
    stage_predictor_free(predictor);
    pool_free(pool);
    stage_close(stage);
}

static void run_reads(const char *path, bool exact) {
    ReadOptions options = {
        path, {"reads.fa"}, DEFAULT_THRESHOLD, {"/dev/null", .pool = pool_create(1)}, .exact = exact};
    RankCounts counts;
    Error error;
    REQUIRE(network_classify(&options, &counts, &error) < 0 || counts.total > 0);
    REQUIRE(exact || seeds_classify(&options, &counts, &error) < 0 || counts.total > 0);
    pool_free(options.run.pool);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static MemoryFile file;
    const char *path = memory_file(&file, data, size);
    for (int exact = 0; exact < 2; exact++) {
        run_stage(path, exact);
        run_reads(path, exact);
    }
    while (copy_count)
        free(copies[--copy_count]);
    return 0;
}

/* Blind changes nearly always break the JSON, the layout or a checksum. So most changes are made to one number or one
 * tensor, and the file is then laid out anew, without checksums. */

static json_int_t changed_number(json_int_t old, Random *random) {
    const json_int_t choices[] = {0,
                                  1,
                                  2,
                                  old % INT32_MAX - 1,
                                  old % INT32_MAX + 1,
                                  old / 2,
                                  old % INT32_MAX * 2,
                                  (json_int_t)random_below(random, 40),
                                  (json_int_t)1 << random_below(random, 63)};
    return choices[random_below(random, COUNT_OF(choices))];
}

static void *random_member(json_t *object, Random *random) {
    void *member = json_object_iter(object);
    for (size_t skipped = random_below(random, json_object_size(object)); skipped > 0; skipped--)
        member = json_object_iter_next(object, member);
    return member;
}

/* Tensors share their sizes with each other and with the metadata, so one size is changed in most places at once. */
static void change_size(json_t *header, json_t *metadata, json_int_t old, Random *random) {
    json_int_t changed = changed_number(old, random);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(header, name, value) {
        json_t *shape = json_object_get(value, "shape");
        for (size_t i = 0; i < json_array_size(shape); i++)
            if (json_integer_value(json_array_get(shape, i)) == old && random_below(random, 16))
                json_array_set_new(shape, i, json_integer(changed));
    }
    json_object_foreach(metadata, name, value) {
        if (json_is_string(value) && strtoll(json_string_value(value), NULL, 10) == old && random_below(random, 2))
            json_object_set_new(metadata, name, json_sprintf("%lld", changed));
    }
}

static size_t offset_of(const json_t *tensor, size_t which, size_t size) {
    return min_size((size_t)json_integer_value(json_array_get(json_object_get(tensor, "data_offsets"), which)), size);
}

static void change_one_thing(json_t *header, json_t *metadata, uint8_t *data, size_t size, Random *random) {
    void *key = random_member(metadata, random), *member = random_member(header, random);
    json_t *tensor = json_object_iter_value(member), *shape = json_object_get(tensor, "shape");
    const char *text = json_string_value(json_object_iter_value(key));
    size_t start = offset_of(tensor, 0, size), end = offset_of(tensor, 1, size);
    uint64_t choice = random_below(random, 16);
    if (choice == 0 && tensor != metadata)
        json_object_del(header, json_object_iter_key(member));
    else if (choice < 4 && text)
        json_object_iter_set_new(metadata, key, json_sprintf("%lld", changed_number(strtoll(text, NULL, 10), random)));
    else if (choice < 7)
        change_size(header, metadata,
                    json_integer_value(json_array_get(shape, random_below(random, json_array_size(shape)))), random);
    else if (start < end)
        LLVMFuzzerMutate(data + start, end - start, end - start);
}

static size_t item_bytes(const json_t *tensor) {
    const char *type = json_string_value(json_object_get(tensor, "dtype"));
    return type && *type ? strtoul(type + 1, NULL, 10) / 8 : 0;
}

/* A tensor whose shape has grown repeats its old bytes. Returns false if they would be more than `most`. */
static bool lay_out(json_t *tensor, const uint8_t *old, size_t size, size_t most, Buffer *data) {
    const json_t *shape = json_object_get(tensor, "shape");
    size_t bytes = item_bytes(tensor);
    for (size_t i = 0; i < json_array_size(shape); i++)
        bytes *= (size_t)json_integer_value(json_array_get(shape, i));
    if (bytes > most)
        return false;
    size_t start = offset_of(tensor, 0, size), end = offset_of(tensor, 1, size), first = data->length;
    for (size_t i = 0; i < bytes; i++)
        buffer_char(data, (char)(start < end ? old[start + i % (end - start)] : 0));
    json_object_set_new(tensor, "data_offsets", json_pack("[I,I]", (json_int_t)first, (json_int_t)data->length));
    return true;
}

/* Writes the changed model over `file`, and returns its size; or 0 if it does not fit. */
static size_t rewrite(json_t *header, uint8_t *file, size_t start, size_t size, size_t most) {
    const char *name = NULL;
    json_t *tensor = NULL;
    Buffer data = {0};
    bool fits = true;
    for (size_t item = sizeof(uint64_t); item > 0; item /= 2) /* the widest first, as Python aligns them */
        json_object_foreach(header, name, tensor) {
            fits = fits && (item_bytes(tensor) != item || lay_out(tensor, file + start, size - start, most, &data));
        }
    char *json = json_dumps(header, JSON_COMPACT);
    size_t json_bytes = strlen(json);
    uint64_t length =
        (json_bytes + sizeof length + CACHE_LINE_BYTES - 1) / CACHE_LINE_BYTES * CACHE_LINE_BYTES - sizeof length;
    size_t total = fits && sizeof length + length + data.length <= most ? sizeof length + length + data.length : 0;
    if (total) {
        memcpy(file, &length, sizeof length);
        // NOLINTNEXTLINE(bugprone-not-null-terminated-result): spaces follow the header, not a NUL
        memcpy(memset(file + sizeof length, ' ', length), json, json_bytes);
        memcpy(file + sizeof length + length, buffer_string(&data), data.length);
    }
    free(json);
    buffer_free(&data);
    return total;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    Random random = random_stream(seed, 0);
    uint64_t length = 0;
    memcpy(&length, data, min_size(size, sizeof length));
    bool has_header = size > sizeof length && length <= size - sizeof length && random_below(&random, 8);
    json_t *header = has_header ? json_loadb((const char *)data + sizeof length, length, 0, NULL) : NULL;
    json_t *metadata = json_object_get(header, "__metadata__"), *value = NULL;
    size_t new_size = 0, start = sizeof length + length;
    if (json_is_object(metadata)) {
        const char *key = NULL;
        void *next = NULL;
        json_object_foreach_safe(metadata, next, key, value) {
            if (strncmp(key, "crc32.", strlen("crc32.")) == 0)
                json_object_del(metadata, key);
        }
        change_one_thing(header, metadata, data + start, size - start, &random);
        new_size = rewrite(header, data, start, size, max_size);
    }
    json_decref(header);
    return new_size ? new_size : LLVMFuzzerMutate(data, size, max_size);
}
