/* diadem workflow plan */
#include <glob.h>
#include <stdlib.h>

#include "lib/base/memory.h"
#include "lib/cli/read_commands.h"
#include "lib/contigs/results.h"
#include "lib/io/folder.h"
#include "lib/seeds/seeds.h"
#include "lib/taxa/metadata.h"
#include "tools/workflow/clean_settings.h"
#include "tools/workflow/commands.h"
#include "tools/workflow/paths.h"
#include "tools/workflow/programs.h"
#include "tools/workflow/sheet.h"
#include "tools/workflow/staged_reference.h"

/* Dealing reads costs as much as classifying them by seeds, so only a job of many minutes is worth cutting up.
 * A network of the paper's size takes hours for a gigabyte, unless it runs on a GPU. */
#define DEFAULT_CHUNK_SIZE ((size_t)32 << 30)
#define NETWORK_CHUNK_SIZE ((size_t)1 << 30)

typedef enum { METHOD_UNSET = -1, METHOD_SEEDS, METHOD_LSTMATTN } ReadMethod;
static const char *const READ_METHODS[] = {"seeds", "lstmattn", NULL};

typedef struct {
    const char *outdir, *contig_model, *host, *model, *class, *subclass;
    ReferenceSource reference; /* as it was typed; the plan has the absolute paths */
    ReadMethod method;
    CleanSettings clean;
    bool names_contigs, on_gpu, trim, skip_multiqc, skip_program_check;
    Progress progress;
    size_t chunk_size, part_size; /* 0 for the default */
} WorkflowOptions;

/* Returns the absolute path, which the plan owns, or NULL. */
static const char *add_file(json_t *plan, const char *key, const char *path, Error *error) {
    json_t *list = json_object_get(plan, key);
    return add_input_file(list, NULL, path, error) < 0 ? NULL : json_string_value(json_array_get(list, 0));
}

static int add_contig_model(json_t *plan, const char *folder, Error *error) {
    char *path = path_from(NULL, folder);
    char *pattern = text_printf("%s/stage*.safetensors", path);
    glob_t found = {0};
    int status = check_plain_text(path, error);
    if (status == 0 && glob(pattern, 0, NULL, &found) != 0)
        status = error_set(error, "%s: is no contig model, which is a folder of stage*.safetensors files", path);
    for (size_t i = 0; status == 0 && i < found.gl_pathc; i++)
        status = add_input_file(json_object_get(plan, "contig_model"), NULL, found.gl_pathv[i], error);
    globfree(&found);
    free(pattern);
    free(path);
    return status;
}

static int add_reference(json_t *plan, const WorkflowOptions *settings, Error *error) {
    const ReferenceSource *source = &settings->reference;
    int status = 0;
    for (size_t i = 0; i < source->taxonomies.count && status == 0; i++) {
        char *path = path_from(NULL, source->taxonomies.items[i]);
        status = check_plain_text(path, error);
        json_array_append_new(json_object_get(plan, "taxonomy"), json_string(path));
        free(path);
    }
    char *path = path_from(NULL, source->path);
    json_object_set_new(plan, "reference", json_string(path));
    if (status == 0)
        status = check_plain_text(path, error);
    free(path);
    return status;
}

/* The plan's paths for the reference, which it keeps owning. Free the list's items. */
static ReferenceSource source_of(const json_t *plan) {
    const json_t *paths = json_object_get(plan, "taxonomy");
    TextList taxonomies = {allocate(json_array_size(paths), sizeof(char *)), json_array_size(paths)};
    for (size_t i = 0; i < taxonomies.count; i++)
        taxonomies.items[i] = json_string_value(json_array_get(paths, i));
    return (ReferenceSource){json_string_value(json_object_get(plan, "reference")), taxonomies};
}

static int add_genomes(json_t *plan, const WorkflowOptions *settings, Error *error) {
    ReferenceSource source = source_of(plan);
    Taxonomy *taxonomy = taxonomy_create();
    Reference reference = {0};
    int status = reference_read(&reference, &source, taxonomy, error);
    if (status == 0 && settings->method == METHOD_LSTMATTN && taxonomy->label_count < 2)
        status = error_set(error, "%s: has one label, but a network needs two or more to tell apart", source.path);
    if (status == 0)
        status = stage_reference(plan, &reference, taxonomy, error);
    if (status == 0)
        reference_note(&reference, &settings->progress);
    reference_free(&reference);
    taxonomy_free(taxonomy);
    free(source.taxonomies.items);
    return status;
}

/* Sets *method to the model's own, which must not contradict one that is set already. */
static int add_model(json_t *plan, const char *given, ReadMethod *method, Error *error) {
    const char *path = add_file(plan, "model", given, error);
    Taxonomy *taxonomy = path ? taxonomy_load_path(path, error) : NULL;
    if (!taxonomy)
        return -1;
    taxonomy_free(taxonomy);
    ReadMethod own = model_lacks_seeds(path) ? METHOD_LSTMATTN : METHOD_SEEDS;
    if (*method != METHOD_UNSET && *method != own)
        return error_set(error, "%s: this model's read method is %s, not %s; a ready-made model needs none named", path,
                         READ_METHODS[own], READ_METHODS[*method]);
    *method = own;
    return 0;
}

/* A network, or no model at all, counts as one part. */
static int add_parts(json_t *plan, const WorkflowOptions *settings, ReadMethod method, Error *error) {
    const char *host = settings->host;
    const SeedBuildOptions build = {source_of(plan), {&host, host != NULL}, .settings.part_bases = settings->part_size};
    PartJobs parts = {1, 0};
    int status = 0;
    if (method == METHOD_SEEDS && settings->model)
        status = seeds_stored_parts(settings->model, &parts, error);
    if (method == METHOD_SEEDS && settings->reference.path)
        status = seeds_plan_parts(&build, &parts, error);
    free(build.reference.taxonomies.items);
    json_object_set_new(plan, "parts", json_integer((json_int_t)parts.count));
    json_object_set_new(plan, "part_bytes", json_integer((json_int_t)parts.largest));
    return status;
}

static int check_classes(const WorkflowOptions *settings, const char *sheet, const Names *samples, Error *error) {
    if (samples->count == 0)
        return error_set(error, "%s: LEfSe compares reads, but no sample has any; name no class column", sheet);
    Factor factors[] = {{.heading = settings->class}, {.heading = settings->subclass}};
    int status = metadata_read(sheet, samples, factors, settings->subclass ? 2 : 1, error);
    if (status == 0 && factors[0].levels.count < 2)
        status = error_set(error, "%s: the %s of every sample with reads is \"%s\", but LEfSe needs two classes", sheet,
                           settings->class, factors[0].levels.texts[0]);
    for (size_t i = 0; i < COUNT_OF(factors); i++)
        factor_free(&factors[i]);
    return status;
}

static int check_read_samples(const WorkflowOptions *settings, const char *sheet, const json_t *samples, Error *error) {
    Names names = {0};
    for (size_t i = 0; i < json_array_size(samples); i++)
        if (json_array_size(json_object_get(json_array_get(samples, i), "runs")))
            names_add(&names, json_string_value(json_object_get(json_array_get(samples, i), "id")), NULL);
    int status = 0;
    if (names.count && !settings->model && !settings->reference.path)
        status = error_set(error, "%s: the sample \"%s\" has reads, which need a model or a reference to train one on",
                           sheet, names.texts[0]);
    else if (settings->class)
        status = check_classes(settings, sheet, &names, error);
    names_free(&names);
    return status;
}

static bool trims_any_run(const json_t *samples) {
    for (size_t i = 0; i < json_array_size(samples); i++) {
        const json_t *runs = json_object_get(json_array_get(samples, i), "runs");
        for (size_t r = 0; r < json_array_size(runs); r++)
            if (json_is_true(json_object_get(json_array_get(runs, r), "trim")))
                return true;
    }
    return false;
}

static int make_plan(json_t *plan, const WorkflowOptions *settings, const char *given_sheet, Error *error) {
    ReadMethod method = settings->method;
    const char *words[] = {settings->outdir, settings->class, settings->subclass};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (words[i] && check_plain_text(words[i], error) < 0)
            return -1;
    if (settings->contig_model && add_contig_model(plan, settings->contig_model, error) < 0)
        return -1;
    if (settings->reference.path &&
        (add_reference(plan, settings, error) < 0 || add_genomes(plan, settings, error) < 0))
        return -1;
    if (settings->host && !add_file(plan, "host", settings->host, error))
        return -1;
    if (settings->model && add_model(plan, settings->model, &method, error) < 0)
        return -1;
    method = method == METHOD_UNSET ? METHOD_SEEDS : method;
    if (settings->on_gpu && method != METHOD_LSTMATTN)
        return error_set(error, "the device cuda is for a network: give one as the model, or the read method lstmattn");
    json_object_set_new(plan, "read_method", json_string(READ_METHODS[method]));
    if (add_parts(plan, settings, method, error) < 0)
        return -1;
    size_t contig_bytes = settings->chunk_size ? settings->chunk_size : DEFAULT_CHUNK_SIZE;
    const bool is_slow = method == METHOD_LSTMATTN && !settings->on_gpu;
    size_t read_bytes = !settings->chunk_size && is_slow ? NETWORK_CHUNK_SIZE : contig_bytes;
    const char *sheet = add_file(plan, "sheet", given_sheet, error);
    const SheetOptions sheet_options = {contig_bytes, read_bytes, settings->trim, settings->progress};
    json_t *samples = json_object_get(plan, "samples");
    if (!sheet || sheet_read(sheet, &sheet_options, samples, error) < 0)
        return -1;
    if (check_read_samples(settings, sheet, samples, error) < 0 ||
        assign_organisms(&settings->clean, samples, error) < 0)
        return -1;
    const NeededPrograms needed = {trims_any_run(samples), settings->class != NULL, !settings->skip_multiqc};
    if (!settings->skip_program_check && check_programs(needed, error) < 0)
        return -1;
    return add_build(plan, !settings->contig_model, error);
}

int workflow_plan_main(int argc, char **argv) {
    WorkflowOptions settings = {0};
    const char *cutoff = NULL, *prior = NULL, *rank = NULL, *method = NULL, *preset = NULL, *device = NULL;
    long min_length = 0, steps = 0;
    double threshold = 0;
    const Option options[] = {
        {"outdir", 0, "DIR", "the folder for the run's results", .text = &settings.outdir},
        {"chunk-size", 0, "SIZE", "a chunk for each SIZE of a sample's files [32G; 1G for a network on CPUs]",
         .bytes = &settings.chunk_size},
        {"contig-model", 0, "DIR", "the contig model [the built-in one]", .text = &settings.contig_model},
        {"cutoff", 0, "P[,P]", "as in diadem contigs", .text = &cutoff},
        {"prior", 0, "NAME", "as in diadem contigs", .text = &prior},
        {"min-length", 0, "N", "as in diadem contigs", .integer = &min_length, .max = UINT32_MAX},
        {"name-contigs", 0, NULL, "contigs will be named by the read model", .flag = &settings.names_contigs},
        CLEAN_OPTIONS(settings.clean),
        {"model", 0, "MODEL", "the read model", .text = &settings.model},
        {"reference", 0, "REFERENCE", "or the genomes to train one on", .text = &settings.reference.path},
        TAXONOMY_OPTION(settings.reference),
        {"read-method", 0, "NAME", "what to train on them: seeds or lstmattn [seeds]", .text = &method},
        {"network-preset", 0, "NAME", "--preset of diadem lstmattn train", .text = &preset},
        {"network-steps", 0, "N", "--steps of diadem lstmattn train", .integer = &steps, .min = 1, .max = 1e8},
        DEVICE_OPTION(device),
        {"host", 0, "GENOME", "a host's genome to train seeds with", .text = &settings.host},
        {"part-size", 0, "SIZE", "as in diadem train", .bytes = &settings.part_size},
        {"trim", 0, NULL, "short reads will be trimmed by fastp", .flag = &settings.trim},
        {"threshold", 0, "P", "as in diadem reads", .real = &threshold, .max = 1},
        {"rank", 0, "RANK", "as in diadem abundance table", .text = &rank},
        {"class-column", 0, "COLUMN", "the sheet's column of the groups for LEfSe", .text = &settings.class},
        {"subclass-column", 0, "COLUMN", "its column of the groups within those", .text = &settings.subclass},
        {"skip-multiqc", 0, NULL, "no MultiQC page will be made", .flag = &settings.skip_multiqc},
        {"skip-program-check", 0, NULL, "do not look for Krona, MultiQC, fastp and LEfSe on PATH",
         .flag = &settings.skip_program_check},
        {0},
    };
    const Command command = {
        .name = "diadem workflow plan",
        .arguments = "SHEET",
        .about = "Checks a sample sheet, the settings and the programs that they need, and writes the inputs as JSON.\n"
                 "The columns are sample; contigs, bins, contig_depths and organism_class; fastq_1 and fastq_2; and\n"
                 "any metadata. A sample has a row for each run, and nf-core/taxprofiler's sheet is taken as it is.\n"
                 "Paths are relative to the sheet.",
        .example = "diadem workflow plan --model gut.model --class-column group samples.tsv",
        .min_arguments = 1,
        .max_arguments = 1,
        .options = options,
    };
    Call call = cli_parse(&command, argc, argv);
    settings.progress = call.run.progress;
    if (cutoff)
        cli_numbers(&call, "cutoff", cutoff, MIN_CUTOFF, MAX_CUTOFF, (double[2]){0}, 2);
    if (prior)
        cli_choice(&call, "prior", prior, PRIOR_NAMES);
    if (rank)
        table_rank(&call, rank);
    if (preset)
        cli_choice(&call, "network-preset", preset, (const char *const[]){"compact", "paper", NULL});
    settings.method = method ? cli_choice(&call, "read-method", method, READ_METHODS) : METHOD_UNSET;
    settings.on_gpu = device_is_gpu(&call, device);
    bool trains_network = settings.reference.path && settings.method == METHOD_LSTMATTN;
    if ((preset || steps) && !trains_network)
        cli_refuse(&call,
                   "a network's preset and steps are for training, with a reference and the read method lstmattn");
    check_part_size(&call, settings.part_size);
    if (settings.part_size && (!settings.reference.path || trains_network))
        cli_refuse(&call, "a part size is for training seeds on a reference (diadem seeds convert changes a model's)");
    if (settings.host && settings.method == METHOD_LSTMATTN)
        cli_refuse(&call,
                   "lstmattn takes no host setting; list that genome in the reference, with the label " HOST_LABEL);
    if (settings.model && settings.reference.path)
        cli_refuse(&call, "give a model or a reference, not both");
    if (settings.host && !settings.reference.path)
        cli_refuse(&call, "a host is learnt in training, so it needs a reference (diadem add puts one in a model)");
    if (settings.reference.taxonomies.count && !settings.reference.path)
        cli_refuse(&call, "a taxonomy names the genomes of a reference, so it needs one");
    if (settings.names_contigs && !settings.model && !settings.reference.path)
        cli_refuse(&call, "naming contigs needs a model, or a reference to train one on");
    if (settings.subclass && !settings.class)
        cli_refuse(&call, "a subclass column needs a class column");

    json_t *plan = allocated(json_pack("{s[] s[] s[] sn s[] s[] s[] s[] so}", "sheet", "samples", "contig_model",
                                       "reference", "taxonomy", "reference_files", "host", "model", "clean_options",
                                       clean_options(&call, &settings.clean)));
    int status = make_plan(plan, &settings, call.arguments[0], &call.error);
    if (status == 0)
        status = json_save(call.run.output, plan, &call.error);
    json_decref(plan);
    free(settings.reference.taxonomies.items);
    return cli_finish(&call, status);
}
