/* Classifies files of reads with a model of seeds: match, evidence, confidence. */
#ifndef DIADEM_SEEDS_CLASSIFY_H
#define DIADEM_SEEDS_CLASSIFY_H

#include "lib/taxa/classify.h"

MUST_CHECK int seeds_classify(const ReadOptions *options, RankCounts *counts, Error *error);

#endif
