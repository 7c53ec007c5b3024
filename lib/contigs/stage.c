#include "lib/contigs/stage.h"
#include "lib/contigs/classes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/io/folder.h"
#include "lib/math/vector.h"

typedef struct {
    char text[32];
} TensorName;

static TensorName tensor_name(const char *mlp, int layer, const char *part) {
    TensorName name;
    snprintf(name.text, sizeof name.text, "%slayer%c.%s", mlp, '1' + layer, part);
    return name;
}

/* No trained value comes near this. With larger ones the sums overflow, and every contig would be called unknown. */
static const float MAX_MAGNITUDE = 1e6F;

static float *load_floats(const ModelFile *file, const char *name, Shape *shape, Error *error) {
    const float *values = model_tensor(file, name, TENSOR_F32, shape, error);
    size_t count = shape->size[0] * (shape->rank == 2 ? shape->size[1] : 1);
    if (!values || vector_largest_magnitude(values, count) <= MAX_MAGNITUDE)
        return (float *)values; /* only networks that own their weights are trained */
    error_format(error, "\"%s\" holds a value beyond %g", name, MAX_MAGNITUDE);
    model_blame(file, error);
    return NULL;
}

char *stage_path(const char *folder, int number, int k) {
    return text_printf("%s/stage%d.k%d.safetensors", folder, number, k);
}

float stage_length_input(const FeatureSpec *spec, uint32_t kmers) {
    return logf((float)kmers / (float)spec->fragment);
}

void weighting_store(const FeatureSpec *spec, const float *idf, ModelWriter *writer) {
    model_writer_set(writer, "k", "%d", spec->k);
    model_writer_set(writer, "fragment", "%d", spec->fragment);
    model_writer_set(writer, "canonical", "%d", spec->canonical);
    model_writer_set(writer, "frames", "%d", spec->frames);
    model_writer_set(writer, "covers_ends", "%d", spec->covers_ends);
    if (spec->words.id) {
        model_writer_set(writer, "diadem_format", "2");
        model_writer_set(writer, "word_table", "%u", spec->words.id);
    }
    model_writer_add(writer, "idf", TENSOR_F32, SHAPE(feature_columns(spec)), idf);
}

const float *weighting_load(const ModelFile *file, FeatureSpec *spec, Error *error) {
    long k = 0;
    long fragment = 0;
    long canonical = 0;
    long frames = 0;
    long covers_ends = 0;
    long words = 0;
    if (model_integer(file, "k", 1, MAX_K, &k, error) < 0 ||
        model_integer(file, "fragment", MIN_FRAGMENT, MAX_FRAGMENT, &fragment, error) < 0 ||
        model_integer(file, "canonical", 0, 1, &canonical, error) < 0 ||
        model_integer(file, "frames", 0, 1, &frames, error) < 0 ||
        model_integer(file, "covers_ends", 0, 1, &covers_ends, error) < 0 ||
        (frames && model_text(file, "word_table") &&
         model_integer(file, "word_table", 1, (1 << WORD_TABLE_ID_BITS) - 1, &words, error) < 0))
        return NULL;
    *spec = (FeatureSpec){(int)k, (int)fragment, canonical, frames, covers_ends, {.id = (uint32_t)words}};
    return load_floats(file, "idf", SHAPE(feature_columns(spec)), error);
}

static Shape weight_shape(int layer, size_t inputs, size_t outputs) {
    return layer == 0 ? *SHAPE(outputs, inputs) : *SHAPE(inputs, outputs);
}

static void store_mlp(const Mlp *mlp, const char *name, ModelWriter *writer) {
    for (int i = 0; i < 3; i++) {
        const Layer *layer = &mlp->layers[i];
        Shape shape = weight_shape(i, layer->inputs, layer->outputs);
        model_writer_add(writer, tensor_name(name, i, "weight").text, TENSOR_F32, &shape, layer->weights);
        model_writer_add(writer, tensor_name(name, i, "bias").text, TENSOR_F32, SHAPE(layer->outputs), layer->bias);
    }
    if (mlp->length_weights)
        model_writer_add(writer, tensor_name(name, 0, "length").text, TENSOR_F32, SHAPE(mlp->layers[0].outputs),
                         mlp->length_weights);
    if (mlp->log_weights)
        model_writer_add(writer, tensor_name(name, 0, "logs").text, TENSOR_F32,
                         SHAPE(LOG_COLUMNS, mlp->layers[0].outputs), mlp->log_weights);
}

void stage_store(const Stage *stage, ModelWriter *writer) {
    weighting_store(&stage->spec, stage->idf, writer);
    model_writer_set(writer, "diadem_format", "2");
    if (stage->spec.words.id)
        model_writer_add(writer, "words", TENSOR_U16, SHAPE(stage->spec.words.slot_count), stage->spec.words.slots);
    model_writer_set(writer, "stage", "%d", stage->number);
    model_writer_set(writer, "min_length", "%zu", stage->min_length);
    if (stage->ensemble_weight > 0)
        model_writer_set(writer, "vote_weight", "%.9g", stage->ensemble_weight);
    Buffer classes = {0};
    for (size_t i = 0; i < stage->classes.count; i++)
        buffer_format(&classes, "%s\n", stage->classes.texts[i]);
    model_writer_give(writer, "classes", TENSOR_U8, SHAPE(classes.length), classes.data);
    store_mlp(&stage->primary, "", writer);
    if (stage->ensemble_weight > 0)
        store_mlp(&stage->secondary, "voter.", writer);
    if (stage->temperatures)
        model_writer_add(writer, "temperatures", TENSOR_F32, SHAPE(stage->temperature_count, 2), stage->temperatures);
}

static int load_classes(Stage *stage, Error *error) {
    Shape *shape = SHAPE(ANY_SIZE);
    const char *bytes = model_tensor(stage->file, "classes", TENSOR_U8, shape, error);
    if (!bytes)
        return -1;
    char *lines = allocated(strndup(bytes, shape->size[0]));
    char *rest = NULL;
    for (char *name = strtok_r(lines, "\n", &rest); name; name = strtok_r(NULL, "\n", &rest))
        names_add(&stage->classes, name, NULL);
    free(lines);
    size_t count = stage->classes.count;
    return count >= 2 && count <= MAX_CLASSES ? 0 : model_damaged(stage->file, error, "it has %zu classes", count);
}

bool lacks_only_virus(const Names *classes, size_t count) {
    return count + 1 == classes->count && strcmp(classes->texts[count], "virus") == 0;
}

static int load_mlp(const Stage *stage, const char *name, Mlp *mlp, Error *error) {
    const ModelFile *file = stage->file;
    for (int i = 0; i < 3; i++) {
        Layer *layer = &mlp->layers[i];
        Shape *bias = SHAPE(i == 2 && mlp == &stage->primary ? stage->classes.count : ANY_SIZE);
        if (!(layer->bias = load_floats(file, tensor_name(name, i, "bias").text, bias, error)))
            return -1;
        Shape shape = weight_shape(i, i ? layer[-1].outputs : ANY_SIZE, layer->outputs = bias->size[0]);
        if (!(layer->weights = load_floats(file, tensor_name(name, i, "weight").text, &shape, error)))
            return -1;
        layer->inputs = shape.size[i == 0];
        if (layer->outputs < 1 || layer->outputs > MAX_HIDDEN_UNITS)
            return model_damaged(file, error, "a layer has %zu units", layer->outputs);
    }
    size_t inputs = mlp->layers[0].inputs;
    if (mlp->layers[2].outputs != stage->classes.count && !lacks_only_virus(&stage->classes, mlp->layers[2].outputs))
        return model_damaged(file, error, "its last layer does not fit its classes");
    if (inputs != weighted_columns(&stage->spec) && (mlp == &stage->primary || inputs != kmer_columns(&stage->spec)))
        return model_damaged(file, error, "its first layer does not fit its features");
    if (stage->spec.words.id && mlp == &stage->primary &&
        !(mlp->log_weights = load_floats(file, "layer1.logs", SHAPE(LOG_COLUMNS, mlp->layers[0].outputs), error)))
        return -1;
    TensorName length = tensor_name(name, 0, "length");
    if (!model_has_tensor(file, length.text))
        return 0;
    mlp->length_weights = load_floats(file, length.text, SHAPE(mlp->layers[0].outputs), error);
    return mlp->length_weights ? 0 : -1;
}

static int load_words(Stage *stage, Error *error) {
    WordTable *table = &stage->spec.words;
    Shape *shape = SHAPE(ANY_SIZE);
    if (!table->id)
        return 0;
    if (!(table->slots = model_tensor(stage->file, "words", TENSOR_U16, shape, error)))
        return -1;
    table->slot_count = shape->size[0];
    return table->slot_count > 0 && table->slot_count <= MAX_WORD_SLOTS
               ? 0
               : model_damaged(stage->file, error, "its table of words has %zu slots", table->slot_count);
}

static int load_ensemble(Stage *stage, Error *error) {
    stage->is_format_1 = strcmp(model_text(stage->file, "diadem_format"), "1") == 0;
    if (model_text(stage->file, "vote_weight") &&
        (model_real(stage->file, "vote_weight", 0, MAX_ENSEMBLE_WEIGHT, &stage->ensemble_weight, error) < 0 ||
         load_mlp(stage, "voter.", &stage->secondary, error) < 0))
        return -1;
    return load_mlp(stage, "", &stage->primary, error);
}

static int load_temperatures(Stage *stage, Error *error) {
    if (!model_has_tensor(stage->file, "temperatures"))
        return 0;
    Shape *shape = SHAPE(ANY_SIZE, 2);
    if (!(stage->temperatures = load_floats(stage->file, "temperatures", shape, error)))
        return -1;
    stage->temperature_count = shape->size[0];
    for (size_t i = 0; i < stage->temperature_count; i++) {
        const float *pair = stage->temperatures + 2 * i;
        if (pair[0] <= (i ? pair[-2] : 0) || pair[1] <= 0)
            return model_damaged(stage->file, error, "its temperatures are not positive and in order");
    }
    return 0;
}

static int load_stage(Stage *stage, int number, int k, Error *error) {
    long found_number = 0;
    long min_length = 0;
    if (model_integer(stage->file, "stage", 1, 2, &found_number, error) < 0 ||
        model_integer(stage->file, "min_length", 0, INT32_MAX, &min_length, error) < 0 ||
        !(stage->idf = weighting_load(stage->file, &stage->spec, error)))
        return -1;
    stage->number = (int)found_number;
    stage->min_length = (size_t)min_length;
    if (number && number != stage->number)
        return error_set(error, "%s: is stage %d, but stage %d is needed; name the model's folder",
                         model_path(stage->file), stage->number, number);
    if (k && k != stage->spec.k)
        return error_set(error, "%s: is for k = %d, not %d", model_path(stage->file), stage->spec.k, k);
    if (load_classes(stage, error) < 0 || load_words(stage, error) < 0 || load_ensemble(stage, error) < 0)
        return -1;
    return load_temperatures(stage, error);
}

/* The file for the stage in a folder, for the caller to free. */
static char *find_in_folder(const char *folder, int number, int k, Error *error) {
    for (int tried = k ? k : MAX_K; tried >= (k ? k : 1); tried--) {
        char *path = stage_path(folder, number, tried);
        if (access(path, F_OK) == 0)
            return path;
        free(path);
    }
    if (k)
        error_format(error, "%s: the model has no stage %d for k = %d", folder, number, k);
    else
        error_format(error, "%s: is not a contig model: it has no file stage%d.k*.safetensors", folder, number);
    return NULL;
}

Stage *stage_open(const char *path, int number, int k, Error *error) {
    char *found = is_folder(path) ? find_in_folder(path, number = number ? number : 1, k, error) : text_copy(path);
    Stage *stage = allocate(1, sizeof *stage);
    stage->file = found ? model_open(found, "contigs", error) : NULL;
    free(found);
    if (stage->file && load_stage(stage, number, k, error) == 0)
        return stage;
    stage_close(stage);
    return NULL;
}

void stage_close(Stage *stage) {
    if (!stage)
        return;
    names_free(&stage->classes);
    model_close(stage->file);
    free(stage);
}

static void describe(const FeatureSpec *spec, char *text, size_t size) {
    int used =
        snprintf(text, size, "%s%d-mers%s in %s fragments of %d", spec->canonical ? "canonical " : "", spec->k,
                 spec->frames ? " and reading frames" : "", spec->covers_ends ? "covering" : "fixed", spec->fragment);
    if (spec->words.id)
        snprintf(text + used, size - (size_t)used, ", with the words of table %u", spec->words.id);
}

int check_stream_features(const StreamReader *stream, const ModelFile *file, const FeatureSpec *spec, Error *error) {
    if (feature_specs_equal(&stream_header(stream)->spec, spec))
        return 0;
    char held[128];
    char wanted[128];
    describe(&stream_header(stream)->spec, held, sizeof held);
    describe(spec, wanted, sizeof wanted);
    return error_set(
        error, "%s: the stream is for another model: it holds %s, but %s takes %s; give each tool the same --model",
        stream_name(stream), held, model_path(file), wanted);
}

Stage *stage_open_for_stream(const char *path, const StreamReader *stream, Error *error) {
    const StreamHeader *header = stream_header(stream);
    Stage *stage = stage_open(path, header->stage, header->spec.k, error);
    /* If only that k is lacking, the model's own features make the clearer message. */
    if (!stage && !(stage = stage_open(path, header->stage, 0, error)))
        return NULL;
    if (check_stream_features(stream, stage->file, &stage->spec, error) < 0) {
        stage_close(stage);
        return NULL;
    }
    return stage;
}

bool has_usual_classes(const Stage *stage) {
    bool usual = stage->classes.count == stage_output_count(stage->number) ||
                 (stage->number == 1 && stage->classes.count == P_VIRUS);
    for (size_t i = 0; usual && i < stage->classes.count; i++)
        usual = strcmp(stage->classes.texts[i], class_name(stage_output_class(stage->number, i))) == 0;
    return usual;
}
