#include "lib/seeds/seeds.h"

#include "lib/seeds/model.h"

/* About 2,000 pairs: few enough hand-overs between threads, and still in the cache when they are worked on. */
enum { BATCH_BYTES = 1 << 20 };

typedef struct {
    SeedModel model;
    double threshold;
    Matchers *matchers;
} SeedClassifier;

static void classify_batch(void *context, ReadBatch *batch, int worker) {
    const SeedClassifier *seeds = context;
    const Taxonomy *taxonomy = seeds->model.taxonomy;
    for (const ReadPair *pair = batch->input.pairs; pair < batch->input.pairs + batch->input.count; pair++) {
        Match *matches = NULL;
        size_t count = match_read(seeds->matchers, worker, pair, &matches);
        Evidence evidence;
        evidence_gather(taxonomy, matches, count, pair_bases(pair), &evidence);
        ReadCall call = confidence_call(taxonomy, &seeds->model.calibration, &evidence);
        read_call_settle(taxonomy, &call, seeds->threshold);
        read_batch_add(batch, pair, &call, NULL);
    }
}

int seeds_classify(const ReadOptions *options, RankCounts *counts, Error *error) {
    SeedClassifier seeds = {.threshold = options->threshold};
    SeedModel *model = &seeds.model;
    int status = seed_model_open(model, options->model, error);
    if (status == 0) {
        seeds.matchers =
            matchers_create(&model->table, &model->genomes, model->taxonomy->label_count, options->run.pool);
        ReadClassifier classifier = {model->file, model->taxonomy, BATCH_BYTES, &seeds, classify_batch};
        status = classify_reads(&classifier, options, counts, error);
        matchers_free(seeds.matchers);
    }
    seed_model_free(model);
    return status;
}
