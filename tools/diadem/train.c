/* diadem train: genomes to a read model of seeds and a network. */
#include <stdlib.h>

#include "lib/dna/mutate.h"
#include "lib/readnet/presets.h"
#include "lib/seeds/build.h"
#include "tools/diadem/advice.h"
#include "tools/diadem/read_commands.h"

/* The seeds already know what a genome holds. The network's part is what it is like: its use of short words, which
 * relatives share even where their genes have drifted apart. So it is Embed + Pool, with words too short to memorise.
 */
enum {
    WORD_BASES = 6,
    EMBEDDING = 32,
    SHORTEST_READ = 75,
    LONGEST_READ = 300, /* both mates */
    READS_PER_LABEL = 20000,
    BASES_PER_READ = 50, /* a small reference has nothing more to teach after one read for so many bases */
    MOST_READS = 10000000,
    FEWEST_STEPS = 100,
    MOST_LABELS = 4000, /* past this the network would cost more than the seeds, and tell few labels apart */
};
static const double MAX_DIVERGENCE = 0.1, WOBBLE_SHARE = 0.5, RATE = 0.1, EMBEDDING_RATE = 0.2;

/* The genomes of label l are order[firsts[l]..firsts[l + 1]). */
typedef struct {
    const Genomes *genomes;
    size_t *firsts, *order;
} Sources;

static Sources group_by_label(const Genomes *genomes, size_t labels) {
    Sources sources = {genomes, allocate(labels + 2, sizeof(size_t)), allocate(genomes->count, sizeof(size_t))};
    for (size_t genome = 0; genome < genomes->count; genome++)
        sources.firsts[genomes->labels[genome] + 2]++;
    for (size_t label = 2; label < labels + 2; label++)
        sources.firsts[label] += sources.firsts[label - 1];
    for (size_t genome = 0; genome < genomes->count; genome++)
        sources.order[sources.firsts[genomes->labels[genome] + 1]++] = genome;
    return sources;
}

static size_t draw_read(const void *context, size_t label, Random *random, char *bases) {
    const Sources *sources = context;
    size_t first = sources->firsts[label];
    size_t genome = sources->order[first + random_below(random, sources->firsts[label + 1] - first)];
    size_t wanted = SHORTEST_READ + random_below(random, LONGEST_READ - SHORTEST_READ + 1);
    size_t length = genomes_draw(sources->genomes, genome, wanted, random, bases);
    mutate_bases(bases, length, MAX_DIVERGENCE * random_unit(random), WOBBLE_SHARE, random);
    return length;
}

static TrainingPlan plan_for(const SeedModel *model) {
    size_t labels = model->taxonomy->label_count, bases = model->genomes.starts[model->genomes.count];
    size_t reads = min_size(min_size(labels * READS_PER_LABEL, bases / BASES_PER_READ), MOST_READS);
    TrainingPlan plan = preset_plan(PRESET_COMPACT, true, labels, bases);
    plan.shape = (NetworkShape){
        .vocabulary.span = WORD_BASES, .embedding = EMBEDDING, .classes = labels, .window = LONGEST_READ};
    plan.training = (Schedule){
        .steps = (long)max_size(reads / plan.batch, FEWEST_STEPS), .rate = RATE, .embedding_rate = EMBEDDING_RATE};
    plan.evaluation_interval = plan.training.steps;
    return plan;
}

static void show_progress(void *context, const TrainingNews *news) {
    progress_update(context, (uint64_t)news->step, (double)news->step / (double)news->steps);
}

typedef struct {
    const Call *call;
    Advice *advice;
} Training;

static int train_network(void *context, const SeedModel *model, Pool *pool, ModelWriter *writer,
                         const Adviser **adviser, Error *error) {
    Training *training = context;
    size_t labels = model->taxonomy->label_count;
    if (labels < 2 || labels > MOST_LABELS) {
        cli_note(training->call, "no network is trained: it helps only with 2 to %d labels", MOST_LABELS);
        return 0;
    }
    Sources sources = group_by_label(&model->genomes, labels);
    const TrainingPlan plan = plan_for(model);
    Progress progress = progress_start(training->call, "steps");
    Network *network = network_train(&plan, &(Examples){.context = &sources, .draw = draw_read},
                                     &(TrainingWatch){.report = show_progress, .context = &progress}, pool, error);
    progress_end(&progress);
    free(sources.firsts);
    free(sources.order);
    if (!network)
        return -1;
    training->advice = advice_create(network, pool_size(pool));
    advice_save(training->advice, writer);
    *adviser = advice_adviser(training->advice);
    return 0;
}

int train_main(int argc, char **argv) {
    BuildJob job = {0};
    bool no_network = false;
    const Option options[] = {
        BUILD_OPTIONS(job), {"no-network", 0, NULL, "seeds alone: faster to build", .flag = &no_network}, {0}};
    const Command command = {
        .name = "diadem train",
        .arguments = "REFERENCE",
        .about = "Makes a read model from genomes. REFERENCE is a table with the columns genome (a path, relative to\n"
                 "the table), label and, if known, lineage and taxid; or a folder of genomes named by their labels.\n"
                 "With lineages, reads of species that are not in the reference can be called to their genus.",
        .example = "diadem train --host GRCh38.fa.gz -o gut.model reference.tsv",
        .output_help = "the model to write",
        .output_required = true,
        .min_arguments = 1,
        .max_arguments = 1,
        .options = options,
    };
    Call call = cli_parse(&command, argc, argv);
    Error error;
    Training training = {.call = &call};
    job.reference = call.arguments[0];
    job.context = &training;
    job.add_network = no_network ? NULL : train_network;
    int status = build_model(&job, &call, &error);
    advice_free(training.advice);
    free(job.hosts.items);
    return cli_exit_status(&call, status, &error);
}
