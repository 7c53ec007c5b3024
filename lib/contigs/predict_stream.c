#include "lib/contigs/stretches.h"
#include "lib/io/pipeline.h"

/* Enough to give back the same float for any mean; see MEAN_STEPS. */
enum { UNROUNDED_DECIMALS = 9 };

typedef struct {
    const StagePredictor *predictor;
    StreamReader *reader;
    Output *output;
    bool tells_mixing;
} StreamPrediction;

typedef struct {
    StreamBlock block;
    Prediction prediction;
    Buffer text;
} PredictedBlock;

static int read_batch(void *context, void *batch, Error *error) {
    return stream_read(((StreamPrediction *)context)->reader, &((PredictedBlock *)batch)->block, error);
}

static int predict_batch(void *context, void *data, int worker, Error *error) {
    (void)worker;
    (void)error;
    const StagePredictor *predictor = ((StreamPrediction *)context)->predictor;
    PredictedBlock *batch = data;
    const StreamBlock *block = &batch->block;
    prediction_clear(&batch->prediction);
    for (size_t i = 0; i < block->record_count; i++)
        prediction_add(&batch->prediction, NULL, block->records[i].length, block->records[i].fragment_count);
    stage_predict(predictor, &batch->prediction, block);

    size_t classes = predictor->stage->classes.count;
    for (size_t i = 0; i < block->record_count; i++) {
        const StreamRecord *record = &block->records[i];
        buffer_append(&batch->text, block->bytes.data + record->id_offset, record->id_length);
        buffer_char(&batch->text, '\t');
        buffer_unsigned(&batch->text, record->length);
        for (size_t c = 0; c < classes; c++) {
            buffer_char(&batch->text, '\t');
            if (record->fragment_count)
                buffer_fixed(&batch->text, batch->prediction.probabilities[i * classes + c], UNROUNDED_DECIMALS);
            else
                buffer_text(&batch->text, NOT_APPLICABLE);
        }
        if (((StreamPrediction *)context)->tells_mixing) {
            buffer_char(&batch->text, '\t');
            buffer_text(&batch->text, MIXING_NAMES[fragments_mixing(predictor->stage, &batch->prediction, i)]);
        }
        buffer_char(&batch->text, '\n');
    }
    return 0;
}

static int write_batch(void *context, void *batch, Error *error) {
    const StreamPrediction *job = context;
    if (model_check_unchanged(job->predictor->stage->file, error) < 0)
        return -1;
    return output_drain(job->output, &((PredictedBlock *)batch)->text, error);
}

static void release_batch(void *data) {
    PredictedBlock *batch = data;
    stream_block_free(&batch->block);
    prediction_free(&batch->prediction);
    buffer_free(&batch->text);
}

static size_t weigh_batch(const void *batch) {
    return ((const PredictedBlock *)batch)->block.bytes.length;
}

int predict_stream(const StagePredictor *predictor, StreamReader *reader, Output *output, Error *error) {
    const Stage *stage = predictor->stage;
    const void *idf = stream_header(reader)->idf;
    if (!idf)
        return error_set(error, "%s: the stream is not weighted; pipe it through `diadem tfidf apply` first",
                         stream_name(reader));
    if (memcmp(idf, (const void *)stage->idf, feature_columns(&stage->spec) * sizeof(float)) != 0)
        return error_set(error,
                         "%s: the stream was weighted for another model than %s; give each tool the same --model",
                         stream_name(reader), model_path(stage->file));
    Buffer header = {0};
    buffer_text(&header, "sequence_id\tlength");
    for (size_t c = 0; c < stage->classes.count; c++)
        buffer_format(&header, "\t%s", stage->classes.texts[c]);
    buffer_text(&header, stage_tells_mixing(stage) ? "\t" MIXED_COLUMN "\n" : "\n");
    int status = output_drain(output, &header, error);
    buffer_free(&header);
    StreamPrediction job = {predictor, reader, output, stage_tells_mixing(stage)};
    Pipeline pipeline = {&job,        sizeof(PredictedBlock), read_batch, predict_batch,
                         write_batch, release_batch,          weigh_batch};
    if (status == 0)
        status = pipeline_run(predictor->pool, &pipeline, error);
    return status < 0 ? -1 : output_commit(output, error);
}
