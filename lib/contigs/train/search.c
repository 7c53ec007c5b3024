#include "lib/contigs/train/search.h"

#include <stdlib.h>
#include <unistd.h>

#include "lib/contigs/train/train.h"

enum { MAX_VALUES = 16, MAX_LESSONS = 200000, LESSON_USES = 2, DEFAULT_MIN_LENGTH = 1000 };
enum { AXIS_K, AXIS_FIRST, AXIS_SECOND, AXIS_DROPOUT, AXIS_RATE, AXES };

typedef struct {
    const char *name, *fallback;
    double min, max;
    const char *given;
    double values[MAX_VALUES];
    size_t count;
} Axis;

typedef struct {
    Axis axes[AXES];
    long stage, fragment, shortest, epochs, examples, batch, seed;
    double validation, unknown_weight, drift, teacher_share, vote_weight;
    const char *start, *teacher, *voter;
    bool no_frames, stranded;
} Settings;

typedef struct {
    Recipe recipe;
    size_t epoch, order;
    double f1;
} Trial;

typedef struct {
    const Call *call;
    const Settings *settings;
    Pool *pool;
    Corpus corpus;
    Stage *start, *teacher, *voter;
    Lessons *lessons;
    Trial *trials;
    size_t trial_count;
    Trained best;
} Search;

static Recipe recipe_of_trial(const Search *search, size_t number) {
    const Settings *settings = search->settings;
    double values[AXES];
    for (int axis = AXES - 1; axis >= 0; axis--) {
        values[axis] = settings->axes[axis].values[number % settings->axes[axis].count];
        number /= settings->axes[axis].count;
    }
    FeatureSpec spec = {(int)values[AXIS_K], (int)settings->fragment, !settings->stranded, !settings->no_frames, true};
    return (Recipe){.spec = spec,
                    .units = {(size_t)values[AXIS_FIRST], (size_t)values[AXIS_SECOND]},
                    .dropout = values[AXIS_DROPOUT],
                    .rate = values[AXIS_RATE],
                    .epochs = (size_t)settings->epochs,
                    .epoch_examples = (size_t)settings->examples,
                    .batch = (size_t)settings->batch,
                    .seed = (uint64_t)settings->seed,
                    .start = search->start,
                    .voter = search->voter,
                    .vote_weight = settings->vote_weight};
}

static int run_trial(Search *search, size_t number, Error *error) {
    const Settings *settings = search->settings;
    Recipe recipe = recipe_of_trial(search, number);
    size_t longest = (size_t)recipe.spec.fragment * 3 / 2 - 1; /* the longest fragment that covering can make */
    ExampleMix mix = {&search->corpus, min_size((size_t)settings->shortest, longest / 2),
                      longest,         settings->drift,
                      search->lessons, settings->teacher_share};
    cli_note(search->call, "network %zu of %zu: k %d, %zu and %zu units, dropout %g, rate %g", number + 1,
             search->trial_count, recipe.spec.k, recipe.units[0], recipe.units[1], recipe.dropout, recipe.rate);
    Trained trained;
    int status = mlp_train(&recipe, &mix, search->call, search->pool, &trained, error);
    search->trials[number] = (Trial){recipe, trained.epoch, number, trained.f1};
    if (number == 0 || trained.f1 > search->best.f1) {
        Trained worse = search->best;
        search->best = trained;
        trained = worse;
    }
    trainee_free(&trained.trainee);
    return status;
}

static int open_relative(const Search *search, const char *path, int k, Stage **stage, Error *error) {
    if (!path)
        return 0;
    if (!(*stage = stage_open(path, (int)search->settings->stage, k, error)))
        return -1;
    const Names *classes = &search->corpus.classes;
    bool same = (*stage)->classes.count == classes->count;
    for (size_t i = 0; same && i < classes->count; i++)
        same = strcmp((*stage)->classes.texts[i], classes->texts[i]) == 0;
    return same ? 0 : error_set(error, "%s: its classes, or their order, differ from those to train", path);
}

static int check_features(const Search *search, Error *error) {
    FeatureSpec spec = recipe_of_trial(search, 0).spec;
    spec.frames = spec.frames && search->voter && search->voter->spec.frames;
    if (search->voter && !feature_specs_equal(&spec, &search->voter->spec))
        return error_set(error, "%s: has other features than those to train, so it cannot vote",
                         search->settings->voter);
    if (search->voter && search->voter->vote_weight > 0)
        return error_set(error, "%s: has a voter itself; give it as --teacher or --start-from",
                         search->settings->voter);
    if (search->start && search->start->spec.canonical && !spec.canonical)
        return error_set(error, "%s: does not tell the strands apart, so it is no start for --stranded",
                         search->settings->start);
    return 0;
}

static int prepare(Search *search, Error *error) {
    const Settings *settings = search->settings;
    const Call *call = search->call;
    CorpusSettings corpus = {(int)settings->stage, settings->unknown_weight, settings->validation,
                             (uint64_t)settings->seed};
    int k = (int)settings->axes[AXIS_K].values[0];
    if (corpus_read(&search->corpus, call->arguments, call->argument_count, &corpus, error) < 0 ||
        open_relative(search, settings->start, k, &search->start, error) < 0 ||
        open_relative(search, settings->voter, k, &search->voter, error) < 0 ||
        open_relative(search, settings->teacher, 0, &search->teacher, error) < 0 || check_features(search, error) < 0 ||
        make_folder(call->output, error) < 0)
        return -1;
    if (access(call->output, W_OK) < 0)
        return error_system(error, call->output);
    for (size_t i = 0; i < search->corpus.source_count; i++) {
        const Source *source = &search->corpus.sources[i];
        cli_note(call, "%s: %zu genomes, %.1f Mbp", source->name, source->genomes.count,
                 (double)source->bases.length / 1e6);
    }
    if (search->teacher) {
        double uses = settings->teacher_share * (double)settings->epochs * (double)settings->examples;
        size_t count = min_size(MAX_LESSONS, (size_t)(uses / LESSON_USES) + 1);
        cli_note(call, "the teacher labels %zu stretches", count);
        search->lessons =
            lessons_create(&search->corpus, search->teacher, count, ~(uint64_t)settings->seed, search->pool);
    }
    return 0;
}

static int store_best(const Search *search, Error *error) {
    Stage stage;
    float *first_layer = recipe_stage(&search->trials[0].recipe, &search->best.trainee, &search->corpus, &stage);
    stage.number = (int)search->settings->stage;
    stage.min_length = stage.number == 1 ? DEFAULT_MIN_LENGTH : 0;
    stage.temperatures = search->best.temperatures[0];
    stage.temperature_count = VALIDATION_LENGTHS;
    ModelWriter *writer = model_writer_create("contigs");
    stage_store(&stage, writer);
    char *path = stage_path(search->call->output, stage.number, stage.spec.k);
    int status = model_writer_save(writer, path, error);
    if (status == 0)
        cli_done(search->call, "wrote %s, validation F1 %.4f", path, search->best.f1);
    for (int k = MAX_K; k > stage.spec.k && status == 0; k--) {
        free(path);
        if (access(path = stage_path(search->call->output, stage.number, k), F_OK) == 0)
            cli_note(search->call, "%s has a larger k, so it is the one that is used unless --k%d is given", path,
                     stage.number);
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
    int status = output_save("-", &text, error);
    buffer_free(&text);
    return status;
}

static int run_search(const Call *call, const Settings *settings, Error *error) {
    Search search = {.call = call, .settings = settings, .pool = pool_create(call->threads), .trial_count = 1};
    for (int axis = 0; axis < AXES; axis++)
        search.trial_count *= settings->axes[axis].count;
    search.trials = allocate(search.trial_count, sizeof *search.trials);
    int status = prepare(&search, error);
    for (size_t number = 0; number < search.trial_count && status == 0; number++)
        status = run_trial(&search, number, error);
    if (status == 0)
        status = store_best(&search, error) < 0 ? -1 : print_ranking(&search, error);
    trainee_free(&search.best.trainee);
    free(search.trials);
    lessons_free(search.lessons);
    stage_close(search.teacher);
    stage_close(search.start);
    stage_close(search.voter);
    corpus_free(&search.corpus);
    pool_free(search.pool);
    return status;
}

static void parse_axes(const Call *call, Settings *settings) {
    for (int i = 0; i < AXES; i++) {
        Axis *axis = &settings->axes[i];
        axis->count = cli_numbers(call, axis->name, axis->given ? axis->given : axis->fallback, axis->min, axis->max,
                                  axis->values, MAX_VALUES);
        for (size_t value = 0; value < axis->count && i < AXIS_DROPOUT; value++)
            if (axis->values[value] != floor(axis->values[value]))
                cli_refuse(call, "--%s takes whole numbers", axis->name);
    }
    if ((settings->start || settings->voter) && settings->axes[AXIS_K].count > 1)
        cli_refuse(call, "--start-from and --voter take a single k");
}

int mlp_train_main(int argc, char **argv) {
    Settings settings = {.axes = {{"kmer", "6", .min = 1, .max = MAX_K},
                                  {"hidden1", "128", .min = 1, .max = MAX_HIDDEN_UNITS},
                                  {"hidden2", "64", .min = 1, .max = MAX_HIDDEN_UNITS},
                                  {"dropout", "0.2", .min = 0, .max = 0.9},
                                  {"rate", "0.001", .min = 1e-7, .max = 1}},
                         .stage = 1,
                         .fragment = 5000,
                         .shortest = 400,
                         .epochs = 10,
                         .examples = 100000,
                         .batch = 128,
                         .seed = 1,
                         .validation = 0.1,
                         .unknown_weight = 0.15,
                         .drift = 0.5,
                         .teacher_share = 0.2,
                         .vote_weight = 0.8};
    Axis *axes = settings.axes;
    const Option options[] = {
        {"stage", 0, "1|2", "the stage to train [1]", .integer = &settings.stage, .min = 1, .max = 2},
        {"kmer", 'k', "K,...", "the k-mer length [6]", .text = &axes[AXIS_K].given},
        {"hidden1", 0, "N,...", "units of the first layer [128]", .text = &axes[AXIS_FIRST].given},
        {"hidden2", 0, "N,...", "units of the second layer [64]", .text = &axes[AXIS_SECOND].given},
        {"dropout", 0, "P,...", "the share of units silenced in each step [0.2]", .text = &axes[AXIS_DROPOUT].given},
        {"rate", 0, "R,...", "Adam's highest learning rate [0.001]", .text = &axes[AXIS_RATE].given},
        {"epochs", 0, "N", "epochs; the one with the best validation F1 is kept [10]", .integer = &settings.epochs,
         .min = 1, .max = 1e6},
        {"examples", 0, "N", "examples in an epoch [100000]", .integer = &settings.examples, .min = 1, .max = 1e12},
        {"batch", 0, "N", "examples in a step [128]", .integer = &settings.batch, .min = 1, .max = 8192},
        {"fragment", 0, "N", "the fragment length [5000]", .integer = &settings.fragment, .min = 500,
         .max = MAX_FRAGMENT},
        {"shortest", 0, "N", "the shortest example [400]", .integer = &settings.shortest, .min = 100,
         .max = MAX_FRAGMENT},
        {"validation", 0, "SHARE", "the share of each class's genomes that is held out [0.1]",
         .real = &settings.validation, .max = 0.9},
        {"unknown-weight", 0, "W", "how often `unknown` or `virus` is drawn, where other classes have 1 [0.15]",
         .real = &settings.unknown_weight, .max = 100},
        {"drift", 0, "SHARE", "the share of examples whose codons and GC content are shifted [0.5]",
         .real = &settings.drift, .max = 1},
        {"start-from", 0, "MODEL", "start from this model's weights, pruned to the sizes above",
         .text = &settings.start},
        {"teacher", 0, "MODEL", "also learn this model's answers for sequence unlike the corpus",
         .text = &settings.teacher},
        {"teacher-share", 0, "SHARE", "the share of examples that the teacher labels [0.2]",
         .real = &settings.teacher_share, .max = 1},
        {"voter", 0, "MODEL", "store this model's network too, as a second opinion on long fragments",
         .text = &settings.voter},
        {"vote-weight", 0, "W", "the weight of its vote in a whole fragment [0.8]", .real = &settings.vote_weight,
         .min = 0.001, .max = MAX_VOTE_WEIGHT},
        {"no-frames", 0, NULL, "use k-mers alone, without the reading-frame counts", .flag = &settings.no_frames},
        {"stranded", 0, NULL, "count a k-mer apart from its reverse complement, as Tiara does",
         .flag = &settings.stranded},
        {"seed", 0, "N", "fixes the result at any thread count [1]", .integer = &settings.seed, .max = 1e15},
        {0},
    };
    const Command command = {
        .name = "diadem mlp train",
        .arguments = "[CLASS=]FASTA...",
        .about =
            "Trains one stage of a contig model. Each FASTA is a file, or a folder with a file for each genome, named\n"
            "after its class: bacteria, archaea, eukarya, mitochondrion, plastid, virus, or names of your own.\n"
            "Lists of values make it a search: all combinations are ranked, and the best is kept.",
        .example = "diadem mlp train --stage 1 -k 5,6 -o my-model corpus/*.fa.gz",
        .output_help = "the model's folder",
        .output_required = true,
        .min_arguments = 1,
        .max_arguments = -1,
        .options = options,
    };
    Call call = cli_parse(&command, argc, argv);
    parse_axes(&call, &settings);
    Error error;
    return cli_exit_status(&call, run_search(&call, &settings, &error), &error);
}
