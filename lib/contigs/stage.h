/* One stage of a contig model: its features, idf and network. A model is a folder with a file for each stage and
 * k, named stage<S>.k<K>.safetensors. */
#ifndef DIADEM_CONTIGS_STAGE_H
#define DIADEM_CONTIGS_STAGE_H

#include "lib/base/names.h"
#include "lib/contigs/stream.h"
#include "lib/model/model_writer.h"
#include "lib/nn/layer.h"

enum { MAX_CLASSES = 256, MAX_HIDDEN_UNITS = 16384, MAX_ENSEMBLE_WEIGHT = 10 };

typedef struct {
    /* The first layer's weights are outputs x inputs, for dense products. The others' are inputs x outputs, so that
     * the rows of silent units can be skipped. */
    Layer layers[3];
    const float *length_weights; /* or NULL: each first-layer unit's weight for stage_length_input */
    const float *log_weights;    /* or NULL: the same for each log_input, as LOG_COLUMNS x units */
} Mlp;

typedef struct {
    ModelFile *file; /* NULL for a stage that is being trained */
    int number;
    FeatureSpec spec;
    size_t min_length; /* the default for -m */
    Names classes;
    const float *idf;
    Mlp primary;
    Mlp secondary;             /* of an ensemble, mainly for long fragments; it may lack the last columns and class */
    double ensemble_weight;    /* of the secondary network; 0 if there is none */
    bool is_format_1;          /* there `unknown` stands for viruses: it is voted on and averaged like a class */
    const float *temperatures; /* or NULL: pairs of a k-mer count, ascending, and what divides the logits there */
    size_t temperature_count;
} Stage;

/* path is a model's folder or one stage's file. number may be 0 for a file. A k of 0
 * takes the largest that the folder has. */
Stage *stage_open(const char *path, int number, int k, Error *error);
void stage_close(Stage *stage);

/* The stage that made a stream's features, or an error if the model has no such stage. */
Stage *stage_open_for_stream(const char *path, const StreamReader *stream, Error *error);

/* The caller frees the path. */
char *stage_path(const char *folder, int number, int k);

/* The writer borrows the stage's arrays. */
void stage_store(const Stage *stage, ModelWriter *writer);

/* The features and idf alone, which are also the whole of a file from `tfidf fit`. */
void weighting_store(const FeatureSpec *spec, const float *idf, ModelWriter *writer);
const float *weighting_load(const ModelFile *file, FeatureSpec *spec, Error *error);

/* An error that names both, unless the stream has the features of the model file. */
MUST_CHECK int check_stream_features(const StreamReader *stream, const ModelFile *file, const FeatureSpec *spec,
                                     Error *error);

/* Whether its classes are the outputs of classes.h, perhaps without `virus`. */
bool has_usual_classes(const Stage *stage);

/* Whether the classes are `count` others and then `virus`, which Tiara's networks and those of format 1 lack. */
bool lacks_only_virus(const Names *classes, size_t count);

/* How a network learns how much evidence a fragment holds: 0 for a whole fragment, negative for less. */
float stage_length_input(const FeatureSpec *spec, uint32_t kmers);

#endif
