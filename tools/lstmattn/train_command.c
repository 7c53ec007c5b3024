#include "tools/lstmattn/commands.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "lib/cli/progress.h"
#include "lib/readnet/checkpoint.h"
#include "lib/readnet/storage.h"
#include "lib/taxa/reference.h"
#include "tools/lstmattn/train_options.h"

typedef struct {
    const Call *call;
    const TrainOptions *options;
    Taxonomy *taxonomy;
    Reference reference;
    Simulator *simulator;
    TrainingPlan plan;
    char *checkpoint;
    Progress progress;
} Job;

static int read_reference(Job *job, Error *error) {
    const char *path = job->call->arguments[0];
    job->taxonomy = taxonomy_create();
    if (reference_read(&job->reference, path, job->taxonomy, error) < 0)
        return -1;
    if (job->options->rank != RANK_ROOT &&
        reference_collapse(&job->reference, &job->taxonomy, job->options->rank, error) < 0)
        return -1;
    if (job->taxonomy->label_count < 2 || job->taxonomy->label_count > NETWORK_MAX_CLASSES)
        return error_set(error, "%s: a network tells apart from 2 to %d labels, but this has %zu", path,
                         NETWORK_MAX_CLASSES, job->taxonomy->label_count);
    return 0;
}

static int read_genomes(Job *job, Error *error) {
    Progress progress = progress_start(job->call, "genomes");
    job->simulator = simulator_create(job->taxonomy->label_count);
    int status = 0;
    for (size_t i = 0; status == 0 && i < job->reference.count; i++) {
        const Genome *genome = &job->reference.genomes[i];
        const size_t label = (size_t)genome->label, before = simulator_label_bases(job->simulator, label);
        status = simulator_add_file(job->simulator, label, genome->path, error);
        taxonomy_count_genome(job->taxonomy, genome->label, simulator_label_bases(job->simulator, label) - before);
        progress_update(&progress, i + 1, (double)(i + 1) / (double)job->reference.count);
    }
    progress_end(&progress);
    return status;
}

static void state_plan(const Job *job) {
    const TrainingPlan *plan = &job->plan;
    const NetworkShape *shape = &plan->shape;
    cli_note(job->call, "%zu labels, %.1f Mbp; k %zu, embedding %zu, LSTM %zu, attention %zu x %zu rows, dense %zu",
             shape->classes, (double)simulator_bases(job->simulator) / 1e6, shape->vocabulary.span, shape->embedding,
             shape->lstm, shape->attention, shape->heads, shape->dense);
    cli_note(job->call, "up to %ld steps of pre-training and %ld of training, of %zu reads each",
             plan->pretraining.steps, plan->training.steps, plan->batch);
}

static int check_memory(const Job *job, Error *error) {
    const double gigabyte = 1 << 30;
    const size_t bases_per_byte = 4, program = 32 << 20, per_thread = 8 << 20;
    const size_t genomes = simulator_bases(job->simulator) / bases_per_byte, threads = (size_t)job->call->threads;
    const size_t needed = training_bytes(&job->plan, job->call->threads) + genomes + program + threads * per_thread;
    const size_t there =
        min_size(memory_available() + genomes, job->options->max_memory ? job->options->max_memory : SIZE_MAX);
    if (needed > there)
        return error_set(
            error,
            "training needs %.2f GB of memory, but only %.2f GB is available; lower -k, --embedding or --threads, or use --hashed-rows",
            (double)needed / gigabyte, (double)there / gigabyte);
    cli_note(job->call, "training needs %.2f GB of memory", (double)needed / gigabyte);
    return 0;
}

static void report(void *context, const TrainingNews *news) {
    Job *job = context;
    const char *phase = news->pretraining ? "pre-training" : "training";
    if (news->resumed || news->score)
        progress_end(&job->progress);
    if (news->resumed)
        cli_note(job->call, "resuming %s after step %ld, from %s", phase, news->step, job->checkpoint);
    if (news->score)
        cli_note(job->call, "%s step %ld of %ld: loss %.4f, accuracy %.1f%% (%.0f s)", phase, news->step, news->steps,
                 news->score->loss, 100 * news->score->accuracy, seconds_now() - job->call->start_time);
    if (news->stopped_early)
        cli_note(job->call, "%s stops early: the loss has not fallen in %ld evaluations", phase, job->plan.patience);
    progress_update(&job->progress, (uint64_t)news->step, (double)news->step / (double)news->steps);
}

static int save(const Job *job, const Network *network, Error *error) {
    ModelWriter *writer = model_writer_create("reads");
    taxonomy_save(job->taxonomy, writer);
    network_save(network, !job->options->float_embedding, writer);
    int status = model_writer_save(writer, job->call->output, error);
    model_writer_free(writer);
    return status;
}

static int train(Job *job, Error *error) {
    const Simulation simulation = {job->simulator, train_options_reads(job->options)};
    const Examples examples = simulated_examples(&simulation);
    const TrainingWatch watch = {job->checkpoint, job->options->checkpoint_seconds, report, job};
    Pool *pool = pool_create(job->call->threads);
    job->progress = progress_start(job->call, "steps");
    Network *network = network_train(&job->plan, &examples, &watch, pool, error);
    progress_end(&job->progress);
    pool_free(pool);
    int status = network ? save(job, network, error) : -1;
    network_free(network);
    if (status == 0 && job->checkpoint)
        checkpoint_remove(job->checkpoint);
    if (status == 0)
        cli_done(job->call, "wrote %s", job->call->output);
    return status;
}

static bool is_stream(const char *path) {
    struct stat status;
    return strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

/* A model that goes to a pipe or a device has no place beside it. */
static char *checkpoint_path(const Call *call, const TrainOptions *options) {
    if (options->checkpoint)
        return text_copy(options->checkpoint);
    return is_stream(call->output) ? NULL : text_printf("%s.checkpoint", call->output);
}

/* Fails now rather than hours later. The file is not held open, so a run that is killed leaves nothing behind. */
static int check_writable(const char *path, Error *error) {
    if (!path || is_stream(path))
        return 0;
    Output *output = output_open_as(path, false, error);
    const int status = output ? 0 : -1;
    output_free(output);
    return status;
}

static int run_job(Job *job, Error *error) {
    if (read_reference(job, error) < 0 || read_genomes(job, error) < 0)
        return -1;
    job->plan = train_options_plan(job->options, job->taxonomy->label_count, simulator_bases(job->simulator));
    state_plan(job);
    if (check_memory(job, error) < 0)
        return -1;
    if (job->options->dry_run)
        return 0;
    if (check_writable(job->call->output, error) < 0 || check_writable(job->checkpoint, error) < 0)
        return -1;
    return train(job, error);
}

static int run(const Call *call, const TrainOptions *options) {
    if (options->checkpoint && (is_stream(options->checkpoint) || strcmp(options->checkpoint, call->output) == 0))
        cli_refuse(call, "the checkpoint needs a plain file of its own");
    Job job = {.call = call, .options = options, .checkpoint = checkpoint_path(call, options)};
    Error error;
    int status = run_job(&job, &error);
    free(job.checkpoint);
    simulator_free(job.simulator);
    reference_free(&job.reference);
    taxonomy_free(job.taxonomy);
    return cli_exit_status(call, status, &error);
}

int lstmattn_train_main(int argc, char **argv) {
    return train_options_parse(argc, argv, run);
}
