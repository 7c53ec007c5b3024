/* From evidence to a call: three logistic regressions give a confidence for each taxon above the best label. */
#ifndef DIADEM_SEEDS_CONFIDENCE_H
#define DIADEM_SEEDS_CONFIDENCE_H

#include "lib/seeds/evidence.h"
#include "lib/taxa/read_call.h"

typedef enum {
    QUESTION_KNOWN,  /* is the read from a species that this taxon has in the model? */
    QUESTION_GENUS,  /* if not, is it from this genus all the same? */
    QUESTION_HIGHER, /* or from this family, order and so on? */
    QUESTION_COUNT
} Question;

typedef struct {
    float weights[QUESTION_COUNT][FEATURE_COUNT];
} Calibration;

/* For a reference that is too small to fit its own. A feature whose weight here is 0 is not used for that question. */
extern const Calibration DEFAULT_CALIBRATION;

float confidence_answer(const float weights[FEATURE_COUNT], const float features[FEATURE_COUNT]);

/* The best label, with a confidence at each of its ranks. Settle it before writing it. */
ReadCall confidence_call(const Taxonomy *taxonomy, const Calibration *calibration, const Evidence *evidence);

#endif
