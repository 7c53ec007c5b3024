#include "lib/contigs/train/corpus.h"

#include <ctype.h>
#include <isa-l/crc.h>
#include <stdlib.h>

#include "lib/contigs/classes.h"
#include "lib/contigs/stage.h"
#include "lib/io/folder.h"
#include "lib/io/sequences.h"

enum { MIN_RECORD_BASES = 100, UNUSED_CLASS = -1 };

/* An argument's source name, for the caller to free, and its path. */
static char *source_name(const char *argument, const char **path) {
    size_t before = strcspn(argument, "=/");
    if (before > 0 && argument[before] == '=') {
        *path = argument + before + 1;
        return allocated(strndup(argument, before));
    }
    *path = argument;
    char *whole = text_copy(argument);
    for (size_t end = strlen(whole); end > 1 && whole[end - 1] == '/';)
        whole[--end] = '\0';
    const char *file = basename(whole);
    size_t length = sequence_name_length(file);
    char *name = allocated(strndup(file, length ? length : strlen(file)));
    free(whole);
    return name;
}

static int usual_class(const char *name) {
    int class = class_named(name);
    return class == CLASS_PROKARYA || class == CLASS_SHORT ? -1 : class;
}

/* The stage's output for a source of one of Diadem's classes. Stage 2 has no use for what is no organelle. */
static int usual_output(const Corpus *corpus, int stage, ContigClass class) {
    bool organelle = class == CLASS_MITOCHONDRION || class == CLASS_PLASTID;
    if (stage == 2 && !organelle)
        return UNUSED_CLASS;
    return names_find(&corpus->classes, class_name(stage == 1 && organelle ? CLASS_ORGANELLE : class));
}

/* A source's class, for the caller to free, and its weight. A name that does not fit the pattern is all class. */
static char *class_and_weight(const char *name, double *weight) {
    const char *at = strrchr(name, '@');
    char *end = NULL;
    *weight = at && at > name && isdigit((unsigned char)at[1]) ? strtod(at + 1, &end) : 1;
    if (end && isfinite(*weight) && (*end == '\0' || *end == '-'))
        return allocated(strndup(name, (size_t)(at - name)));
    *weight = 1;
    return text_copy(name);
}

static void name_classes(Corpus *corpus, const Names *names, const CorpusOptions *options) {
    bool usual = true;
    double weight = 0;
    for (size_t i = 0; i < names->count; i++) {
        char *name = class_and_weight(names->texts[i], &weight);
        usual = usual && usual_class(name) >= 0;
        free(name);
    }
    for (size_t i = 0; usual && i < stage_output_count(options->stage); i++)
        names_add(&corpus->classes, class_name(stage_output_class(options->stage, i)), NULL);
    corpus->sources = allocate(names->count, sizeof *corpus->sources);
    for (size_t i = 0; i < names->count; i++) {
        char *name = class_and_weight(names->texts[i], &weight);
        int class = usual ? usual_output(corpus, options->stage, (ContigClass)usual_class(name))
                          : names_add(&corpus->classes, name, NULL);
        if (class != UNUSED_CLASS) {
            bool is_unknown = class == names_find(&corpus->classes, "unknown");
            bool is_virus = usual && usual_class(name) == CLASS_VIRUS;
            corpus->sources[corpus->source_count++] =
                (Source){text_copy(names->texts[i]), class, is_unknown ? -1 : names_add(&corpus->kinds, name, NULL),
                         .chance = weight * (is_unknown || is_virus ? options->unknown_weight : 1)};
        }
        free(name);
    }
}

typedef struct {
    Source *source;
    const char *genome; /* NULL if the records name theirs */
    Buffer bases;
} SourceFile;

static int add_record(void *context, const Sequence *record, Error *error) {
    (void)error;
    SourceFile *file = context;
    char *bases = buffer_reserve(&file->bases, record->length);
    size_t kept = 0;
    for (size_t i = 0; i < record->length; i++) {
        size_t run = strspn(record->bases + i, BASE_LETTERS);
        memcpy(bases + kept, record->bases + i, run);
        kept += run;
        i += run;
    }
    if (kept < MIN_RECORD_BASES)
        return 0;
    Names *genomes = &file->source->genomes;
    size_t length = min_size(strcspn(record->header, "|"), record->name_length);
    int genome =
        file->genome ? names_add(genomes, file->genome, NULL) : names_add_part(genomes, record->header, length, NULL);
    genomes_append_letters(&file->source->records, bases, kept, (uint32_t)genome);
    return 0;
}

static int read_file(Source *source, const char *path, bool is_one_genome, Error *error) {
    SourceFile file = {source, .genome = is_one_genome ? path : NULL};
    int status = sequences_visit(path, add_record, &file, error);
    buffer_free(&file.bases);
    return status;
}

static int read_path(Source *source, const char *path, bool is_one_of_several, const Progress *progress, Error *error) {
    if (!is_folder(path))
        return read_file(source, path, is_one_of_several, error);
    FileList files = {0};
    int status = folder_list_sequences(path, progress, &files, error);
    for (size_t i = 0; i < files.count && status == 0; i++)
        status = read_file(source, files.paths[i], is_one_of_several || files.count > 1, error);
    file_list_free(&files);
    return status;
}

/* Whether each genome is held out, for the caller to free: at least one is, and at least one is not. */
static bool *hold_out(size_t genomes, const CorpusOptions *options) {
    size_t wanted = min_size(genomes - 1, max_size(1, (size_t)lround(options->validation_share * (double)genomes)));
    bool *held = allocate(genomes, sizeof *held);
    Random random = random_stream(options->seed, genomes);
    for (size_t genome = 0; genome < genomes; genome++) {
        held[genome] = random_below(&random, genomes - genome) < wanted;
        wanted -= held[genome];
    }
    return held;
}

static int fill_samplers(Source *source, const CorpusOptions *options, Error *error) {
    if (source->genomes.count < 2)
        return error_set(
            error, "%s: validation needs two genomes or more, with records of at least %d bases, but there are %zu",
            source->name, MIN_RECORD_BASES, source->genomes.count);
    const Genomes *records = &source->records;
    bool *held = hold_out(source->genomes.count, options);
    for (size_t i = 0; i < source->genomes.count; i++) {
        const char *name = basename(source->genomes.texts[i]);
        uint32_t hash = crc32_gzip_refl(0, (const unsigned char *)name, strlen(name));
        source->genomes.values[i] = held[i] ? VALIDATION_FOLD : (int)random_below(&(Random){hash}, VALIDATION_FOLD);
    }
    size_t *sizes = allocate(source->genomes.count, sizeof *sizes);
    for (size_t i = 0; i < records->count; i++)
        sizes[records->labels[i]] += genomes_length(records, i);
    for (int part = 0; part < PART_COUNT; part++) {
        RecordSampler *sampler = &source->samplers[part];
        *sampler =
            (RecordSampler){allocate(records->count, sizeof(size_t)), allocate(records->count, sizeof(double)), 0};
        double sum = 0;
        for (size_t i = 0; i < records->count; i++) {
            if (held[records->labels[i]] != (part == PART_VALIDATION))
                continue;
            sampler->running_chance[sampler->count] = sum +=
                (double)genomes_length(records, i) / sqrt((double)sizes[records->labels[i]]);
            sampler->records[sampler->count++] = i;
        }
    }
    free(sizes);
    free(held);
    return 0;
}

static int check_classes(const Corpus *corpus, int stage, Error *error) {
    if (corpus->classes.count > MAX_CLASSES)
        return error_set(error, "there are %zu classes; the limit is %d", corpus->classes.count, MAX_CLASSES);
    for (size_t i = 0; i < corpus->classes.count; i++)
        if (strpbrk(corpus->classes.texts[i], "\t\r\n"))
            return error_set(error, "the class \"%s\" has a tab or a line break in its name", corpus->classes.texts[i]);
    for (size_t i = 1; i < corpus->source_count; i++)
        if (corpus->sources[i].class != corpus->sources[0].class)
            return 0;
    return error_set(error, "stage %d needs sequence of two classes or more", stage);
}

int corpus_read(Corpus *corpus, char *const *arguments, int count, const CorpusOptions *options, Error *error) {
    Names names = {0};
    const char **paths = allocate((size_t)count, sizeof *paths);
    int *name_of = allocate((size_t)count, sizeof *name_of);
    for (int i = 0; i < count; i++) {
        char *name = source_name(arguments[i], &paths[i]);
        name_of[i] = names_add(&names, name, NULL);
        names.values[name_of[i]]++;
        free(name);
    }
    name_classes(corpus, &names, options);
    int status = check_classes(corpus, options->stage, error);
    for (Source *source = corpus->sources; source < corpus->sources + corpus->source_count && status == 0; source++) {
        int name = names_find(&names, source->name);
        for (int i = 0; i < count && status == 0; i++)
            if (name_of[i] == name)
                status = read_path(source, paths[i], names.values[name] > 1, &options->progress, error);
        if (status == 0)
            status = fill_samplers(source, options, error);
    }
    free(name_of);
    free(paths);
    names_free(&names);
    return status;
}

void corpus_free(Corpus *corpus) {
    for (Source *source = corpus->sources; source < corpus->sources + corpus->source_count; source++) {
        free(source->name);
        genomes_free(&source->records);
        names_free(&source->genomes);
        for (int part = 0; part < PART_COUNT; part++) {
            free(source->samplers[part].records);
            free(source->samplers[part].running_chance);
        }
    }
    free(corpus->sources);
    names_free(&corpus->classes);
    names_free(&corpus->kinds);
}

static const Source *draw_source(const Corpus *corpus, Random *random) {
    double left = 0;
    for (size_t i = 0; i < corpus->source_count; i++)
        left += corpus->sources[i].chance;
    left *= random_unit(random);
    const Source *source = corpus->sources;
    for (; source + 1 < corpus->sources + corpus->source_count && left >= source->chance; source++)
        left -= source->chance;
    return source;
}

Stretch corpus_draw(const Corpus *corpus, Part part, size_t length, Random *random, char *bases) {
    const Source *source = draw_source(corpus, random);
    const RecordSampler *sampler = &source->samplers[part];
    double target = random_unit(random) * sampler->running_chance[sampler->count - 1];
    size_t low = 0;
    for (size_t high = sampler->count - 1; low < high;) {
        size_t middle = (low + high) / 2;
        if (sampler->running_chance[middle] > target)
            high = middle;
        else
            low = middle + 1;
    }
    size_t record = sampler->records[low];
    return (Stretch){genomes_draw(&source->records, record, length, random, bases), source->class,
                     source->genomes.values[source->records.labels[record]]};
}
