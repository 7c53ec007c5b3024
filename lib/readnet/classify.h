/* Classifies files of reads with a network. */
#ifndef DIADEM_READNET_CLASSIFY_H
#define DIADEM_READNET_CLASSIFY_H

#include "lib/taxa/classify.h"

MUST_CHECK int network_classify(const ReadOptions *options, RankCounts *counts, Error *error);

#endif
