#include "lib/contigs/classify.h"

#include <stdlib.h>

struct Classifier {
    ClassifierSettings settings;
    Pool *pool;
    Stage *stages[2];
    StageRunner *runners[2];
};

static int check_classes(const Stage *stage, Error *error) {
    bool usual = stage->classes.count == stage_output_count(stage->number);
    for (size_t i = 0; usual && i < stage->classes.count; i++)
        usual = strcmp(stage->classes.texts[i], class_name(stage_output_class(stage->number, i))) == 0;
    return usual ? 0
                 : error_set(error, "%s: has classes of its own; run it with `diadem mlp predict`",
                             model_path(stage->file));
}

Classifier *classifier_open(const ClassifierSettings *settings, Error *error) {
    Classifier *classifier = allocate(1, sizeof *classifier);
    classifier->settings = *settings;
    classifier->pool = pool_create(settings->threads);
    for (int i = 0; i < 2; i++) {
        Stage *stage = classifier->stages[i] = stage_open(settings->model, i + 1, settings->k[i], error);
        if (!stage || check_classes(stage, error) < 0) {
            classifier_close(classifier);
            return NULL;
        }
        classifier->runners[i] =
            stage_runner_create(stage, classifier->pool, settings->exact, settings->guarded_cutoffs[i]);
    }
    return classifier;
}

void classifier_close(Classifier *classifier) {
    if (!classifier)
        return;
    for (int i = 0; i < 2; i++) {
        stage_runner_free(classifier->runners[i]);
        stage_close(classifier->stages[i]);
    }
    pool_free(classifier->pool);
    free(classifier);
}

const Stage *classifier_stage(const Classifier *classifier, int stage) {
    return classifier->stages[stage - 1];
}

typedef struct {
    const Classifier *classifier;
    ContigSource source;
    ClassifiedSink *sink;
    void *context;
} Job;

typedef struct {
    Classified result;
    Prediction first, second;
    ContigCall **organelles; /* the calls that wait for stage 2, in the order of `second` */
    size_t organelle_capacity;
} Batch;

static int read_batch(void *context, void *batch, Error *error) {
    return contig_batch_read(&((Job *)context)->source, &((Batch *)batch)->result.contigs, error);
}

/* Makes the call of stage 1 for a contig or a fragment, and lists an organelle for stage 2. */
static void call_first_stage(const Classifier *classifier, Batch *batch, ContigCall *call, const char *bases,
                             const float *probabilities) {
    memcpy(call->first_outputs, probabilities, sizeof call->first_outputs);
    call->first = stage_call(1, probabilities, classifier->settings.cutoffs[0]);
    if (call->first != CLASS_ORGANELLE)
        return;
    size_t count = batch->second.contig_count;
    batch->organelles = grow(batch->organelles, &batch->organelle_capacity, count + 1, sizeof(ContigCall *));
    batch->organelles[count] = call;
    prediction_add(&batch->second, bases, call->length, fragment_count(&classifier->stages[1]->spec, call->length));
}

static void call_windows(const Classifier *classifier, Batch *batch) {
    static const float no_evidence[FIRST_OUTPUTS] = {[P_UNKNOWN] = 1};
    const Prediction *first = &batch->first;
    Classified *result = &batch->result;
    result->window_count = first->fragment_count;
    result->windows = reallocate(result->windows, result->window_count, sizeof *result->windows);
    for (size_t i = 0; i < first->fragment_count; i++) {
        const PredictedContig *contig = &first->contigs[first->contig_of_fragment[i]];
        Window *window = &result->windows[i];
        window->span = fragment_span(&classifier->stages[0]->spec, contig->length, i - contig->first_fragment);
        window->call = result->calls[first->contig_of_fragment[i]];
        window->call.length = window->span.end - window->span.start;
        call_first_stage(classifier, batch, &window->call, contig->bases + window->span.start,
                         first->fragment_weights[i] ? first->fragment_probabilities + i * FIRST_OUTPUTS : no_evidence);
    }
}

static void classify_batch(void *context, void *data, int worker) {
    const Job *job = context;
    const Classifier *classifier = job->classifier;
    Batch *batch = data;
    const SequenceBatch *contigs = &batch->result.contigs;
    prediction_clear(&batch->first);
    prediction_clear(&batch->second);
    for (const Sequence *contig = contigs->records; contig < contigs->records + contigs->count; contig++)
        prediction_add(&batch->first, contig->bases, contig->length, contig_fragments(&job->source, contig->length));
    stage_run(classifier->runners[0], &batch->first, NULL, worker);

    ContigCall *calls = batch->result.calls = reallocate(batch->result.calls, contigs->count, sizeof *calls);
    for (size_t i = 0; i < contigs->count; i++) {
        const Sequence *contig = &contigs->records[i];
        calls[i] = (ContigCall){contig->header, contig->name_length, contig->length, .first = CLASS_SHORT};
        if (batch->first.contigs[i].fragment_count)
            call_first_stage(classifier, batch, &calls[i], contig->bases,
                             batch->first.probabilities + i * FIRST_OUTPUTS);
    }
    if (classifier->settings.windows)
        call_windows(classifier, batch);

    stage_run(classifier->runners[1], &batch->second, NULL, worker);
    for (size_t i = 0; i < batch->second.contig_count; i++) {
        ContigCall *call = batch->organelles[i];
        memcpy(call->second_outputs, batch->second.probabilities + i * SECOND_OUTPUTS, sizeof call->second_outputs);
        call->second = stage_call(2, call->second_outputs, classifier->settings.cutoffs[1]);
    }
}

static int write_batch(void *context, void *batch, Error *error) {
    const Job *job = context;
    return job->sink(job->context, &((Batch *)batch)->result, error);
}

static void release_batch(void *data) {
    Batch *batch = data;
    sequence_batch_free(&batch->result.contigs);
    free(batch->result.calls);
    free(batch->result.windows);
    prediction_free(&batch->first);
    prediction_free(&batch->second);
    free(batch->organelles);
}

int classifier_run(Classifier *classifier, SequenceReader *reader, Progress *progress, ClassifiedSink *sink,
                   void *context, Error *error) {
    const Stage *first = classifier->stages[0];
    long min_length = classifier->settings.min_length;
    ContigSource source = {reader, &first->spec, min_length < 0 ? first->min_length : (size_t)min_length, progress, 0,
                           0};
    Job job = {classifier, source, sink, context};
    Pipeline pipeline = {&job, sizeof(Batch), read_batch, classify_batch, write_batch, release_batch};
    return pipeline_run(classifier->pool, &pipeline, error);
}
