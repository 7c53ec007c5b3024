/* The workflows' settings for what follows the contigs' calls. */
#ifndef DIADEM_WORKFLOW_CLEAN_SETTINGS_H
#define DIADEM_WORKFLOW_CLEAN_SETTINGS_H

#include <jansson.h>

#include "lib/cli/cli.h"

typedef struct {
    const char *organism, *regions, *keep, *remove, *confidence;
    bool bins;
} CleanSettings;

// clang-format off
#define CLEAN_OPTIONS(clean)                                                                                           \
    {"organism", 0, "CLASS", "clean each assembly as one of this class, unless the sheet names another",               \
     .text = &(clean).organism},                                                                                       \
    {"clean-bins", 0, NULL, "bins will be sorted and cleaned", .flag = &(clean).bins},                                 \
    {"clean-regions", 0, "mask|cut", "what cleaning does with foreign regions", .text = &(clean).regions},             \
    {"clean-keep", 0, "CLASS,...", "--keep of diadem split", .text = &(clean).keep},                                   \
    {"clean-remove", 0, "CLASS,...", "--remove of diadem split", .text = &(clean).remove},                             \
    {"clean-confidence", 0, "P", "--confidence of diadem split", .text = &(clean).confidence}
// clang-format on

/* Refuses the call if they are wrong. Otherwise returns the options of `diadem split`, as words that need no quotes. */
json_t *clean_options(const Call *call, const CleanSettings *settings);

/* Gives the setting's organism to the samples that have contigs and none of their own. Fails if there are settings for
 * cleaning, but nothing to clean. */
MUST_CHECK int assign_organisms(const CleanSettings *settings, json_t *samples, Error *error);

#endif
