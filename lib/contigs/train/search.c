#include "lib/contigs/train/search.h"

#include <stdlib.h>
#include <unistd.h>

#include "lib/contigs/train/train.h"

enum { MAX_TEACHER_EXAMPLES = 200000, USES_PER_TEACHER_EXAMPLE = 2, DEFAULT_MIN_LENGTH = 1000 };

typedef struct {
    Recipe recipe;
    size_t epoch, order;
    double f1;
} Trial;

typedef struct {
    const SearchOptions *options;
    Corpus corpus;
    Stage *start, *teacher, *secondary;
    Distillation distillation;
    WordTables words;
    Trial *trials;
    size_t trial_count;
    Trained best;
} Search;

static Recipe recipe_of_trial(const Search *search, size_t number) {
    const SearchOptions *options = search->options;
    double values[AXES];
    for (int axis = AXES - 1; axis >= 0; axis--) {
        values[axis] = options->axes[axis].values[number % options->axes[axis].count];
        number /= options->axes[axis].count;
    }
    FeatureSpec spec = {(int)values[AXIS_K], (int)options->fragment, !options->stranded, !options->no_frames, true,
                        search->words.whole};
    return (Recipe){options,
                    spec,
                    {(size_t)values[AXIS_FIRST], (size_t)values[AXIS_SECOND]},
                    values[AXIS_DROPOUT],
                    values[AXIS_RATE],
                    search->start,
                    search->secondary};
}

static int run_trial(Search *search, size_t number, Error *error) {
    const SearchOptions *options = search->options;
    Recipe recipe = recipe_of_trial(search, number);
    size_t longest = (size_t)recipe.spec.fragment * 3 / 2 - 1; /* the longest fragment that covering can make */
    ExampleMix mix = {
        &search->corpus,       &search->words,  min_size((size_t)options->shortest, longest / 2), longest,
        options->drift,        options->errors, options->stage == 1 ? options->decoys : 0,        &search->distillation,
        options->teacher_share};
    progress_note(&search->options->run.progress, "network %zu of %zu: k %d, %zu and %zu units, dropout %g, rate %g",
                  number + 1, search->trial_count, recipe.spec.k, recipe.units[0], recipe.units[1], recipe.dropout,
                  recipe.rate);
    Trained trained;
    int status = mlp_train(&recipe, &mix, &trained, error);
    search->trials[number] = (Trial){recipe, trained.epoch, number, trained.f1};
    if (number == 0 || trained.f1 > search->best.f1) {
        Trained worse = search->best;
        search->best = trained;
        trained = worse;
    }
    parameters_free(&trained.parameters);
    return status;
}

static int open_relative(const Search *search, const char *path, int k, Stage **stage, Error *error) {
    if (!path)
        return 0;
    if (!(*stage = stage_open(path, (int)search->options->stage, k, error)))
        return -1;
    const Names *classes = &search->corpus.classes;
    bool same = (*stage)->classes.count == classes->count || lacks_only_virus(classes, (*stage)->classes.count);
    for (size_t i = 0; same && i < (*stage)->classes.count; i++)
        same = strcmp((*stage)->classes.texts[i], classes->texts[i]) == 0;
    return same ? 0 : error_set(error, "%s: its classes, or their order, differ from those to train", path);
}

static int check_features(const Search *search, Error *error) {
    FeatureSpec spec = recipe_of_trial(search, 0).spec;
    spec.frames = spec.frames && search->secondary && search->secondary->spec.frames;
    if (search->secondary && search->secondary->spec.words.id)
        return error_set(error, "%s: has a table of words, so it cannot vote; train it with --words 0",
                         search->options->secondary);
    if (search->secondary && !feature_specs_equal(&spec, &search->secondary->spec))
        return error_set(error, "%s: has other features than those to train, so it cannot vote",
                         search->options->secondary);
    if (search->secondary && search->secondary->ensemble_weight > 0)
        return error_set(error, "%s: has a voter itself; give it as --teacher or --start-from",
                         search->options->secondary);
    if (search->start && search->start->spec.canonical && !spec.canonical)
        return error_set(error, "%s: does not tell the strands apart, so it is no start for --stranded",
                         search->options->start);
    return 0;
}

static int prepare(Search *search, Error *error) {
    const SearchOptions *options = search->options;
    CorpusOptions corpus = {(int)options->stage, options->unknown_weight, options->validation, (uint64_t)options->seed,
                            options->run.progress};
    int k = (int)options->axes[AXIS_K].values[0];
    if (corpus_read(&search->corpus, options->sources, options->source_count, &corpus, error) < 0 ||
        open_relative(search, options->start, k, &search->start, error) < 0 ||
        open_relative(search, options->secondary, k, &search->secondary, error) < 0 ||
        open_relative(search, options->teacher, 0, &search->teacher, error) < 0 || check_features(search, error) < 0 ||
        make_folder(options->run.output, error) < 0)
        return -1;
    if (access(options->run.output, W_OK) < 0)
        return error_system(error, options->run.output);
    for (size_t i = 0; i < search->corpus.source_count; i++) {
        const Source *source = &search->corpus.sources[i];
        progress_note(&options->run.progress, "%s: %zu genomes, %.1f Mbp", source->name, source->genomes.count,
                      (double)genomes_bases(&source->records) / 1e6);
    }
    if (!options->no_frames)
        search->words = word_tables_learn(&search->corpus, (size_t)(options->word_megabytes * 1e6), options->run.pool);
    if (search->teacher) {
        double uses = options->teacher_share * (double)options->epochs * (double)options->examples;
        size_t count = min_size(MAX_TEACHER_EXAMPLES, (size_t)(uses / USES_PER_TEACHER_EXAMPLE) + 1);
        progress_note(&options->run.progress, "the teacher labels %zu stretches", count);
        search->distillation =
            distillation_create(&search->corpus, search->teacher, count, ~(uint64_t)options->seed, options->run.pool);
    }
    return 0;
}

static int store_best(const Search *search, Error *error) {
    Stage stage;
    float *first_layer = recipe_stage(&search->trials[0].recipe, &search->best.parameters, &search->corpus, &stage);
    stage.number = (int)search->options->stage;
    stage.min_length = stage.number == 1 ? DEFAULT_MIN_LENGTH : 0;
    stage.temperatures = search->best.temperatures[0];
    stage.temperature_count = VALIDATION_LENGTHS;
    ModelWriter *writer = model_writer_create("contigs");
    stage_store(&stage, writer);
    char *path = stage_path(search->options->run.output, stage.number, stage.spec.k);
    int status = model_writer_save(writer, path, error);
    if (status == 0)
        progress_note(&search->options->run.progress, "wrote %s, validation F1 %.4f", path, search->best.f1);
    for (int k = MAX_K; k > stage.spec.k && status == 0; k--) {
        free(path);
        if (access(path = stage_path(search->options->run.output, stage.number, k), F_OK) == 0)
            progress_note(&search->options->run.progress,
                          "%s has a larger k, so it is the one that is used unless --k%d is given", path, stage.number);
    }
    free(path);
    model_writer_free(writer);
    free(first_layer);
    return status;
}

static int by_f1(const void *left, const void *right) {
    const Trial *a = left;
    const Trial *b = right;
    return a->f1 != b->f1 ? (a->f1 < b->f1 ? 1 : -1) : (a->order > b->order) - (a->order < b->order);
}

static int print_ranking(Search *search, Error *error) {
    qsort(search->trials, search->trial_count, sizeof *search->trials, by_f1);
    Buffer text = {0};
    buffer_text(&text, "rank\tk\thidden1\thidden2\tdropout\trate\tbest_epoch\tvalidation_f1\n");
    for (size_t i = 0; i < search->trial_count; i++) {
        const Trial *trial = &search->trials[i];
        buffer_format(&text, "%zu\t%d\t%zu\t%zu\t%g\t%g\t%zu\t%.4f\n", i + 1, trial->recipe.spec.k,
                      trial->recipe.units[0], trial->recipe.units[1], trial->recipe.dropout, trial->recipe.rate,
                      trial->epoch, trial->f1);
    }
    return output_save((const char *[]){"-"}, &text, 1, error);
}

int mlp_search(const SearchOptions *options, Error *error) {
    Search search = {.options = options, .trial_count = 1};
    for (int axis = 0; axis < AXES; axis++)
        search.trial_count *= options->axes[axis].count;
    search.trials = allocate(search.trial_count, sizeof *search.trials);
    int status = prepare(&search, error);
    for (size_t number = 0; number < search.trial_count && status == 0; number++)
        status = run_trial(&search, number, error);
    if (status == 0)
        status = store_best(&search, error);
    if (status == 0)
        status = print_ranking(&search, error);
    parameters_free(&search.best.parameters);
    free(search.trials);
    free(search.words.slots);
    distillation_free(&search.distillation);
    stage_close(search.teacher);
    stage_close(search.start);
    stage_close(search.secondary);
    corpus_free(&search.corpus);
    return status;
}
