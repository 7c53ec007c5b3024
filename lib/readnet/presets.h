/* Ready-made training plans. Change any field afterwards. */
#ifndef DIADEM_LSTMATTN_PRESETS_H
#define DIADEM_LSTMATTN_PRESETS_H

#include "lib/readnet/train.h"

typedef enum { PRESET_COMPACT, PRESET_PAPER } Preset;

/* `pooling` gives Embed + Pool of the same sizes. The compact plan's k and steps grow with the reference's bases. */
TrainingPlan preset_plan(Preset preset, bool pooling, size_t classes, size_t bases);

/* The reads that the preset is meant to train on. */
ReadModel preset_reads(Preset preset);

#endif
