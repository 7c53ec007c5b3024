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

/* Each has weights for molecules of so many lengths, and those between get a blend. */
enum { LENGTH_KNOTS = 5 };

typedef struct {
    float weights[QUESTION_COUNT][LENGTH_KNOTS][FEATURE_COUNT];
} Calibration;

/* From `make read-weights`. A model's own fit starts from these. */
extern const Calibration DEFAULT_CALIBRATION;

/* Where a length lies among the knots: from 0 to LENGTH_KNOTS - 1. */
float knot_position(size_t bases);

/* The best label, with a confidence at each of its ranks. Settle it before writing it. */
ReadCall confidence_call(const Taxonomy *taxonomy, const Calibration *calibration, const Evidence *evidence);

#endif
