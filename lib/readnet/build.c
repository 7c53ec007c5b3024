#include "lib/readnet/readnet.h"

#include <stdlib.h>

#include "lib/base/limits.h"
#include "lib/readnet/checkpoint.h"
#include "lib/readnet/storage.h"
#include "lib/readnet/train.h"

static int list_genomes(const NetworkBuildOptions *options, Reference *reference, Taxonomy **taxonomy, Error *error) {
    if (reference_read(reference, &options->reference, *taxonomy, error) < 0)
        return -1;
    if (options->rank != RANK_ROOT && reference_collapse(reference, taxonomy, options->rank, error) < 0)
        return -1;
    const size_t labels = (*taxonomy)->label_count;
    if (labels < 2 || labels > NETWORK_MAX_CLASSES)
        return error_set(error, "%s: a network tells apart from 2 to %d labels, but this has %zu",
                         options->reference.path, NETWORK_MAX_CLASSES, labels);
    return 0;
}

/* Returns their bases, or -1. */
static int64_t load_genomes(Training *training, const Reference *reference, Taxonomy *taxonomy, Error *error) {
    int64_t total = 0;
    for (size_t i = 0; i < reference->count; i++) {
        const Genome *genome = &reference->genomes[i];
        const int64_t bases =
            simulator_add_file(&training->simulator, (size_t)genome->label, genome->path, genome->range, error);
        if (bases < 0)
            return -1;
        taxonomy_count_genome(taxonomy, genome->label, (uint64_t)bases);
        total += bases;
        progress_update(&training->run.progress, "genomes", i + 1, (double)(i + 1) / (double)reference->count);
    }
    return total;
}

static int make_plan(Training *training, const NetworkBuildOptions *options, size_t bases, Error *error) {
    training->plan = plan_training(&options->plan, training->simulator.label_count, bases);
    const TrainingPlan *plan = &training->plan;
    const NetworkShape *shape = &plan->shape;
    progress_note(&options->run.progress,
                  "%zu labels, %.1f Mbp; k %zu, embedding %zu, LSTM %zu, attention %zu x %zu rows, dense %zu",
                  shape->classes, (double)bases / 1e6, shape->vocabulary.span, shape->embedding, shape->lstm,
                  shape->attention, shape->heads, shape->dense);
    progress_note(&options->run.progress, "up to %ld steps of pre-training and %ld of training, of %zu reads each",
                  plan->pretraining.steps, plan->training.steps, plan->batch);

    const double gigabyte = 1 << 30;
    const size_t bases_per_byte = 4, program = 32 << 20, per_thread = 8 << 20;
    const size_t genomes = bases / bases_per_byte, threads = (size_t)pool_size(options->run.pool);
    const MemoryNeed need = training_bytes(training);
    const size_t needed = need.host + genomes + program + threads * per_thread;
    const size_t there = min_size(memory_available() + genomes, options->max_memory ? options->max_memory : SIZE_MAX);
    if (needed > there)
        return error_set(
            error,
            "out of memory: training needs %.2f GB, but only %.2f GB is available; lower -k, --embedding or --threads, or use --hashed-rows",
            (double)needed / gigabyte, (double)there / gigabyte);
    progress_note(&options->run.progress, "training needs %.2f GB of memory", (double)needed / gigabyte);
    if (device_check_room(&training->device, need.device, "lower --batch, -k or --embedding, or use --hashed-rows",
                          error) < 0)
        return -1;
    if (need.device)
        progress_note(&options->run.progress, "and %.2f GB on the %s", (double)need.device / gigabyte,
                      training->device.name);
    return 0;
}

/* Fails now rather than hours later. The file is not held open, so a run that is killed leaves nothing behind. */
static int check_writable(const char *path, Error *error) {
    if (!path || output_is_stream(path))
        return 0;
    Output *output = output_open_as(path, false, error);
    const int status = output ? 0 : -1;
    output_free(output);
    return status;
}

static int train_and_save(const Training *training, const NetworkBuildOptions *options, const Taxonomy *taxonomy,
                          Error *error) {
    if (check_writable(options->run.output, error) < 0 || check_writable(training->checkpoint, error) < 0)
        return -1;
    Network *network = network_train(training, error);
    if (!network)
        return -1;
    ModelWriter *writer = model_writer_create("reads");
    taxonomy_save(taxonomy, writer);
    network_save(network, !options->float_embedding, writer);
    int status = model_writer_save(writer, options->run.output, error);
    model_writer_free(writer);
    network_free(network);
    if (status == 0 && training->checkpoint)
        checkpoint_remove(training->checkpoint);
    return status;
}

int network_build(const NetworkBuildOptions *options, Error *error) {
    char *beside = output_is_stream(options->run.output) ? NULL : text_printf("%s.checkpoint", options->run.output);
    Training training = {.checkpoint = options->checkpoint ? options->checkpoint : beside,
                         .checkpoint_seconds = options->checkpoint_seconds,
                         .run = options->run};
    Taxonomy *taxonomy = taxonomy_create();
    Reference reference = {0};
    int status = device_open(&training.device, options->gpu_library, WORK_TRAINING, error);
    if (status == 0)
        status = list_genomes(options, &reference, &taxonomy, error);
    if (status == 0) {
        training.simulator = simulator_create(taxonomy->label_count, plan_reads(&options->plan));
        const int64_t bases = load_genomes(&training, &reference, taxonomy, error);
        status = bases < 0 ? -1 : make_plan(&training, options, (size_t)bases, error);
    }
    if (status == 0 && !options->dry_run)
        status = train_and_save(&training, options, taxonomy, error);
    if (status == 0)
        reference_note(&reference, &options->run.progress);
    simulator_free(&training.simulator);
    reference_free(&reference);
    taxonomy_free(taxonomy);
    free(beside);
    return status;
}
