#include "lib/contigs/classify.h"

#include <stdlib.h>

#include "lib/io/pipeline.h"

#define MOST_REGION_DOUBT 0.1F

static int check_classes(const Stage *stage, Error *error) {
    return has_usual_classes(stage) ? 0
                                    : error_set(error, "%s: has classes of its own; run it with `diadem mlp predict`",
                                                model_path(stage->file));
}

ContigClassifier *classifier_open(const ContigOptions *options, Error *error) {
    ContigClassifier *classifier = allocate(1, sizeof *classifier);
    classifier->options = *options;
    for (int i = 0; i < 2; i++) {
        Stage *stage = classifier->stages[i] = stage_open(options->model, i + 1, (int)options->k[i], error);
        if (!stage || check_classes(stage, error) < 0) {
            classifier_close(classifier);
            return NULL;
        }
        classifier->predictors[i] =
            stage_predictor_create(stage, classifier->options.pool, options->exact, options->guarded_cutoffs[i]);
    }
    classifier->tells_mixing = stage_tells_mixing(classifier->stages[0]);
    return classifier;
}

void classifier_close(ContigClassifier *classifier) {
    if (!classifier)
        return;
    for (int i = 0; i < 2; i++) {
        stage_predictor_free(classifier->predictors[i]);
        stage_close(classifier->stages[i]);
    }
    free(classifier);
}

typedef struct {
    const ContigClassifier *classifier;
    ContigSource source;
    const ClassifiedSink *sink;
} ContigRun;

static int read_batch(void *context, void *batch, Error *error) {
    return contig_batch_take(&((ContigRun *)context)->source, &((Classified *)batch)->contigs, error);
}

/* Makes the call of stage 1 for a contig or a fragment, and lists an organelle for stage 2. */
static void call_first_stage(const ContigClassifier *classifier, Classified *batch, ContigCall *call, const char *bases,
                             const float *probabilities) {
    float *outputs = memset(call->first_outputs, 0, sizeof call->first_outputs);
    for (size_t i = 0; i < classifier->stages[0]->classes.count; i++)
        outputs[i == P_VIRUS && classifier->options.without_virus ? P_UNKNOWN : i] += probabilities[i];
    call->first = stage_call(1, outputs, classifier->options.cutoffs[0]);
    if (call->first != CLASS_ORGANELLE)
        return;
    size_t count = batch->second.contig_count;
    batch->organelles = grow(batch->organelles, &batch->organelle_capacity, count + 1, sizeof(ContigCall *));
    batch->organelles[count] = call;
    prediction_add(&batch->second, bases, call->length, fragment_count(&classifier->stages[1]->spec, call->length));
}

static void call_windows(const ContigClassifier *classifier, Classified *batch) {
    static const float no_evidence[FIRST_OUTPUTS] = {[P_UNKNOWN] = 1};
    const Stage *stage = classifier->stages[0];
    const Prediction *first = &batch->first;
    batch->window_count = first->fragment_count;
    batch->windows = reallocate(batch->windows, batch->window_count, sizeof *batch->windows);
    for (size_t i = 0; i < first->fragment_count; i++) {
        const PredictedContig *contig = &first->contigs[first->contig_of_fragment[i]];
        const size_t index = i - contig->first_fragment;
        const Span span = fragment_span(&stage->spec, contig->length, index);
        PartCall *window = &batch->windows[i];
        *window = (PartCall){span, first->contig_of_fragment[i], batch->calls[first->contig_of_fragment[i]]};
        window->span.end = min_size(span.end, fragment_tile_end(stage, contig, index));
        window->call.length = span.end - span.start;
        call_first_stage(classifier, batch, &window->call, contig->bases + span.start,
                         first->fragment_weights[i] ? first->fragment_probabilities + i * stage->classes.count
                                                    : no_evidence);
    }
}

/* Each stretch that is not of its contig's class is called like a contig. */
static void call_candidates(const ContigClassifier *classifier, Classified *batch) {
    const StagePredictor *predictor = classifier->predictors[0];
    region_search_begin(&batch->search, predictor, &batch->first);
    prediction_clear(&batch->parts);
    batch->candidates.length = 0;
    for (size_t i = 0; i < batch->contigs.count; i++) {
        const ClassStretch *stretches = NULL;
        for (size_t s = 0, count = region_search_next(&batch->search, predictor, &batch->first, i, &stretches);
             s < count; s++) {
            const Span span = stretches[s].span;
            const size_t length = span.end - span.start;
            if (length < SHORTEST_REGION || stage_output_class(1, (size_t)stretches[s].output) == batch->calls[i].first)
                continue;
            buffer_append(&batch->candidates, &(PartCall){span, i, {.length = length}}, sizeof(PartCall));
            prediction_add(&batch->parts, batch->contigs.records[i].bases + span.start, length,
                           fragment_count(&predictor->stage->spec, length));
        }
    }
    stage_predict(predictor, &batch->parts, NULL);
    for (size_t i = 0; i < batch->parts.contig_count; i++)
        call_first_stage(classifier, batch, &((PartCall *)batch->candidates.data)[i].call,
                         batch->parts.contigs[i].bases,
                         batch->parts.probabilities + i * predictor->stage->classes.count);
}

/* A candidate must be well clear of the contig's leading class, or else be of that very class. */
static void accept_regions(const ContigClassifier *classifier, Classified *batch) {
    batch->regions.length = 0;
    for (size_t i = 0; i < batch->parts.contig_count; i++) {
        const PartCall *part = (const PartCall *)batch->candidates.data + i;
        ContigCall *contig = &batch->calls[part->contig];
        const Region region = region_of_call(&part->call, part->span);
        const int leading = leading_output(classifier->stages[0], &batch->first, part->contig);
        const bool is_doubtful = part->call.first != stage_output_class(1, (size_t)leading) &&
                                 part->call.first_outputs[leading] > MOST_REGION_DOUBT;
        if (region.class == CLASS_UNKNOWN || part->call.first == contig->first || is_doubtful)
            continue;
        Region *last = contig->region_count ? (Region *)(batch->regions.data + batch->regions.length) - 1 : NULL;
        if (last && region_absorbs(last, &region))
            continue;
        buffer_append(&batch->regions, &region, sizeof region);
        contig->region_count++;
        contig->mixing = MIXING_FOUND;
    }
}

static Mixing first_mixing(const ContigClassifier *classifier, const Classified *batch, size_t contig) {
    if (classifier->options.regions)
        return MIXING_NONE;
    return classifier->tells_mixing ? fragments_mixing(classifier->stages[0], &batch->first, contig) : MIXING_UNTESTED;
}

static int classify_batch(void *context, void *data, int worker, Error *error) {
    (void)worker;
    const ContigRun *job = context;
    const ContigClassifier *classifier = job->classifier;
    Classified *batch = data;
    const SequenceBatch *contigs = &batch->contigs;
    if (sequences_parse(&batch->contigs, error) < 0)
        return -1;
    prediction_clear(&batch->first);
    prediction_clear(&batch->second);
    for (const Sequence *contig = contigs->records; contig < contigs->records + contigs->count; contig++)
        prediction_add(&batch->first, contig->bases, contig->length, contig_fragments(&job->source, contig->length));
    stage_predict(classifier->predictors[0], &batch->first, NULL);

    ContigCall *calls = batch->calls = reallocate(batch->calls, contigs->count, sizeof *calls);
    for (size_t i = 0; i < contigs->count; i++) {
        const Sequence *contig = &contigs->records[i];
        calls[i] = (ContigCall){contig->header, contig->name_length, contig->length, .first = CLASS_SHORT};
        if (batch->first.contigs[i].fragment_count == 0)
            continue;
        call_first_stage(classifier, batch, &calls[i], contig->bases,
                         batch->first.probabilities + i * classifier->stages[0]->classes.count);
        calls[i].mixing = first_mixing(classifier, batch, i);
    }
    if (classifier->options.windows)
        call_windows(classifier, batch);
    if (classifier->options.regions)
        call_candidates(classifier, batch);

    stage_predict(classifier->predictors[1], &batch->second, NULL);
    for (size_t i = 0; i < batch->second.contig_count; i++) {
        ContigCall *call = batch->organelles[i];
        memcpy(call->second_outputs, batch->second.probabilities + i * SECOND_OUTPUTS, sizeof call->second_outputs);
        call->second = stage_call(2, call->second_outputs, classifier->options.cutoffs[1]);
    }
    accept_regions(classifier, batch);
    if (job->sink->format)
        job->sink->format(job->sink->context, batch);
    return 0;
}

static int write_batch(void *context, void *batch, Error *error) {
    ContigRun *job = context;
    contig_batch_count(&job->source, &((Classified *)batch)->contigs);
    for (size_t i = 0; i < 2; i++)
        if (model_check_unchanged(job->classifier->stages[i]->file, error) < 0)
            return -1;
    return job->sink->write(job->sink->context, batch, error);
}

static void release_batch(void *data) {
    Classified *batch = data;
    sequence_batch_free(&batch->contigs);
    free(batch->calls);
    free(batch->windows);
    prediction_free(&batch->first);
    prediction_free(&batch->second);
    free(batch->organelles);
    prediction_free(&batch->parts);
    region_search_free(&batch->search);
    buffer_free(&batch->candidates);
    buffer_free(&batch->regions);
    buffer_free(&batch->window_rows);
    settled_batch_free(&batch->settled);
}

int classifier_run(ContigClassifier *classifier, SequenceReader *reader, const Progress *progress,
                   const ClassifiedSink *sink, Error *error) {
    const Stage *first = classifier->stages[0];
    long min_length = classifier->options.min_length;
    ContigSource source = {.reader = reader,
                           .spec = &first->spec,
                           .min_length = min_length < 0 ? first->min_length : (size_t)min_length,
                           .progress = progress,
                           .takes_any_sequences = classifier->options.takes_any_sequences};
    ContigRun job = {classifier, source, sink};
    Pipeline pipeline = {&job,        sizeof(Classified), read_batch,          classify_batch,
                         write_batch, release_batch,      sequence_batch_weigh};
    return pipeline_run(classifier->options.pool, &pipeline, error);
}
