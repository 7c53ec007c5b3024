/* Finds the stretches of contigs that seem to be of another class than the rest, more finely than fragments show. */
#ifndef DIADEM_CONTIGS_REGION_SEARCH_H
#define DIADEM_CONTIGS_REGION_SEARCH_H

#include "lib/contigs/stretches.h"

/* A zeroed one is empty, and can be used again and again. */
typedef struct {
    Prediction scan, probes;
    Buffer doubtful;    /* a byte for each fragment */
    Buffer backgrounds; /* one for each contig; not set for one of a single fragment */
    Buffer tiles, stretches;
    size_t next_window;
} RegionSearch;

/* Looks again, in short windows, at the doubtful fragments of a finished prediction of stage 1. */
void region_search_begin(RegionSearch *search, const StagePredictor *predictor, const Prediction *contigs);

/* For each contig in turn. Returns how many stretches cover it, or 0 if it is all alike. They live until the next. */
size_t region_search_next(RegionSearch *search, const StagePredictor *predictor, const Prediction *contigs,
                          size_t number, const ClassStretch **found);

void region_search_free(RegionSearch *search);

#endif
